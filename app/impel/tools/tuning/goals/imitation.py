"""Deciding as a recording did."""

import random
from collections.abc import Iterator, Mapping, Sequence
from math import dist
from statistics import fmean
from typing import Any, NamedTuple, TypeVar

from impel.compiler.compiled import CompiledBrain
from impel.compiler.variables import Kind, is_number
from impel.errors import ImpelError, RequestError, printable
from impel.ir.program import Result
from impel.runtime.brain import Blueprint, Brain
from impel.runtime.requests.options import Options
from impel.runtime.requests.plain_lists import Array
from impel.tools.analysis.options import best_score
from impel.tools.analysis.replay import Replayer
from impel.tools.tuning.candidates import Candidates
from impel.tools.tuning.goals.goal import Goal, Score, credit, digest, nearness
from impel.wording import counted, listed, normalised

_Item = TypeVar("_Item")

FEWEST_DECISIONS = 10
_MOST_EXAMINED, _MOST_DECISIONS = 20_000, 2500
_PROBES = 10
_ONE_HELD_OUT_IN = 5


class _Lesson(NamedTuple):
    """One recorded decision. Its repr, with these names, is hashed into checkpoints, so they must stay."""

    request: dict[str, Any]
    # What was decided, by the brain's layer. The only one of a brain without layers has no name.
    replies: dict[str, Mapping[str, Any]]


def thinned(decisions: Sequence[_Item], most: int = _MOST_EXAMINED) -> list[_Item]:
    """They are drawn, since every nth could all be one agent's."""
    kept = random.Random(0).sample(range(len(decisions)), min(len(decisions), most))
    return [decisions[index] for index in sorted(kept)]


class ImitationGoal(Goal):
    """Case 0 is the decisions that it trains on, and case 1 the rest."""

    label = "% agreement"
    training, held_out = (0,), (1,)
    perfect = 100.0

    def __init__(self, candidates: Candidates, entries: Sequence[Mapping[str, Any]], seed: int) -> None:
        blueprint = candidates.blueprint
        lessons, self.remarks = _playable(blueprint, [_lesson(blueprint, entry) for entry in thinned(entries)])
        replies = [reply for lesson in lessons for reply in lesson.replies.values()]
        actions = {each.name for each in blueprint.compiled.actions}
        recorded = {reply["action"] for reply in replies if reply.get("action")}
        self._has_actions = bool(actions & recorded)
        self._spreads = _spreads(blueprint, replies)
        self._kinds = {each.name: each.kind for each in blueprint.compiled.outputs}
        if not self._has_actions and not self._spreads:
            raise ImpelError(printable(f"The recording has no action or output in common with {blueprint.name}."))
        if unknown := sorted(recorded - actions):
            self.remarks.append(f"The recording chooses {listed(unknown)}, which {blueprint.name} cannot.")
        swayed = _swayed(candidates, lessons)
        if len(swayed) < len(lessons):
            share = f"These numbers affect {len(swayed):,} of {counted(len(lessons), 'recorded decision')}"
            if len(swayed) < FEWEST_DECISIONS:
                raise ImpelError(f"{share}, but imitating needs {FEWEST_DECISIONS}. Adjust others, or record more.")
            self.remarks.append(f"{share}. Only those count.")
        lessons = thinned(swayed, _MOST_DECISIONS)
        self._cases, self.trial = _split(lessons, seed)
        self.identity = digest(lessons)

    def score(self, blueprint: Blueprint, case: int) -> Score:
        compiled = blueprint.compiled
        replayer = Replayer(blueprint, [result for each in compiled.actions for result in (each.available, each.score)])
        marks, misses = list[float](), list[float]()
        for request, wanted in self._cases[case]:
            decision, rows = replayer.replay(request)
            replies = decision.layers or {"": decision.to_dict()}
            for layer, recorded in wanted.items():
                reply = replies[layer]
                marks += self._output_marks(recorded, reply["outputs"])
                if self._has_actions:
                    marks.append(float(_choice(recorded) == _choice(reply)))
                    if not marks[-1]:
                        misses.append(nearness(_recorded_score(compiled, request, recorded, rows), reply["score"]))
        if not marks:
            return Score(0.0, 0.0)
        return Score(100 * (sum(marks) + credit(misses)) / len(marks), 100 * fmean(marks))

    def _output_marks(self, recorded: Mapping[str, Any], outputs: Mapping[str, Any]) -> Iterator[float]:
        for name, value in _outputs(recorded).items():
            if self._kinds.get(name) is Kind.REFERENCE:
                # An id may be a number, and the next is no nearer than any other.
                yield str(value) == str(outputs.get(name))
            elif name in self._spreads:
                wanted, found = _point(value), _point(outputs.get(name))
                is_measurable = wanted and len(wanted) == len(found)
                yield (
                    1 / (1 + dist(wanted, found) / self._spreads[name]) if is_measurable else value == outputs.get(name)
                )


