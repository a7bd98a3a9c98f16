"""A request for each of many agents, as columns that any brain of their space can be asked."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self, TypeAlias

import numpy as np

from impel.compiler.variables import Kind
from impel.ir.keys import WHOLE_LIMIT
from impel.runtime.requests.fields import with_normalised_keys
from impel.runtime.requests.plain_lists import Array
from impel.tools.analysis.sampling.dimensions import Dimension, MemberIds, plain, row_of
from impel.tools.analysis.sampling.space import Space

Request: TypeAlias = dict[str, Any]
EventsOrReports: TypeAlias = list[list[dict[str, Any]]]


@dataclass(eq=False)
class Sample:
    space: Space
    # A group's columns hold all agents' members end to end.
    columns: dict[Dimension, Array]
    counts: dict[str, Array]
    member_ids: dict[str, Array]
    ids: Array
    time: Array
    seed: int
    events: EventsOrReports | None = None
    ended: EventsOrReports | None = None
    has_ids: bool = True

    @classmethod
    def of(cls, space: Space, request: Mapping[str, Any], size: int = 1) -> Self:
        """Every agent is asked the same valid request. What it leaves out takes its typical value."""
        targets = with_normalised_keys(request.get("targets") or {})
        rows = {"": [request.get("inputs") or {}], **{group: targets.get(group, []) for group in space.groups}}
        rows = {owner: list(map(with_normalised_keys, each)) for owner, each in rows.items()}
        columns, ids = {}, {group: ids_in(rows[group]) for group in space.groups}
        for each in space.dimensions:
            values = [each.encoded(row.get(each.name, each.typical), ids) for row in rows[each.owner]]
            columns[each] = np.array(values * size, float).reshape((-1, 3) if each.kind is Kind.VECTOR else -1)
        agent = request.get("id")
        return cls(
            space,
            columns,
            {group: np.full(size, len(each)) for group, each in ids.items()},
            {group: np.tile(id_column(each), size) for group, each in ids.items()},
            np.tile(id_column([0 if agent is None else agent]), size),
            np.full(size, float(request.get("time") or 0)),
            request.get("seed") or 0,
            [request["events"]] * size if request.get("events") else None,
            [request["ended"]] * size if request.get("ended") else None,
            has_ids=agent is not None,
        )

    def __len__(self) -> int:
        return len(self.ids)

    def give_members(self, counts: Mapping[str, Array]) -> None:
        """So many for each agent, as far as their combinations can be afforded. They are numbered from 0."""
        for group, own in self.space.affordable(counts).items():
            self.counts[group] = own
            self.member_ids[group] = np.arange(own.sum()) - np.repeat(np.cumsum(own) - own, own)

    @cached_property
    def starts(self) -> dict[str, Array]:
        return {group: np.concatenate([[0], np.cumsum(counts)]) for group, counts in self.counts.items()}

    @cached_property
    def sizes(self) -> Array:
        """How much there is to read in each agent's request."""
        lengths = [np.array(list(map(len, each))) for each in (self.events, self.ended) if each]
        return sum([*self.counts.values(), *lengths], np.zeros(len(self), int))

    def owners(self, group: str) -> Array:
        """The agent of each of a group's rows."""
        return np.repeat(np.arange(len(self)), self.counts[group])

    def rows_of(self, agents: Array, group: str) -> Array:
        """Those of these agents' members, in this order."""
        counts = self.counts[group][agents]
        offsets = np.repeat(self.starts[group][agents + 1] - np.cumsum(counts), counts)
        return np.asarray(np.arange(counts.sum()) + offsets)

    def taken(self, agents: Array) -> Self:
        """These agents, in this order, with columns of their own."""
        rows = {"": agents, **{group: self.rows_of(agents, group) for group in self.counts}}
        return replace(
            self,
            columns={each: column[rows[each.owner]] for each, column in self.columns.items()},
            counts={group: counts[agents] for group, counts in self.counts.items()},
            member_ids={group: ids[rows[group]] for group, ids in self.member_ids.items()},
            ids=self.ids[agents],
            time=self.time[agents],
            events=self.events and [self.events[agent] for agent in agents.tolist()],
            ended=self.ended and [self.ended[agent] for agent in agents.tolist()],
        )

    def ids_of(self, agent: int) -> MemberIds:
        return {g: ids[slice(*self.starts[g][agent : agent + 2])].tolist() for g, ids in self.member_ids.items()}

    def referred_rows(self, dimension: Dimension) -> Array:
        """For a reference to a member that is sent: that member's row, or -1."""
        agents = self.owners(dimension.owner) if dimension.owner else np.arange(len(self))
        numbers, counts = self.columns[dimension].astype(np.intp), self.counts[dimension.of][agents]
        rows = self.starts[dimension.of][agents] + (numbers - 1) % np.maximum(counts, 1)
        return np.where((numbers > 0) & (counts > 0), rows, -1)

    def request(self, agent: int) -> Request:
        """Whole, but for a state."""
        ids = self.ids_of(agent)

        def row(owned: Mapping[str, Dimension], index: int) -> dict[str, Any]:
            return row_of(owned.values(), lambda each: self.columns[each][index], ids)

        targets = {
            group: [
                {"id": self.member_ids[group].item(index), **row(owned, index)}
                for index in range(*self.starts[group][agent : agent + 2])
            ]
            for group, owned in self.space.groups.items()
        }
        request: Request = {"inputs": row(self.space.inputs, agent), "targets": targets}
        request |= {"id": self.ids.item(agent)} if self.has_ids else {}
        request |= {"time": plain(self.time[agent]), "seed": self.seed}
        lists = {"events": self.events, "ended": self.ended}
        return request | {key: each[agent] for key, each in lists.items() if each and each[agent]}


def ids_in(members: Sequence[Mapping[str, Any]]) -> list[Any]:
    """One that has none goes by its place."""
    return [place if row.get("id") is None else row["id"] for place, row in enumerate(members)]


def id_column(ids: Sequence[Any]) -> Array:
    return np.array(ids, np.int64 if all(type(each) is int and abs(each) < WHOLE_LIMIT for each in ids) else object)
