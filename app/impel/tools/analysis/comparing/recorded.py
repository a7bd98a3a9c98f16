"""Plays recorded requests on several brains."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple, TypeAlias

from impel.errors import RequestError, refusal
from impel.runtime.brain import Brain, state_format
from impel.runtime.requests.fields import with_normalised_keys
from impel.runtime.state.batch_state import read_states
from impel.tools.analysis.comparing.own_states import OwnStates
from impel.tools.analysis.sampling.budget import budget_for
from impel.tools.analysis.sampling.generation import joined
from impel.tools.analysis.sampling.playing import Player, Run
from impel.tools.analysis.sampling.samples import Request, Sample
from impel.wording import counted, listed, normalised

Progress: TypeAlias = Callable[[Sequence[Any]], Iterable[Any]]

_MOST_AT_ONCE = 2_000
# A batch has one seed, so a recording with a new one in each request is played a request at a time.
_MOST_BATCHES = 2_000


class Replayed(NamedTuple):
    # One for each brain.
    runs: list[Run]
    # For each agent of the runs, one for each brain.
    requests: list[list[Request]]


class _Asked(NamedTuple):
    """A recorded request, for each brain."""

    requests: list[Request]
    samples: list[Sample]


def replayed(
    players: Sequence[Player], requests: Sequence[Mapping[str, Any]], seed: int, with_progress: Progress
) -> tuple[list[Replayed], list[str]]:
    """With remarks on what was left out."""
    states, refused, taken = OwnStates([Brain(each.blueprint) for each in players]), Counter[str](), list[_Asked]()
    for given in with_progress(requests):
        request = {key: each for key, each in given.items() if each is not None and key not in ("explain", "ranked")}
        try:
            own = states.requests({"seed": seed} | request)
            taken.append(_Asked(own, list(map(_sample, players, own))))
        except RequestError as error:
            refused[str(error.errors[0])] += 1
        except ValueError:
            refused["It leaves out an enum or a reference whose default exists in only one version."] += 1
    remarks = [f"{counted(count, 'request')} could not be replayed. {why}" for why, count in refused.most_common(5)]
    remarks += _mismatched_names(players[-1], [each.requests[-1] for each in taken])
    if len(batches := _batches(players, taken)) > _MOST_BATCHES:
        batches = [batches[index * len(batches) // _MOST_BATCHES] for index in range(_MOST_BATCHES)]
        remarks.append(f"Of {len(requests):,} requests with their own seeds, an evenly spaced sample was replayed.")
    found = [
        Replayed([_run(player, batch, side) for side, player in enumerate(players)], [each.requests for each in batch])
        for batch in batches
    ]
    return found, remarks


def requests_for(replay: Mapping[str | None, Sequence[Mapping[str, Any]]], *brains: Brain) -> list[Mapping[str, Any]]:
    """Of requests by the brain that they were recorded from. A copy has another name, so one brain's suit any."""
    names = [each for each in replay if each in (None, *(brain.name for brain in brains))]
    if not names and len(replay) > 1:
        asked = listed(dict.fromkeys(brain.name for brain in brains), "or")
        raise refusal("requests", f"The recording is of {listed(map(str, replay))}, and not of {asked}.")
    return [request for name in names or replay for request in replay[name]]


def _batches(players: Sequence[Player], asked: Sequence[_Asked]) -> list[list[_Asked]]:
    is_random, budget = any(each.compiled.state.is_random for each in players), budget_for(*players)
    size = min(_MOST_AT_ONCE, budget.agents * budget.ticks, *(each.blueprint.limits.agents for each in players))
    alike: dict[Hashable, list[_Asked]] = defaultdict(list)
    for each in asked:
        request = each.requests[0]
        alike[is_random and repr(request["seed"]), "id" in request, bool(request.get("state"))].append(each)
    return [each[start : start + size] for each in alike.values() for start in range(0, len(each), size)]


def _sample(player: Player, request: Request) -> Sample:
    """What a request leaves out takes each brain's own default."""
    compiled, targets = player.compiled, with_normalised_keys(request.get("targets") or {})

    def whole(variables: Sequence[Any], row: Mapping[str, Any]) -> dict[str, Any]:
        given = with_normalised_keys(row)
        return {each.name: given.get(each.name, each.typical) for each in variables}

    members = {
        group.name: [{"id": row.get("id"), **whole(group.inputs, row)} for row in targets.get(group.name) or ()]
        for group in compiled.groups
    }
    return Sample.of(
        player.space, request | {"inputs": whole(compiled.inputs, request.get("inputs") or {}), "targets": members}
    )


def _run(player: Player, batch: Sequence[_Asked], side: int) -> Run:
    states = [each.requests[side].get("state") for each in batch]
    before = read_states(state_format(player.blueprint), states, len(states), None, []) if states[0] else None
    run = player.play(joined([each.samples[side] for each in batch]), before)
    run.is_even = True
    return run


def _mismatched_names(player: Player, requests: Sequence[Request]) -> Iterator[str]:
    """A recording from before a rename would otherwise pass for one in which the input stayed at its default."""
    space, sent = player.space, defaultdict[str, set[str]](set)
    for request in requests:
        sent[""].update(request.get("inputs") or ())
        for group, rows in with_normalised_keys(request.get("targets") or {}).items():
            sent["targets"].add(group)
            for row in (rows or ()) if group in space.groups else ():
                sent[f"{group}."].update(key for key in row if key != "id")
    for owner, keys in sent.items():
        owned = space.groups[owner[:-1]] if owner.endswith(".") else space.inputs
        known = space.groups if owner == "targets" else dict.fromkeys(each.name for each in owned.values())
        given, prefix = set(map(normalised, keys)), owner * owner.endswith(".")
        unknown = [prefix + each for each in sorted(given.difference(known))]
        if unknown and (unsent := [prefix + each for each in known if each not in given]):
            yield f"The requests give {listed(unknown)}, which nothing reads, and never {listed(unsent, 'or')}."