def _lesson(blueprint: Blueprint, entry: Mapping[str, Any]) -> _Lesson:
    known = {key: value for key, value in entry["request"].items() if key in (*Options._fields, "inputs", "targets")}
    request, reply = {"seed": 0, **known, "explain": False, "ranked": None}, entry["reply"]
    state = request.get("state")
    if isinstance(state, dict) and state.get("brain") != blueprint.name:
        request["state"] = {**state, "brain": blueprint.name}
    layers, recorded = [each.name for each in blueprint.compiled.layers], reply.get("layers") or {}
    return _Lesson(request, {name: recorded[name] for name in layers if name in recorded} or {layers[0]: reply})


def _playable(blueprint: Blueprint, lessons: list[_Lesson]) -> tuple[list[_Lesson], list[str]]:
    replayer, playable, refusals = Replayer(blueprint, []), [], []
    for lesson in lessons:
        try:
            replayer.replay(lesson.request)
            playable.append(lesson)
        except RequestError as error:
            refusals.append(error.errors[0])
    remarks = [
        f"{blueprint.name} refuses {counted(len(refusals), 'recorded request')}: {each}" for each in refusals[:1]
    ]
    if len(playable) < FEWEST_DECISIONS:
        message = f"Imitating needs at least {FEWEST_DECISIONS} decisions, and the recording gives {len(playable)}."
        raise ImpelError(printable(" ".join([message, *remarks])))
    return playable, remarks


def _swayed(candidates: Candidates, lessons: list[_Lesson]) -> list[_Lesson]:
    """Those that some values decide otherwise. Most samples only carry an action on, and any brain would agree."""
    generator, bounds = random.Random(0), [(each.low, each.high) for each in candidates.numbers]
    trials = [*zip(*bounds, strict=True), *([generator.uniform(*each) for each in bounds] for _ in range(_PROBES))]
    lowered = filter(None, (candidates.lowered(candidates.repaired(values)) for values in trials))
    original, *probes = (Brain(each) for each in (candidates.blueprint, *lowered))

    def answer(brain: Brain, request: Mapping[str, Any]) -> object:
        decision = brain.decide(**request)
        return [(_choice(each), each["outputs"]) for each in (decision.layers or {"": decision.to_dict()}).values()]

    answered = ((lesson, answer(original, lesson.request)) for lesson in lessons)
    return [lesson for lesson, own in answered if any(answer(probe, lesson.request) != own for probe in probes)]


def _split(lessons: list[_Lesson], seed: int) -> tuple[tuple[list[_Lesson], list[_Lesson]], str]:
    """By agent or by time, since one sample is much like the next."""
    ids = [str(each.request.get("id")) for each in lessons]
    agents = list(dict.fromkeys(ids))
    if count := len(agents) // _ONE_HELD_OUT_IN:
        held_out = set(random.Random(seed).sample(agents, count))
        trained, tried = (
            [each for each, id_ in zip(lessons, ids, strict=True) if (id_ in held_out) == side]
            for side in (False, True)
        )
        trial = f"{counted(len(tried), 'decision')} of {counted(count, 'agent')} that it did not train on"
        return (trained, tried), trial
    count = len(lessons) // _ONE_HELD_OUT_IN
    return (lessons[:-count], lessons[-count:]), f"the last {counted(count, 'decision')}, which it did not train on"


def _spreads(blueprint: Blueprint, replies: Sequence[Mapping[str, Any]]) -> dict[str, float]:
    """For each output that both have, how far its recorded values lie from their mean, on average."""
    spreads = {}
    for name in (each.name for each in blueprint.compiled.outputs):
        if points := [_point(_outputs(reply)[name]) for reply in replies if name in _outputs(reply)]:
            alike = [each for each in points if len(each) == len(points[0])]
            centre = [fmean(axis) for axis in zip(*alike, strict=True)]
            spreads[name] = fmean(dist(each, centre) for each in alike) or 1.0
    return spreads


def _outputs(reply: Mapping[str, Any]) -> Mapping[str, Any]:
    outputs = reply.get("outputs")
    return outputs if isinstance(outputs, dict) else {}


def _point(value: Any) -> list[float]:
    parts = value if isinstance(value, list) else [value]
    return parts if all(map(is_number, parts)) else []


def _choice(reply: Mapping[str, Any]) -> tuple[str, str | dict[str, str]]:
    members = {group: str(member) for group, member in (reply.get("targets") or {}).items()}
    return normalised(reply.get("action") or ""), members or str(reply.get("target"))


def _recorded_score(
    compiled: CompiledBrain, request: Mapping[str, Any], recorded: Mapping[str, Any], rows: Mapping[Result, Array]
) -> float | None:
    """What the recorded choice scores now."""
    if not (name := recorded.get("action")):
        return 0.0
    action = next((each for each in compiled.actions if each.name == name), None)
    return best_score(compiled, request, action, recorded, rows) if action else None
