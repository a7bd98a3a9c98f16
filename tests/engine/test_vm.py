import subprocess
import sys

import numpy as np
import pytest

from impel.engine.vm import ColumnError, run
from impel.errors import SettingError
from impel.ir.assembler import assemble
from impel.ir.graph import Graph
from impel.ir.program import AGENT, FIRST_GROUP, Op
from tests.brains import brain_from


def total_routine():
    graph = Graph(group_count=1)
    total = graph.over_members(Op.SUM, graph.load(graph.add_column(FIRST_GROUP)), FIRST_GROUP)
    return assemble(graph.program({}), [graph.result(total, AGENT)])


def test_sums_run_in_member_order():
    totals = np.empty(2)
    run(total_routine(), 2, [np.array([3.0, 3.0]), np.array([1e16, 1, -1e16, 1e16, -1e16, 1])], [totals])
    assert totals.tolist() == [0, 1]


@pytest.mark.parametrize(
    ("counts", "values", "room"),
    [([2, 2], [1, 1, 1], 2), ([1], [1, 1], 2), ([1, -1], [1], 2), ([1, 1], [1, np.nan], 2), ([1, 1], [1, 1], 1)],
)
def test_the_engine_refuses_columns_that_do_not_fit(counts, values, room):
    with pytest.raises(ColumnError):
        run(total_routine(), 2, [np.array(counts, float), np.array(values, float)], [np.empty(room)])


def test_repeats_are_shared_and_what_is_unused_is_not_run():
    document = {
        "inputs": {"x": {}},
        "values": {"unused": "tan(x)"},
        "outputs": {"a": "sin(x + 2 * 3)", "b": "sin(x + 6)"},
    }
    program = brain_from(document)._blueprint.compiled.program
    ops = assemble(program, program.routines["decide"]).code[:, 0].tolist()
    assert (ops.count(Op.SIN), ops.count(Op.MULTIPLY), ops.count(Op.TAN)) == (1, 0, 0)


def test_registers_are_reused():
    actions = {
        f"act{n}": {"consider": [{"input": f"x + {n + k / 4}", "range": [0, 9]} for k in range(4)]} for n in range(200)
    }
    program = brain_from({"inputs": {"x": {}}, "actions": actions})._blueprint.compiled.program
    assert assemble(program, program.routines["decide"]).register_count < 20


def test_a_build_from_other_headers_is_refused():
    script = "import impel.engine.interface as it; it.FINGERPRINT += 1; import impel.engine.core"
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert "built for another version of Impel" in done.stderr


def test_a_search_with_no_room_names_its_limit(monkeypatch):
    actions = {"step": {"effects": {"x": "x + 1"}}}
    document = {"inputs": {"x": {}}, "actions": actions, "decide": {"plan": "all", "goals": [{"reach": "x > 2"}]}}
    brain = brain_from(document)
    monkeypatch.setattr("impel.engine.vm._frame_size", lambda *_: 2**60)
    with pytest.raises(SettingError, match="Lower IMPEL_MAX_SEARCH_STATES"):
        brain.decide({"x": 0})
