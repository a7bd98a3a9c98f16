"""Many members are read a variable at a time, which must accept and refuse as reading each member does."""

from decimal import Decimal

import numpy as np
import pytest

import impel
from impel.runtime.requests.member_columns import MemberColumns
from tests.brains import brain_from

VARIABLES = {
    "health": {},
    "is_seen": {"type": "bool", "default": False},
    "position": {"type": "vector"},
    "armour": {"values": ["cloth", "café"], "default": "cloth"},
    "status": {"tags": ["wet", "oiled"]},
    "weapon": {"of": "arms", "default": "axe"},
    "victim": {"of": "foe"},
}
BRAIN = brain_from(
    {
        "targets": {"foe": VARIABLES},
        "tables": {"arms": {"rows": {"axe": {}, "bow": {}}}},
        "values": {f"{name}_of": f"foe.{name}" for name in VARIABLES},
        "actions": {"hit": {"for": "foe", "score": "random()"}},
    }
)
LEFT_OUT = object()
VALUES = [
    *(LEFT_OUT, None, True, 0, 1, 1.0, 2.5, "0", 10**400, float("nan"), Decimal(2), np.float32(3), np.int64(9)),
    *("", "cloth", "cafe\u0301", "bow", "(1, 2)", "\ud800", [], {}, ["wet", "wet"], ["dry"], [["wet"]], {"oiled"}),
    *([1, 2], (1, 2, 3), [1], [1, 2, 3, 4], [1, True], [1, "2"], [1, float("inf")], [1, Decimal(2)], np.ones(2)),
    *({"x": 1, "y": 2}, {"x": 1, "y": 2, "z": 3, "magnitude": 4}, {"X": 1, "Y": 2, "Z": 3}, {"x": 1, "y": 2, "Z": 3}),
]


def outcome(members):
    try:
        return BRAIN.decide(targets={"foe": members}, seed=0, explain=True).to_dict()
    except impel.RequestError as error:
        return error.errors


@pytest.mark.parametrize("name", [*VARIABLES, "id", "unknown"])
@pytest.mark.parametrize("changed", [1, 5])
def test_columns_give_what_rows_do(monkeypatch, name, changed):
    read, were_read = MemberColumns.read, []

    def watched(reader, members):
        were_read.append(columns := read(reader, members))
        return columns

    for value in VALUES:
        members = [{"id": place, "health": place, "position": [place, 1], "victim": 3} for place in range(5)]
        for member in members[-changed:]:
            member.pop(name, None)
            member.update({} if value is LEFT_OUT else {name: value})
        monkeypatch.setattr(MemberColumns, "read", watched)
        by_columns = outcome(members)
        monkeypatch.setattr(MemberColumns, "read", lambda *_: None)
        assert by_columns == outcome(members), value
    assert any(were_read)
