"""A loop gives what computing every row would, and neither computes nor keeps what it need not."""

import dataclasses

import numpy as np
import pytest

from impel.engine import vm
from impel.ir.assembler import assemble
from impel.ir.image_layout import CHUNK_ROWS, Line
from impel.ir.program import FIRST_GROUP, Op
from impel.ir.tables import LoopHeader, Ranking
from impel.runtime.brain import blueprint_of
from impel.runtime.execution_context import ExecutionContext
from tests.brains import brain_from
from tests.engine.whole_products import RandomGraph, evaluated

# Long enough for several chunks, for a run that a chunk cuts, and for more runs than a chunk has.
SHAPES = [(2, 3, 2), (0, 2, 3), (1, 1, 1), (3, 0, 1), (2, 70, 3), (4, 2, 1), (9, 2, 4), (1, 2, 1100)]


def results_of(made, shapes):
    """Each result's column for a batch: as the engine gives it, and as it should be."""
    agents = [made.columns(counts) for counts in shapes]
    values = [evaluated(made.program, columns) for columns in agents]
    expected = [np.concatenate([np.ravel(own[result.instruction]) for own in values]) for result in made.results]
    found = [np.empty(len(column)) for column in expected]
    inputs = [np.concatenate([np.ravel(own) for own in column]) for column in zip(*agents, strict=True)]
    vm.run(assemble(made.program, made.results), len(agents), inputs, found)
    return [each.tolist() for each in found], [each.tolist() for each in expected]


def agrees(seed):
    made = RandomGraph(seed)
    found, expected = results_of(made, made.random.sample(SHAPES, 4))
    return found == expected


@pytest.mark.parametrize("vectors", range(vm.VECTORS + 1))
@pytest.mark.parametrize("count", [12, pytest.param(300, marks=pytest.mark.slow)])
def test_random_graphs_give_what_computing_every_row_does(monkeypatch, count, vectors):
    monkeypatch.setattr(vm, "VECTORS", vectors)
    assert [seed for seed in range(vectors * count, (vectors + 1) * count) if not agrees(seed)] == []


def test_a_shortlist_with_slots_is_refused():
    routine = routine_of(strike({"select": "weighted", "top": 3}))
    (line,) = (Line(*each) for each in routine.code.tolist() if each[0] == Op.SHORTLIST)
    numbers = routine.constants.copy()
    numbers[line.first_number + Ranking._fields.index("slots")] = -1e300
    with pytest.raises(RuntimeError, match="refused"):
        vm.Frame(dataclasses.replace(routine, constants=numbers), 1)


def run_small_graphs():
    """For the fuzzer and the other builds. Only an override loads a product, and only an explanation stores one."""
    for seed in range(12):
        results_of(RandomGraph(seed, size=2), [(2, 2, 2), (1, 0, 2)])
    members = {"counts": [3, 2, 3], "x": [1, 2, 3, 4, 0, 6, 7, 8]}
    targets = dict.fromkeys(["spell", "foe", "tile"], members)
    strike({"select": "weighted", "top": "top"}).decide_batch({"top": [2, 9, 30]}, targets=targets, seed=1)


def strike(select):
    """Its score reads a slow value over two of its three groups."""
    groups = {name: {"x": {}} for name in ("spell", "foe", "tile")}
    considerations = ["sin(spell.x + foe.x)", "abs(foe.x - tile.x)"]
    action = {
        "for": [*groups],
        "when": "spell.x > 0",
        "consider": [{"input": each, "range": [-1, 9]} for each in considerations],
    }
    document = {"inputs": {"top": {}}, "targets": groups, "actions": {"strike": action}}
    return brain_from(document | {"decide": {"utility": "all", **select}})


def headers_in(routine):
    lines = enumerate(map(Line._make, routine.code.tolist()))
    return {
        at: LoopHeader(*routine.constants[line.first_number :][: line.number_count])
        for at, line in lines
        if line.op == Op.LOOP
    }


def routine_of(brain):
    program = blueprint_of(brain).compiled.program
    return assemble(program, program.routines["decide"])


@pytest.mark.parametrize("select", [{}, {"select": "weighted"}, {"select": "weighted", "top": "top"}], ids=str)
def test_a_frame_has_room_for_pairs_and_not_for_the_whole_product(select):
    assert vm.room_for(routine_of(strike(select)), 1, [100, 100, 100]) == (CHUNK_ROWS, 100 * 100)


