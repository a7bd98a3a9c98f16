"""What would make an action win: other values, events or reports, and failing that a later time or other members."""

from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence

import numpy as np

from impel.errors import RequestError
from impel.runtime.requests.plain_lists import Array
from impel.runtime.requests.rows import check_combinations
from impel.schema.tables import NONE
from impel.tools.analysis.sampling.dimensions import plain
from impel.tools.analysis.sampling.playing import Player, Run
from impel.tools.analysis.sampling.samples import Request, Sample
from impel.tools.analysis.why import events_and_reports
from impel.tools.analysis.why.events_and_reports import Remedy
from impel.tools.analysis.why.search import Change, Search
from impel.wording import counted

_WAITS = np.unique([*np.arange(1, 101) / 10, *range(10, 120), *range(120, 3601, 30)])
# Each of these costs a whole search of the values.
_MOST_SEARCHES = 6


class Remedies:
    def __init__(
        self, player: Player, wins: Callable[[Run], Array], members: Mapping[str, Sequence[int]], seed: int
    ) -> None:
        """`members` are the positions, by group, of those to change first."""
        self._player, self._wins, self._members, self._seed = player, wins, members, seed
        self.tries = 0

    def first(self, request: Request, own_groups: Mapping[str, int]) -> Remedy | None:
        """`own_groups` are the sent ones that the action is for, with their counts of members."""
        start = Remedy([], request)
        for group in (each for each, count in own_groups.items() if not count):
            (start,) = _after(start, [self._resized(start.request, group, 1)])
        if start.clauses and self._holds(start):
            return start
        by_values = self._with_values(start)
        if by_values and len(by_values.clauses) == len(start.clauses) + 1:
            return by_values
        changed = _after(start, events_and_reports.one_less_or_other(start.request))
        if found := next(filter(self._holds, changed), None) or by_values or self._with_waiting(start):
            return found
        if found := self._without_events_and_reports(start):
            return found
        added = _after(start, events_and_reports.one_more(self._player, start.request))
        regrouped = _after(start, self._regrouped(start, own_groups))
        if found := next(filter(self._holds, [*regrouped, *added]), None):
            return found
        searched = (each for kind in (regrouped, changed, added) for each in kind[:_MOST_SEARCHES])
        return next(filter(None, map(self._with_values, searched)), None)

    def _without_events_and_reports(self, start: Remedy) -> Remedy | None:
        """Several events or reports may stand in the way, and other things as well."""
        if not (told := events_and_reports.given_in(start.request)):
            return None
        quiet = Remedy(start.clauses, events_and_reports.without(start.request).request)
        if not (found := quiet if self._holds(quiet) else self._with_values(quiet) or self._with_waiting(quiet)):
            return None
        return _after(found, [events_and_reports.fewest_left_out(found.request | told, self._holds)])[0]

    def _holds(self, remedy: Remedy) -> bool:
        self.tries += 1
        return bool(self._wins(self._player.ask(remedy.request))[0])

    def _with_values(self, start: Remedy) -> Remedy | None:
        search = Search(self._player, start.request, self._wins, self._members, self._seed)
        found = search.smallest()
        self.tries += search.tries
        if found is None:
            return None
        changes, whole = found
        parts = {key: whole[key] for key in ("inputs", "targets") if whole[key]}
        return Remedy(start.clauses + [_clause(each, whole) for each in changes], start.request | parts)

    def _with_waiting(self, start: Remedy) -> Remedy | None:
        if not self._player.compiled.state.is_timed:
            return None
        if found := self._soonest(start):
            return found
        now = start.request.get("time") or 0
        late = self._with_values(Remedy(start.clauses, {**start.request, "time": now + _WAITS[-1]}))
        return late and self._soonest(Remedy(late.clauses, {**late.request, "time": now}))

    def _soonest(self, start: Remedy) -> Remedy | None:
        player, request = self._player, start.request
        sample = Sample.of(player.space, request, len(_WAITS))
        sample.time += _WAITS
        self.tries += len(_WAITS)
        for first in np.flatnonzero(self._wins(player.play(sample, player.states(request.get("state"), len(_WAITS)))))[
            :1
        ]:
            return Remedy(
                [*start.clauses, f"it is {_WAITS[first]:g} s later"], request | {"time": plain(sample.time[first])}
            )
        return None

    def _regrouped(self, start: Remedy, own_groups: Container[str]) -> Iterator[Remedy]:
        """Those nearest to the present counts come first. The action's own targets stay."""
        space, targets = self._player.space, start.request.get("targets", {})
        options = [
            (abs(count - now), group, count)
            for group in space.groups
            for now in [len(targets.get(group, ()))]
            for count in {0, max(now - 1, 0), now + 1, *space.sizes_of(group)} - {now}
            if count > now or group not in own_groups
            if self._is_within_limit(targets, group, count)
        ]
        return (self._resized(start.request, group, count) for _, group, count in sorted(options))

    def _is_within_limit(self, targets: Mapping[str, Sequence[object]], group: str, count: int) -> bool:
        compiled, limits = self._player.compiled, self._player.blueprint.limits
        counts = [count if each.name == group else len(targets.get(each.name, ())) for each in compiled.groups]
        try:
            check_combinations(compiled, limits, counts)
        except RequestError:
            return False
        return count <= limits.members

    def _resized(self, request: Request, group: str, count: int) -> Remedy:
        """New members are like the last one, or typical."""
        targets = request.get("targets", {})
        rows = list(targets.get(group, ()))
        model = rows[-1] if rows else {each.name: each.typical for each in self._player.space.groups[group].values()}
        names = [f"new_{group}", *(f"new_{group}_{number}" for number in range(2, count + 2))]
        free = [each for each in names if all(row.get("id") != each for row in rows)]
        rows = [*rows, *({**model, "id": each} for each in free)][:count]
        clause = {0: f"there is no {group}", 1: f"there is one {group}"}.get(count)
        return Remedy(
            [clause or f"{group} has {counted(count, 'member')}"], {**request, "targets": {**targets, group: rows}}
        )


def _after(start: Remedy, further: Iterable[Remedy]) -> list[Remedy]:
    return [Remedy(start.clauses + each.clauses, each.request) for each in further]


def _clause(change: Change, request: Request) -> str:
    dimension, member, axis = change.knob
    name = dimension.name if axis is None else f"{dimension.name}.{'xyz'[axis]}"
    row = request["targets"][dimension.owner][member] if dimension.owner else request["inputs"]
    if dimension.owner:
        owner = row["id"]
        name = f"{owner}'s {name}" if isinstance(owner, str) else f"{dimension.owner} {owner}'s {name}"
    if dimension.tag:
        return f"{name} is {'not ' * (not change.value)}{dimension.tag}"
    if dimension.refers_to_member:
        return f"{name} is {NONE if row[dimension.name] is None else row[dimension.name]}"
    value = dimension.text(change.value) if dimension.is_discrete else f"{change.value:.9g}"
    return f"{name} is {change.stretch or value}"
