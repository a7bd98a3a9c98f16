"""An action over three groups, beside the same scores in NumPy and in C."""

import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import yaml

import impel
from benchmarks import skirmish
from benchmarks.answers import require_close, require_equal
from benchmarks.jobs.scaling import PARTY, target_columns
from benchmarks.memory import peak_bytes
from benchmarks.report import Row, duration, size, speedup
from benchmarks.skirmish import ABILITIES, ENEMIES, Field, as_columns, as_request, seeded_field, tactician
from benchmarks.timing import Effort, best_seconds, timer
from benchmarks.workloads import BATCH_AGENTS, HEALER, load_document
from impel.compiler.compiled import SCORE
from impel.engine.vm import Frame, room_for
from impel.ir.assembler import assemble
from impel.runtime.batch_tick import BatchTick
from impel.runtime.batches import input_columns
from impel.runtime.brain import blueprint_of, state_format
from impel.runtime.requests.columns import Batch

TILES, GROWTH, TOP, AGENTS = 200, 10, 3, 100
ONE_SCHOOL, EVERY_SCHOOL = 1, 4
# About 1 µs for each ability and enemy.
SLOW_VALUE = " + ".join(f"sin({factor} * ability.damage + enemy.health)" for factor in range(1, 17))

Work = Callable[[], object]


def measure(effort: Effort) -> Iterator[Row]:
    work = f"{ABILITIES} abilities × {ENEMIES} enemies × {TILES} tiles, of which it knows 10 abilities: the best"
    yield from beside_peers(effort, work, ONE_SCHOOL, None)
    yield from beside_peers(effort, f"the same, drawn among the top {TOP}", ONE_SCHOOL, TOP)
    yield from beside_peers(effort, "the same, knowing all 40", EVERY_SCHOOL, TOP)
    yield from whole_calls(effort)
    yield batch_of_agents(effort)
    yield from slow_value(effort)
    yield from more_tiles(effort)
    yield unused_product(effort)


def tick_of(brain: impel.Brain, field: Field) -> Work:
    """The engine's whole tick, on columns that are ready, as the peers' are."""
    blueprint, request = blueprint_of(brain), as_columns(field)
    program = blueprint.compiled.program
    batch = Batch(blueprint.compiled, blueprint.limits, request["inputs"], request["targets"], None)
    BatchTick(blueprint.compiled, state_format(blueprint), batch, request["time"], request["seed"])
    routine, inputs = assemble(program, program.routines["decide"]), input_columns(program, batch)
    frame, results = Frame(routine, *room_for(routine, 1, inputs)), np.zeros((len(routine.results), 1))
    frame.give(frame.lists, len(program.writes))
    tick = frame.bind(1, [*inputs, *results])
    score = [results[blueprint.compiled.layers[0].first + SCORE, 0]] if tick() else [None]
    require_equal("score", score, [brain.decide(**as_request(field)).score])
    return tick


def beside_peers(effort: Effort, work: str, schools: int, top: int | None) -> Iterator[Row]:
    field = seeded_field(TILES, schools)
    brain = tactician(field.abilities, top)
    in_numpy = partial(skirmish.top_in_numpy, field, top or 1)
    positions, scores = in_numpy()
    decision = brain.decide(**as_request(field))
    ability, enemy, tile = (int(str(each).removeprefix("ability")) for each in (decision.targets or {}).values())
    require_close("score", [decision.score or 0], scores[positions == (ability * ENEMIES + enemy) * TILES + tile])
    with tempfile.TemporaryDirectory() as folder:
        in_c = [skirmish.built_in_c(field, top or 1, Path(folder), options) for options in skirmish.C_BUILDS]
        for found, found_scores in (each() for each in in_c):
            require_equal("position", found, positions)
            require_close("score", found_scores, scores)
        ours, numpy, *builds = best_seconds(work, effort, *map(timer, [tick_of(brain, field), in_numpy, *in_c]))
    yield speedup(work, ours, "NumPy", numpy)
    yield speedup("the same", ours, "nested loops in C", min(builds[:2]))
    yield speedup("the same", ours, "C that stops at the best so far", min(builds[2:]))


