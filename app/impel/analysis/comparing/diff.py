"""How a brain's behaviour changed."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np
from typing_extensions import TypedDict

from impel.analysis.comparing.differences import Pair
from impel.analysis.comparing.regions import bounds_of, named_values
from impel.analysis.comparing.slices import Slice, slice_through
from impel.analysis.sampling.budget import budget_for
from impel.analysis.sampling.generation import Dice
from impel.analysis.sampling.moments import Moment, Request
from impel.analysis.sampling.playing import Player, Run
from impel.analysis.sampling.shrinking import shrunk
from impel.analysis.sampling.space import IncomparableError, Space
from impel.analysis.sampling.survey import histories
from impel.errors import RequestError
from impel.runtime.brain import Brain, blueprint_of
from impel.runtime.plain_lists import Array
from impel.wording import counted, listed

_MOST_TRANSITIONS, _MOST_EXAMPLES, _MOST_SHRUNK = 12, 6, 3
_Mask = Callable[[Pair], Array]


class Transition(TypedDict):
    # Empty in a brain without layers.
    layer: str
    # The same action twice means that its target differs, or whether it starts.
    old: str | None
    new: str | None
    share: float
    # What held wherever it was seen.
    where: list[str]


class OutputShift(TypedDict):
    name: str
    share: float
    # New less old, where it moved. A vector moves by a distance, and an enum by 1.
    mean: float
    lowest: float
    highest: float


class Example(TypedDict):
    # The same agent's earlier requests, if the change shows only after those.
    history: list[dict[str, Any]]
    request: dict[str, Any]
    old: dict[str, Any]
    new: dict[str, Any]


class Diff(TypedDict):
    name: str
    tries: int
    changed_share: float
    transitions: list[Transition]
    outputs: list[OutputShift]
    examples: list[Example]
    # What could not be compared.
    remarks: list[str]
    map: Slice | None


def no_diff(name: str, *remarks: str) -> Diff:
    return Diff(
        name=name, tries=0, changed_share=0.0, transitions=[], outputs=[], examples=[], remarks=[*remarks], map=None
    )


def diff(old: Brain, new: Brain, seed: int = 0, requests: Sequence[Mapping[str, Any]] | None = None) -> Diff:
    """Over made-up situations, or over these requests, each with the state that it holds."""
    if old.revision == new.revision and requests is None:
        return no_diff(new.name)
    try:
        comparison = _Comparison(old, new)
    except IncomparableError as error:
        return no_diff(new.name, str(error)) | {"changed_share": 1.0}
    if requests is None:
        comparison.sample(seed)
    else:
        comparison.replay(requests, seed)
    return comparison.summary() if comparison.pairs else no_diff(new.name, *comparison.remarks)


class _Comparison:
    def __init__(self, old: Brain, new: Brain) -> None:
        self._brains, blueprints = (old, new), [blueprint_of(old), blueprint_of(new)]
        self._space = Space(blueprints)
        self._players = [
            Player(each, self._space, [site.results[0] for site in named_values(each.compiled)]) for each in blueprints
        ]
        self.pairs: list[Pair] = []
        self.remarks = list(_changes_of_form(*self._players))
        self._ticks, self._is_replay = 1, False

    def sample(self, seed: int) -> None:
        random, budget = np.random.default_rng(seed), budget_for(*self._players)
        self._ticks = budget.ticks
        for is_even in (True, False):
            self.pairs += [Pair(*runs) for runs in histories(self._players, Dice(self._space, random, is_even), budget)]

    def replay(self, requests: Sequence[Mapping[str, Any]], seed: int) -> None:
        self._is_replay, refused = True, Counter[str]()
        for given in requests:
            request = {"seed": seed} | {
                key: each for key, each in given.items() if each is not None and key not in ("explain", "ranked")
            }
            try:
                for brain in self._brains:
                    brain.decide(**_addressed(request, brain))
                runs = [
                    self._asked(player, brain, request)
                    for player, brain in zip(self._players, self._brains, strict=True)
                ]
                self.pairs.append(Pair(*runs))
            except RequestError as error:
                refused[str(error.errors[0])] += 1
        self.remarks += [
            f"{counted(count, 'request')} could not be replayed. {cause}" for cause, count in refused.most_common(5)
        ]

    def _asked(self, player: Player, brain: Brain, request: Request) -> Run:
        """What a request leaves out takes each brain's own default."""
        compiled, targets = player.compiled, request.get("targets", {})
        inputs = {each.name: each.typical for each in compiled.inputs} | request.get("inputs", {})
        members = {
            group.name: [
                {each.name: each.typical for each in group.inputs} | row for row in targets.get(group.name, ())
            ]
            for group in compiled.groups
        }
        run = player.ask({**_addressed(request, brain), "inputs": inputs, "targets": targets | members})
        run.is_even, run.source = True, request
        return run

    def summary(self) -> Diff:
        first, kinds = self.pairs[0], Counter[tuple[str, int, int]]()
        for pair in self.pairs:
            for layer in pair.layers if pair.changed.any() else ():
                moves = np.stack(pair.choices(layer), axis=1)[pair.changed_in(layer)]
                for move, count in zip(*np.unique(moves, axis=0, return_counts=True), strict=True):
                    kinds[layer, int(move[0]), int(move[1])] += count * (1 if pair.new.is_even else 1e-9)
        masks = {kind: _mask_of(*kind) for kind, _ in kinds.most_common(_MOST_TRANSITIONS)}
        outputs = [shift for name in first.shifts if (shift := self._shift(name))]
        shown = [*masks.values(), *(lambda pair, name=each["name"]: pair.shifts[name] != 0 for each in outputs)]
        names = [*first.actions, None]
        return Diff(
            name=self._brains[1].name,
            tries=sum(map(len, self.pairs)),
            changed_share=self._share(lambda pair: pair.changed),
            transitions=[
                Transition(
                    layer=layer, old=names[old], new=names[new], share=self._share(mask), where=self._where(mask)
                )
                for (layer, old, new), mask in masks.items()
            ],
            outputs=outputs,
            examples=list({repr(each): each for each in map(self._example, shown[:_MOST_EXAMPLES])}.values()),
            remarks=self.remarks,
            map=next((slice_through(*self._smallest(mask)[1:], kind[0]) for kind, mask in masks.items()), None),
        )

    def _share(self, mask: _Mask) -> float:
        """What only the corners showed counts as half of one situation, so that a change is never 0."""
        even = [pair for pair in self.pairs if pair.new.is_even]
        count = sum(int(mask(pair).sum()) for pair in even) or 0.5 * any(mask(pair).any() for pair in self.pairs)
        return count / sum(map(len, even))

    def _where(self, mask: _Mask) -> list[str]:
        return [each.text for each in bounds_of([pair.new for pair in self.pairs], list(map(mask, self.pairs)))]

    def _shift(self, name: str) -> OutputShift | None:
        moved = [pair.shifts[name][pair.shifts[name] != 0] for pair in self.pairs]
        if not len(every := np.concatenate(moved)):
            return None
        even = np.concatenate([each for each, pair in zip(moved, self.pairs, strict=True) if pair.new.is_even])
        mean, share = (even if len(even) else every).mean(), self._share(lambda pair: pair.shifts[name] != 0)
        return OutputShift(
            name=name, share=share, mean=float(mean), lowest=float(every.min()), highest=float(every.max())
        )

    def _smallest(self, mask: _Mask) -> tuple[int, Pair, int]:
        """The earliest tick at which it shows, and there the agent with the least to read."""
        index = min(
            (each for each, pair in enumerate(self.pairs) if mask(pair).any()), key=lambda each: each % self._ticks
        )
        agents = np.flatnonzero(mask(pair := self.pairs[index]))
        return index, pair, int(agents[pair.new.moment.sizes[agents].argmin()])

    def _example(self, mask: _Mask) -> Example:
        index, _, agent = self._smallest(mask)
        old, new = self._players
        ticks = self.pairs[index - index % self._ticks : index + 1]
        *history, request = [each.new.source or new.trimmed(each.new.moment.request(agent), old) for each in ticks]

        def shows(earlier: Sequence[Request], last: Request) -> bool:
            runs: list[Any] = [None, None]
            for each in (*earlier, last):
                moment = Moment.of(self._space, each)
                runs = [player.play(moment, run and run.after) for player, run in zip(self._players, runs, strict=True)]
            return bool(mask(Pair(*runs))[0])

        def shows_with(steps: list[Request], position: int, step: Request) -> bool:
            tried = [*steps[:position], step, *steps[position + 1 :]]
            return shows(tried[:-1], tried[-1])

        if not self._is_replay:
            for position in reversed(range(len(history))):
                history = (
                    shorter if shows(shorter := history[:position] + history[position + 1 :], request) else history
                )
            steps = [*history, request]
            for position in reversed(range(len(steps))[-_MOST_SHRUNK:]):
                steps[position] = shrunk(self._space, steps[position], partial(shows_with, steps, position))
            *history, request = steps
        before, after = (_reply(brain, [*history, request]) for brain in self._brains)
        return Example(history=history, request=request, old=before, new=after)


