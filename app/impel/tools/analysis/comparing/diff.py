"""How a brain's behaviour changed."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np
from typing_extensions import TypedDict

from impel.runtime.brain import Brain, blueprint_of
from impel.runtime.requests.plain_lists import Array
from impel.tools.analysis.comparing.differences import Pair, is_measured
from impel.tools.analysis.comparing.form import changes_of_form
from impel.tools.analysis.comparing.own_states import addressed
from impel.tools.analysis.comparing.recorded import Progress, replayed
from impel.tools.analysis.comparing.regions import bounds_of, named_values, within_mode
from impel.tools.analysis.comparing.renames.alignment import Alignment, Rename, aligned
from impel.tools.analysis.comparing.situations import Basis, Situations
from impel.tools.analysis.comparing.slices import Slice, slice_through
from impel.tools.analysis.comparing.tables import changes_of_tables
from impel.tools.analysis.rare import rare_runs
from impel.tools.analysis.sampling.playing import Player
from impel.tools.analysis.sampling.samples import Request, Sample
from impel.tools.analysis.sampling.shrinking import shrunk
from impel.tools.analysis.sampling.space import IncomparableError, Space
from impel.tools.analysis.sampling.survey import share_text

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
    # New less old, where it moved. A vector moves by a distance. None for an enum, a reference or tags.
    mean: float | None
    lowest: float | None
    highest: float | None


class Example(TypedDict):
    # The same agent's earlier requests, if the change shows only after those.
    history: list[dict[str, Any]]
    request: dict[str, Any]
    old: dict[str, Any]
    new: dict[str, Any]


class Alike(TypedDict):
    name: str
    changed_share: float


class Diff(TypedDict):
    name: str
    tries: int
    # What the shares are of. None where nothing was tried.
    basis: Basis | None
    changed_share: float
    transitions: list[Transition]
    outputs: list[OutputShift]
    examples: list[Example]
    # These are no change. All else here uses the new names, for the old version too.
    renames: list[Rename]
    # What the game must change for, and what could not be compared.
    remarks: list[str]
    map: Slice | None
    # The other descendants that this stands for. None changed more.
    alike: list[Alike]


def no_diff(name: str, *remarks: str) -> Diff:
    return Diff(
        name=name,
        tries=0,
        basis=None,
        changed_share=0.0,
        transitions=[],
        outputs=[],
        examples=[],
        renames=[],
        remarks=[*remarks],
        map=None,
        alike=[],
    )


def diff(
    old: Brain,
    new: Brain,
    seed: int = 0,
    requests: Sequence[Mapping[str, Any]] | None = None,
    with_progress: Progress = iter,
) -> Diff:
    """Over made-up situations, or over these requests, which may have either's names."""
    if old.revision == new.revision and requests is None:
        return no_diff(new.name)
    before = aligned(blueprint_of(old), blueprint_of(new))
    try:
        comparison = _Comparison(before, new)
    except IncomparableError as error:
        return no_diff(new.name, str(error)) | {"changed_share": 1.0}
    if requests is not None:
        comparison.replay(before.forward(requests), seed, with_progress)
    elif before.blueprint.revision != new.revision:
        comparison.sample(seed)
    if comparison.pairs:
        return comparison.summary()
    untried = no_diff(new.name, *comparison.remarks)
    if requests is None:
        return untried | {"renames": before.renames}
    # Every request was refused, which must not pass a threshold as if nothing had changed.
    return untried | {"changed_share": float(bool(requests) and old.revision != new.revision)}