def whole_calls(effort: Effort) -> Iterator[Row]:
    field = seeded_field(TILES, ONE_SCHOOL)
    brain, request = tactician(field.abilities, TOP), as_request(field)
    work = "a whole `decide` that draws and knows 10, from a dict for each member"

    def in_numpy() -> tuple[np.ndarray, np.ndarray]:
        return skirmish.top_in_numpy(skirmish.field_from(request, field.abilities), TOP)

    require_close("score", in_numpy()[1], skirmish.top_in_numpy(field, TOP)[1])
    ours, theirs = best_seconds(work, effort, timer(partial(brain.decide, **request)), timer(in_numpy))
    yield speedup(work, ours, "NumPy from the same dicts", theirs)


def batch_of_agents(effort: Effort) -> Row:
    field = seeded_field(TILES, ONE_SCHOOL)
    brain, one = tactician(field.abilities, TOP), as_columns(field)
    work = f"the same for each of {AGENTS} agents in a whole `decide_batch`, from arrays"

    def repeated(columns: dict[str, Any]) -> dict[str, Any]:
        return {name: np.concatenate([column] * AGENTS) for name, column in columns.items()}

    targets = {group: repeated(columns) for group, columns in one["targets"].items()}
    batch = partial(brain.decide_batch, **one | {"inputs": repeated(one["inputs"]), "targets": targets})
    require_equal("score", batch().score[:1], [brain.decide(**as_request(field)).score])
    ours, theirs = best_seconds(work, effort, timer(batch), timer(partial(skirmish.top_in_numpy, field, TOP)))
    return speedup(work, ours / AGENTS, "NumPy", theirs)


def slow_value(effort: Effort) -> Iterator[Row]:
    def ticks(tiles: int, schools: int) -> list[Work]:
        field = seeded_field(tiles, schools)
        return [tick_of(tactician(field.abilities, TOP, value), field) for value in (None, SLOW_VALUE)]

    work = "the time that a slow value over abilities and enemies adds"
    cases = [(TILES, EVERY_SCHOOL), (GROWTH * TILES, EVERY_SCHOOL), (TILES, ONE_SCHOOL)]
    times = best_seconds(work, effort, *(timer(tick) for case in cases for tick in ticks(*case)))
    base, with_more_tiles, with_gate = (slow - plain for plain, slow in zip(times[::2], times[1::2], strict=True))
    yield cost(f"{work}, with ten times the tiles", with_more_tiles, f"{TILES} tiles", base)
    yield cost("the same, knowing 10 of 40 abilities", with_gate, "knowing all", base)


def more_tiles(effort: Effort) -> Iterator[Row]:
    fields = [seeded_field(tiles, ONE_SCHOOL) for tiles in (TILES, GROWTH * TILES)]
    brain, work = tactician(fields[0].abilities, TOP), f"{TILES} to {GROWTH * TILES:,} tiles"
    calls = [partial(brain.decide, **as_request(field)) for field in fields]
    times = best_seconds(work, effort, *map(timer, [*(tick_of(brain, field) for field in fields), *calls]))
    yield cost(f"{work}: the tick", times[1], "the smaller", times[0])
    yield cost(f"{work}: a whole `decide`", times[3], "the smaller", times[2])
    # A brain that has not decided yet has no buffers.
    peak = peak_bytes(partial(tactician(fields[1].abilities, TOP).decide, **as_request(fields[1])))
    one_column = 8 * ABILITIES * ENEMIES * GROWTH * TILES
    other = f"one number for each combination: {size(one_column)}"
    yield Row(
        f"the memory of a first `decide` with {GROWTH * TILES:,} tiles", f"{peak / one_column:.2f}×", size(peak), other
    )


def unused_product(effort: Effort) -> Row:
    document = yaml.safe_load(HEALER.read_text(encoding="utf-8"))
    plain = load_document(document)
    document["values"]["pairs"] = "ally.health * enemy.fire_resistance"
    targets, work = target_columns(BATCH_AGENTS, PARTY), "a batch of healers that declare a product and never read it"
    calls = [partial(brain.decide_batch, targets=targets) for brain in (load_document(document), plain)]
    ours, theirs = best_seconds(work, effort, *map(timer, calls))
    return cost(work, ours, "without it", theirs)


def cost(work: str, ours: float, other: str, theirs: float) -> Row:
    return Row(work, f"{ours / theirs:.2f}× the time", duration(ours), f"{other}: {duration(theirs)}")