def _mask_of(layer: str, old: int, new: int) -> _Mask:
    def mask(pair: Pair) -> Array:
        if not pair.changed.any():
            return pair.changed
        before, after = pair.choices(layer)
        return np.asarray(pair.changed_in(layer) & (before == old) & (after == new))

    return mask


def _addressed(request: Request, brain: Brain) -> Request:
    """Two files that are compared are one brain, whatever they are called."""
    state = request.get("state")
    return {**request, "state": {**state, "brain": brain.name}} if state and isinstance(state, dict) else request


def _reply(brain: Brain, requests: Sequence[Request]) -> dict[str, Any]:
    reply: dict[str, Any] = {}
    for request in requests:
        reply = brain.decide(**{"state": reply.get("state"), **_addressed(request, brain)}).to_dict()
    return {key: value for key, value in reply.items() if key not in ("state", "revision", "warnings", "seed")}


def _changes_of_form(old: Player, new: Player) -> Iterator[str]:
    """What the game must change for, and what made-up situations cannot show."""
    before, after = (
        {f"{owner}.{each.name}".lstrip("."): each for owner, variables in _variables(player) for each in variables}
        for player in (old, new)
    )
    if added := [name for name, each in after.items() if name not in before and each.default is None]:
        yield f"The game must now send {listed(added)}."
    for name in (each for each in after if each in before):
        if after[name].default != before[name].default:
            yield f"The default of {name} changed. That matters only where the game leaves it out."
        if differing := sorted(set(after[name].choices) ^ set(before[name].choices)):
            yield f"Only one version knows {listed(differing)} as a value of {name}, so that was not tried."
    outputs = [{(each.name, each.kind) for each in player.compiled.outputs} for player in (old, new)]
    if differing := sorted({name for name, _ in outputs[0] ^ outputs[1]}):
        yield f"These outputs came, went or changed their type: {listed(differing)}."


def _variables(player: Player) -> list[tuple[str, Any]]:
    compiled = player.compiled
    owners = [("", compiled.inputs), *((group.name, group.inputs) for group in compiled.groups)]
    return [*owners, *((name, handler.fields) for name, handler in compiled.handlers.items())]