class _Comparison:
    def __init__(self, old: Alignment, new: Brain) -> None:
        self._sides = old, Alignment(blueprint_of(new), blueprint_of(new), {})
        self._brains, blueprints = (Brain(old.blueprint), new), [each.blueprint for each in self._sides]
        self._space = Space(blueprints)
        self._players = [
            Player(each, self._space, [site.results[0] for site in named_values(each.compiled)]) for each in blueprints
        ]
        self.pairs: list[Pair] = []
        compiled = [each.compiled for each in blueprints]
        self.remarks = [*old.remarks(), *changes_of_form(*compiled), *changes_of_tables(*compiled)]
        self._ticks = 1
        # Those of the pairs that start from a state, with no history.
        self._rare: set[Pair] = set()
        self._basis: Basis = "recording"
        # Of a replay: by pair, by agent and by version.
        self._recorded: list[list[list[Request]]] = []

    def sample(self, seed: int) -> None:
        situations = Situations(self._players, self._sides, seed)
        self._ticks, self._basis = situations.budget.ticks, situations.basis
        self.pairs = [Pair(*runs) for runs in (*situations.typical(), *situations.corners())]
        casts = [self._players, *situations.omitting[-1:]]
        self.pairs += (rare := [Pair(*runs) for players in casts for runs in rare_runs(players, seed)])
        self._rare = set(rare)
        if mode := within_mode(
            situations.play, [each.new for each in self.pairs], [each.changed for each in self.pairs]
        ):
            self.remarks.insert(0, f"{share_text(mode.share)} changed where {mode.text}, and none elsewhere.")

    def replay(self, requests: Sequence[Mapping[str, Any]], seed: int, with_progress: Progress) -> None:
        batches, remarks = replayed(self._players, requests, seed, with_progress)
        self.pairs, self._recorded = [Pair(*each.runs) for each in batches], [each.requests for each in batches]
        self.remarks += remarks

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
            basis=self._basis,
            changed_share=self._share(lambda pair: pair.changed),
            transitions=[
                Transition(
                    layer=layer, old=names[old], new=names[new], share=self._share(mask), where=self._where(mask)
                )
                for (layer, old, new), mask in masks.items()
            ],
            outputs=outputs,
            examples=list({repr(each): each for each in map(self._example, shown[:_MOST_EXAMPLES])}.values()),
            renames=self._sides[0].renames,
            remarks=self.remarks,
            map=self._map(masks),
            alike=[],
        )

    def _share(self, mask: _Mask) -> float:
        """What only the corners showed counts as half of one situation, so that a change is never 0."""
        even = [pair for pair in self.pairs if pair.new.is_even]
        count = sum(int(mask(pair).sum()) for pair in even) or 0.5 * any(mask(pair).any() for pair in self.pairs)
        return count / sum(map(len, even))

    def _where(self, mask: _Mask) -> list[str]:
        runs, picked = [pair.new for pair in self.pairs], list(map(mask, self.pairs))
        first, *others = (run.player.left_out for run, each in zip(runs, picked, strict=True) if each.any())
        omitted = [f"{each.variable} is left out" for each in first if all(each in other for other in others)]
        return [*dict.fromkeys(omitted), *(each.text for each in bounds_of(runs, picked))]

    def _shift(self, name: str) -> OutputShift | None:
        moved = [pair.shifts[name][pair.shifts[name] != 0] for pair in self.pairs]
        if not len(every := np.concatenate(moved)):
            return None
        even = np.concatenate([each for each, pair in zip(moved, self.pairs, strict=True) if pair.new.is_even])
        mean, share = (even if len(even) else every).mean(), self._share(lambda pair: pair.shifts[name] != 0)
        if not any(each.name == name and is_measured(each.kind) for each in self._players[1].compiled.outputs):
            return OutputShift(name=name, share=share, mean=None, lowest=None, highest=None)
        return OutputShift(
            name=name, share=share, mean=float(mean), lowest=float(every.min()), highest=float(every.max())
        )

    def _map(self, masks: Mapping[tuple[str, int, int], _Mask]) -> Slice | None:
        """Of the commonest change among the earliest. Later, the map would show how the versions' states differ."""
        found = [(*self._smallest(mask), layer) for (layer, *_), mask in masks.items()]
        return slice_through(*min(found, key=lambda each: self._tick(each[0]))[1:]) if found else None

    def _tick(self, index: int) -> int:
        return self._ticks if self.pairs[index] in self._rare else index % self._ticks

    def _smallest(self, mask: _Mask) -> tuple[int, Pair, int]:
        """The earliest tick at which it shows, and there the agent with the least to read."""
        index = min((each for each, pair in enumerate(self.pairs) if mask(pair).any()), key=self._tick)
        agents = np.flatnonzero(mask(pair := self.pairs[index]))
        return index, pair, int(agents[pair.new.sample.sizes[agents].argmin()])

    def _example(self, mask: _Mask) -> Example:
        index, _, agent = self._smallest(mask)
        if self._recorded:
            old, new = ([each] for each in self._recorded[index][agent])
        else:
            old = new = self._shortest(mask, index, agent)
        before, after = map(_reply, self._brains, (old, new))
        return Example(history=new[:-1], request=new[-1], old=before, new=after)

    def _shortest(self, mask: _Mask, index: int, agent: int) -> list[Request]:
        """Of an agent's requests up to a pair, as little as still shows it."""
        old, new = players = self.pairs[index].old.player, self.pairs[index].new.player
        ticks = self.pairs[index - index % self._ticks : index + 1]
        *history, request = [new.trimmed(each.new.sample.request(agent), old) for each in ticks]
        if (pair := self.pairs[index]) in self._rare and pair.new.before is not None:
            history, request = [], request | {"state": pair.new.before[agent]}

        def shows(earlier: Sequence[Request], last: Request) -> bool:
            start = (*earlier, last)[0]
            states = [each.states(addressed(start, each.blueprint.name).get("state"), 1) for each in players]
            for each in (*earlier, last):
                sample = Sample.of(self._space, each)
                runs = [player.play(sample, state) for player, state in zip(players, states, strict=True)]
                states = [run.after for run in runs]
            return bool(mask(Pair(*runs))[0])

        def shows_with(steps: list[Request], position: int, step: Request) -> bool:
            tried = [*steps[:position], step, *steps[position + 1 :]]
            return shows(tried[:-1], tried[-1])

        for position in reversed(range(len(history))):
            history = shorter if shows(shorter := history[:position] + history[position + 1 :], request) else history
        steps = [*history, request]
        for position in reversed(range(len(steps))[-_MOST_SHRUNK:]):
            steps[position] = shrunk(self._space, steps[position], partial(shows_with, steps, position))
        return steps


def _mask_of(layer: str, old: int, new: int) -> _Mask:
    def mask(pair: Pair) -> Array:
        if not pair.changed.any():
            return pair.changed
        before, after = pair.choices(layer)
        return np.asarray(pair.changed_in(layer) & (before == old) & (after == new))

    return mask


def _reply(brain: Brain, requests: Sequence[Request]) -> dict[str, Any]:
    reply: dict[str, Any] = {}
    for request in requests:
        reply = brain.decide(**{"state": reply.get("state"), **addressed(request, brain.name)}).to_dict()
    return {key: value for key, value in reply.items() if key not in ("state", "revision", "warnings", "seed")}