def test_a_value_over_some_groups_has_a_loop_of_its_own_behind_the_actions_gate():
    routine = routine_of(strike({}))
    ops = routine.code[:, 0].tolist()
    header = [each for start, each in headers_in(routine).items() if start < ops.index(Op.SIN)][-1]
    product = routine.products[int(header.product) - FIRST_GROUP - routine.program.group_count]
    assert (ops.count(Op.SIN), product.axes, header.gate_count) == (1, (0, 1), 1)


def test_shortlists_may_be_longer_than_a_frame_was_made_for():
    brain, tops = strike({"select": "weighted", "top": "top"}), [3000, 1, 700, 700, 10**6]
    random = np.random.default_rng(0)
    values = {name: random.uniform(0, 5, count).tolist() for name, count in {"spell": 8, "foe": 20, "tile": 30}.items()}
    members = {name: [{"x": x} for x in own] for name, own in values.items()}
    singles = [brain.decide({"top": top}, targets=members, id=agent, seed=1) for agent, top in enumerate(tops)]
    columns = {name: {"counts": [len(own)] * len(tops), "x": own * len(tops)} for name, own in values.items()}
    batch = brain.decide_batch({"top": tops}, targets=columns, id=range(len(tops)), seed=1)
    assert batch.score.tolist() == [each.score for each in singles]
    assert singles[1].score == strike({}).decide({"top": 0}, targets=members).score > singles[0].score
    assert (
        singles[-1].targets == strike({"select": "weighted"}).decide({"top": 0}, targets=members, id=4, seed=1).targets
    )


@pytest.mark.parametrize("combine", ["product", "compensated", "geometric_mean", "mean", "sum", "max"])
@pytest.mark.parametrize("count", [2, 3])
def test_a_ceiling_hides_no_winner(combine, count):
    considered = ["spell.x * foe.x", "tile.x", "foe.x - tile.x"][:count]
    action = {"for": ["spell", "foe", "tile"], "when": "tile.x > 0", "combine": combine, "weight": "spell.x - 1"}
    action["consider"] = [{"input": each, "range": [-2, 9]} for each in considered]
    brain = brain_from({"targets": {name: {"x": {}} for name in action["for"]}, "actions": {"strike": action}})
    assert any(header.has_ceiling for header in headers_in(routine_of(brain)).values())
    random = np.random.default_rng(count)
    for _ in range(10):
        targets = {name: [{"x": x} for x in random.integers(-2, 5, 25).tolist()] for name in action["for"]}
        decision = brain.decide(targets=targets, ranked=1)
        assert (decision.targets, decision.score) == (decision.ranked[0]["targets"], decision.ranked[0]["score"])


def choosing(depth):
    """Both branches of each choice in its gate read the choice before it."""
    values = {"gate0": "foe.x > tile.x"}
    for n in range(depth):
        then, otherwise = (f"(gate{n} and foe.x {op} tile.x != {n})" for op in "*+")
        values[f"gate{n + 1}"] = f"{then} if mood > {n} else {otherwise}"
    action = {"for": ["foe", "tile"], "when": f"gate{depth}", "score": "99 - foe.x - tile.x"}
    groups = {name: {"x": {}} for name in action["for"]}
    return brain_from({"inputs": {"mood": {}}, "targets": groups, "values": values, "actions": {"strike": action}})


def test_code_grows_with_a_gates_choices_and_not_with_the_ways_through_them():
    shallow, deep = choosing(5), choosing(10)
    assert len(routine_of(deep).code) < 4 * len(routine_of(shallow).code)
    members = {name: [{"x": x} for x in range(12)] for name in ("foe", "tile")}
    assert [deep.decide({"mood": mood}, targets=members).targets for mood in (0, 99)] == [
        {"foe": 6, "tile": 4},
        {"foe": 4, "tile": 3},
    ]


def test_groups_of_one_member_do_not_multiply_the_room_for_combinations():
    action = {"for": [*"bcdef"], "score": "sum(a.x * b.x * c.x * d.x * e.x * f.x for a)"}
    brain = brain_from({"targets": {name: {"x": {}} for name in "abcdef"}, "actions": {"strike": action}})
    context = ExecutionContext(blueprint_of(brain).compiled, routine_of(brain), [1, 1, 1, 1, 80, 80])
    assert 80 * 80 <= context.frame.combinations < 2 * 80 * 80
