"""What the core promises a host of its lists. The rules of time and memory are tested in tests/runtime/state."""

import math

import numpy as np
import pytest

from impel.engine.lists import RECORD, REPORT, Lists, event_struct
from impel.engine.vm import Frame
from impel.ir.assembler import assemble
from impel.runtime.brain import blueprint_of
from tests.brains import brain_from
from tests.runtime.state.histories import HUNTER

COMPILED = blueprint_of(brain_from(HUNTER)).compiled
ROUTINE = assemble(COMPILED.program, COMPILED.program.routines["decide"])
EVENT = event_struct(COMPILED.program.tick, 0)
AGENTS = 3


def ticked(events=(), reports=(), records=(), room=None):
    """The next records, or else their count."""
    frame, resting = Frame(ROUTINE, AGENTS), COMPILED.state.resting | {COMPILED.inputs[0].column: 1}
    inputs = [np.full(AGENTS, resting.get(column, 0), float) for column in range(len(COMPILED.program.columns))]
    before = np.copy(inputs)
    packed = zip((EVENT, REPORT, RECORD), (events, reports, records), strict=True)
    frame.give(Lists(*(b"".join(layout.pack(*item) for item in items) for layout, items in packed)), 2 * AGENTS)
    frame.job.record_room = frame.job.record_room if room is None else room
    has_run = frame.bind(AGENTS, [*inputs, *(np.empty(AGENTS) for _ in ROUTINE.results)])()
    assert np.array_equal(inputs, before)
    return list(RECORD.iter_unpack(frame.next_records())) if has_run else frame.job.next_record_count


def test_records_come_out_in_order_however_they_were_written():
    events = [(0, 0, 9, -1, 1), (0, 0, 2, -1, 2), (0, 0, 9, -1, 3), (2, 0, 5, -1, 4)]
    records = [(0, 0, 4, 7, 0), (1, 0, 1, 8, 0), (2, 0, 6, 9, 0)]
    values = [(0, 2, 2), (0, 4, 7), (0, 9, 4), (1, 1, 8), (2, 5, 4), (2, 6, 9)]
    assert ticked(events, records=records) == [(agent, 0, key, value, 0) for agent, key, value in values]


def test_the_items_of_other_agents_are_passed_over():
    assert ticked([(3, 0, 9, -1, 1)], [(-1, 0, 0)], [(2, 0, 1, 1, 0), (3, 0, 1, 1, 0)]) == [(2, 0, 1, 1, 0)]


def test_too_little_room_is_told_apart():
    assert ticked([(0, 0, 9, -1, 1)], records=[(0, 0, 4, 7, 0)], room=1) == -1


@pytest.mark.parametrize(
    "lists",
    [
        {"events": [(0, 1, 9, -1, 1)]},
        {"events": [(0, 0, 9, -1, math.nan)]},
        {"events": [(1, 0, 9, -1, 1), (0, 0, 9, -1, 1)]},
        {"reports": [(0, 5, 0)]},
        {"records": [(0, 3, 1, 1, 0)]},
        {"records": [(0, 0, 1, math.inf, 0)]},
        {"records": [(0, 0, 1, 1, 0), (0, 0, 1, 1, 0)]},
        {"records": [(1, 0, 1, 1, 0), (0, 0, 2, 1, 0)]},
    ],
    ids=str,
)
def test_a_list_that_is_out_of_order_or_names_what_is_not_there_is_refused(lists):
    assert ticked(**lists) == 0
