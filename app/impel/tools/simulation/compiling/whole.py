"""Compiles a whole world, against the brains that play in it."""

from collections.abc import Iterable, Iterator, Mapping

from impel.compiler.compiled import CompiledBrain
from impel.compiler.tag_bits import TagBits
from impel.compiler.variables import Kind
from impel.errors import ContentError
from impel.ir.program import AGENT
from impel.limits import Limits
from impel.schema import world as schema
from impel.schema.tables import NONE
from impel.syntax.yaml.nodes import Document, Path, Scalar
from impel.tools.simulation.compiling.brain_bindings import BrainBindingLowering, outputs_of
from impel.tools.simulation.compiling.effects import Changes, lower_starts, lower_upkeep, variables_of
from impel.tools.simulation.compiling.events import check_events, note_sensed_columns
from impel.tools.simulation.compiling.kinds import BUILT_IN, KindLowering
from impel.tools.simulation.compiling.scope import Scope, Shared
from impel.tools.simulation.space.terrain import FLOOR, WALL, Terrain
from impel.tools.simulation.world import BODY, NUMBER, TRUTH, CompiledWorld, Holder, Placement, Variable
from impel.wording import quoted


def compile_world(
    definition: schema.WorldDefinition, document: Document, limits: Limits, brains: Mapping[str, CompiledBrain]
) -> CompiledWorld:
    """Raises ContentError with every mistake."""
    quantities = [*definition.quantities.values()]
    quantities += [each for kind in definition.kinds.values() for each in kind.quantities.values()]
    enum_names = [value for each in quantities for value in each.values or ()]
    enum_names += [value for name in sorted(brains) for value in brains[name].enum_names]
    tables = [table for name in sorted(brains) for table in brains[name].tables]
    enum_names += [row for table in tables for row in (NONE, *table.names)]
    tags = [tag for each in quantities for tag in each.tags or ()]
    tags += [tag for name in sorted(brains) for tag in brains[name].tag_bits.names]
    shared = Shared(definition, document, limits, tuple(dict.fromkeys(enum_names)), TagBits(tags))
    terrain = _terrain(shared)
    _check_names(shared)
    scope = _world_scope(shared)
    values, changes = dict[str, Variable](), Changes(scope)
    for name in definition.values:
        if (term := scope.term_of(name)) and term.domain == AGENT and term.kind is not Kind.REFERENCE:
            values[name] = variable = Variable(term.kind, tuple(map(str, term.choices)))
            nodes = scope.fitted(term, ("values", name), variable) if term.kind is Kind.TAGS else term.nodes
            changes.write(Holder.WORLD, name, variable, nodes)
    measures = [*scope.nodes(definition.end_if, ("end_if",), TRUTH)]
    for name, metric in definition.metrics.items():
        measures += scope.nodes(metric.value, ("metrics", name, "value"), NUMBER)
    # Whatever read a broken value would be blamed for its absence.
    _raise_errors(shared)

    kinds, lowerings = {}, {}
    for name, kind in definition.kinds.items():
        brain = brains[kind.brain] if isinstance(kind, schema.AgentKind) else None
        lowerings[name] = lowering = KindLowering(shared, name, values, outputs_of(brain) if brain else {})
        kinds[name] = lowering.finish(
            BrainBindingLowering(lowering, definition.agents[name], brain).finish() if brain else None
        )
    placements = tuple(_placements(scope, terrain, lowerings))
    start = lower_starts(Scope(shared), Holder.WORLD, definition.quantities, ("quantities",))
    upkeep = lower_upkeep(scope, Holder.WORLD, definition, ())
    check_events(shared, kinds, brains)
    _raise_errors(shared)
    note_sensed_columns(shared, kinds, brains)
    return CompiledWorld(
        definition=definition,
        document=document,
        limits=limits,
        terrain=terrain,
        enum_names=shared.enum_names,
        quantities=variables_of(definition.quantities),
        start=start,
        upkeep=upkeep,
        values=changes.if_any(),
        measures=scope.formula(measures),
        kinds=kinds,
        placements=placements,
        warnings=tuple(ContentError(shared.problems).problems),
    )


def _raise_errors(shared: Shared) -> None:
    if any(problem.severity == "error" for problem in shared.problems):
        raise ContentError(shared.problems)


def _terrain(shared: Shared) -> Terrain:
    node = shared.document.node(("map",))
    assert isinstance(node, Scalar)
    if (
        "\n" in node.span.text.strip()
        and "\n" not in node.text.strip()
        and "|" not in node.span.text.partition("\n")[0]
    ):
        shared.report_at_name(("map",), 'YAML joins these rows into one. Write "map: |", and the rows indented below.')

    def report(place: int, message: str) -> None:
        shared.problems.append(node.part(place, place + 1).problem(message))

    return Terrain.drawn(shared.definition.map, shared.definition.diagonals, report)


def _check_names(shared: Shared) -> None:
    def claim(taken: dict[str, str], owner: object, path: Path, sections: Iterable[str]) -> dict[str, str]:
        for section in sections:
            for name in getattr(owner, section):
                if name in taken:
                    shared.report_at_name(
                        (*path, section, name), f"{quoted(name)} is {taken[name]}. Choose another name."
                    )
                taken[name] = f"already defined on line {shared.document.key_span((*path, section, name)).line}"
        return taken

    definition = shared.definition
    common = claim(dict.fromkeys(BUILT_IN, "built in"), definition, (), ("curves", "quantities", "values"))
    claim(dict(common), definition, (), ("objects", "agents"))
    for section in ("objects", "agents"):
        for name, kind in getattr(definition, section).items():
            claim(dict(common), kind, (section, name), ("quantities", "values", "senses"))


def _world_scope(shared: Shared) -> Scope:
    definition = shared.definition
    scope = Scope(shared, definition.kinds)
    scope.add(Holder.WORLD, variables_of(definition.quantities), is_writable=True)
    for name, kind in definition.kinds.items():
        scope.add(Holder.MEMBERS, BODY | variables_of(kind.quantities), name)
    for name, text in definition.values.items():
        scope.define(name, text, ("values", name))
    return scope


def _placements(scope: Scope, terrain: Terrain, kinds: Mapping[str, KindLowering]) -> Iterator[Placement]:
    shared, always = scope.shared, scope.graph.constant(1.0)
    for name, kind in kinds.items():
        at, count = kind.definition.at, kind.definition.count
        _check_place(shared, terrain, at, (*kind.path, "at"), kind.definition.passes_walls)
        if at is not None or count is not None:
            orders = scope.formula([always, *scope.nodes(count, (*kind.path, "count"), NUMBER), always])
            yield Placement(name, kind.path, at, orders, is_one_on_each=count is None)
        elif name not in shared.offspring and all(
            spawner.kind != name for spawner in shared.definition.spawners.values()
        ):
            shared.warn_at_name(kind.path, f'No {name} ever appears. Give it "at", "count" or a spawner.')
    for name, spawner in shared.definition.spawners.items():
        path: Path = ("spawners", name)
        if not shared.is_kind(spawner.kind, (*path, "kind")):
            continue
        kind = kinds[spawner.kind]
        _check_place(shared, terrain, spawner.at, (*path, "at"), kind.definition.passes_walls)
        nodes = [
            *scope.nodes(spawner.when, (*path, "when"), TRUTH, default=1.0),
            *scope.nodes(spawner.count, (*path, "count"), NUMBER, default=1.0),
            *scope.nodes(spawner.every, (*path, "every"), NUMBER),
        ]
        effects = Changes(kind.bare_scope()).add_effects(spawner.effects, (*path, "effects")).if_any()
        repeats = spawner.every is not None
        yield Placement(kind.name, path, spawner.at, scope.formula(nodes), False, repeats, spawner.most, effects)


def _check_place(
    shared: Shared, terrain: Terrain, at: str | list[float] | None, path: Path, passes_walls: bool
) -> None:
    height, width = terrain.walls.shape
    if isinstance(at, list):
        is_on_map = 0 <= at[0] < width and 0 <= at[1] < height
        if max(map(abs, at)) > 1e9 or not (passes_walls or is_on_map):
            shared.report(path, f"This is off the map, which is {width} wide and {height} high.")
        elif not passes_walls and terrain.walls[int(at[1]), int(at[0])]:
            shared.report(
                path, "This is inside a wall. x counts columns from the left and y rows from the top, from 0."
            )
    elif at is None:
        if terrain.walls.all():
            shared.report(("map",), f'The map has no floor. Draw it as "{FLOOR}".')
    elif missing := [mark for mark in at or [""] if mark not in terrain.cells or (mark == WALL and not passes_walls)]:
        marks = sorted(set(terrain.cells.ravel().tolist()) - {WALL, FLOOR})
        shared.report(path, f"The map has no mark {quoted(missing[0])}. Its marks are: {' '.join(marks) or 'none'}")
