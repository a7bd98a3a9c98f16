"""The nodes and edges of a brain, from what the compiler found each name to mean. No value is in it yet."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from copy import copy
from typing import Any, NamedTuple

from impel.compiler.compiled import ScoredConsideration
from impel.compiler.definitions.networks import OUTPUT_RANGES
from impel.compiler.references import Place
from impel.compiler.reuse.copies import Copies
from impel.content.extends.inheritance import merges
from impel.editor.drafts.labels import use_label
from impel.editor.preview import plots
from impel.editor.preview.breakdowns import groups_of
from impel.editor.schemas.common import TextRange
from impel.editor.schemas.previews import GraphNode, NodeKind, PartUse, Plot
from impel.ir.graph import UNIT
from impel.ir.program import Result
from impel.runtime.brain import Blueprint
from impel.runtime.requests.fields import path_text
from impel.schema.actions import Consideration
from impel.schema.base import ends_of
from impel.schema.curves import FormulaCurve
from impel.schema.uses import NAMED_SECTIONS
from impel.syntax.patching.values import pointer
from impel.syntax.yaml.nodes import Document, Mapping, Node, Path, child, node_at

DECISION: Path = ("decide",)
OUTPUTS: Path = ("outputs",)
_EXPRESSIONS = ("value", "rule", "gate", "condition", "considered", "expression", "neuron")
_KINDS_IN_ACTIONS = {"when": "gate", "abort_if": "gate", "for": "for", "cooldown_per": "for", "outputs": "output"}


class Edge(NamedTuple):
    source: Path
    target: Path
    kind: Any


def text_range(document: Document, path: Path, file: str) -> TextRange | None:
    if child(document.node(path[:-1]), path[-1]) is None:
        return None
    key, value = document.key_span(path), document.span(path)
    if key.source.file != file:
        return None
    # An alias's value lies back at its anchor.
    end = value.end if value.source is key.source and value.end > key.end else key.source.line_around(key.start).end
    if isinstance(path[-1], int):
        end = value.end
    line, column = key.source.position(key.start)
    end_line, end_column = key.source.position(end)
    return TextRange(line=line, column=column, end_line=end_line, end_column=end_column)


class Diagram:
    def __init__(self, blueprint: Blueprint, file: str, ancestors: dict[str, Node]) -> None:
        """`ancestors` holds each one's own file, nearest first."""
        self._blueprint = blueprint
        self._ancestors = ancestors
        self._file = file
        self.considerations = _considerations_of(blueprint)
        self.copies = Copies(blueprint.document, blueprint.compiled)
        # A named part is drawn where it is used, so what it reads is wired to each use.
        self._references = [each for each in self.copies.references() if each[1][0] not in NAMED_SECTIONS]
        self.plots: dict[str, Plot] = {}
        self.nodes: dict[Path, GraphNode] = {path: self._node(path, kind, name) for path, kind, name in self._parts()}
        self.edges = list(dict.fromkeys(self._edges()))
        self._note_shared_text()
        self._note_uses()
        self.wires = [(self.nodes[source]["id"], self.nodes[target]["id"], kind) for source, target, kind in self.edges]
        self.sources: dict[Path, list[Path]] = defaultdict(list)
        for edge in self.edges:
            self.sources[edge.target].append(edge.source)
        self._index_sites()
        self._index_references()

    def _index_sites(self) -> None:
        self.sets: dict[Path, list[Path]] = defaultdict(list)
        self.rules: dict[Path, list[Path]] = defaultdict(list)
        self.expressions: dict[str, Path] = {}
        for path, site in self._blueprint.compiled.sites.items():
            if site.role in ("set", "activation"):
                self.sets[path[:-2]].append(path)
            elif site.role == "rule":
                self.rules[path[:2]].append(path)
            if site.role in _EXPRESSIONS and path[0] != "events":
                self.expressions[pointer(path)] = path
                self.expressions.setdefault(pointer(self._blueprint.document.written(path)), path)

    def _index_references(self) -> None:
        # By rule, table or Combs output.
        self.rule_sources: dict[Path, set[Path]] = defaultdict(set)
        self.curve_uses: dict[Path, list[Place]] = defaultdict(list)
        # By decider: the edges from what its own conditions read.
        self.condition_edges: dict[Path, set[tuple[Path, Path]]] = defaultdict(set)
        deciders, edges = {step.path for step in self._blueprint.compiled.deciders}, {edge[:2] for edge in self.edges}
        for place, target in self._references:
            if target[0] == "curves" and place.path[0] not in ("events", "scenarios"):
                self.curve_uses[target].append(place)
            if place.path[0] in ("decide", "layers") and (source := self.holder(target)) and source[0] != "actions":
                step = next((place.path[:n] for n in range(len(place.path), 0, -1) if place.path[:n] in deciders), ())
                if (edge := (source, self.holder(place.path) or ())) in edges:
                    self.condition_edges[step].add(edge)
            if place.path[0] == "fuzzy" and target[:2] != place.path[:2] and (source := self.holder(target)):
                self.rule_sources[place.path[:4]].add(source)

    def curve_arguments(self, curve: Path) -> list[tuple[Path, Result]]:
        """Each place where a decision reads a named curve, with its x."""
        users = (use.path[:-1] for use in self.curve_uses.get(curve, ()) if use.path[-1] == "curve")
        calls = (each for each in self._blueprint.compiled.curve_calls if each.curve == curve[1])
        return [
            *((path, scored.scaled) for path in users if (scored := self.considerations.get(path))),
            *((each.caller, each.argument) for each in calls if each.caller[0] not in ("events", "scenarios")),
        ]

    def replotted(self, blueprint: Blueprint, paths: Iterable[Path]) -> "Diagram":
        """That of a brain with the same nodes and edges, where only those at `paths` may be drawn otherwise."""
        other = copy(self)
        other._blueprint, other.plots, other.nodes = blueprint, dict(self.plots), dict(self.nodes)
        other.considerations = _considerations_of(blueprint)
        for path in paths:
            other.nodes[path] = {**self.nodes[path], "plot": other._plot_key(path), "bounds": other._bounds(path)}
        return other

    def _plot_key(self, path: Path) -> str | None:
        keyed = self.plot_of(path, plots.COARSE)
        if keyed:
            self.plots[keyed.key] = keyed.plot
        return keyed.key if keyed else None

    def _parts(self) -> Iterator[tuple[Path, NodeKind, str]]:
        definition, compiled = self._blueprint.definition, self._blueprint.compiled
        yield from ((("inputs", name), "input", name) for name in definition.inputs)
        for group, variables in definition.targets.items():
            yield ("targets", group), "group", group
            yield from ((("targets", group, name), "input", f"{group}.{name}") for name in variables)
        for name, table in definition.tables.items():
            yield ("tables", name), "table", name
            yield from ((("tables", name, "columns", each), "input", f"{name}.{each}") for each in table.columns)
        yield from ((("events", name), "event", name) for name in definition.events)
        yield from ((("memory", name), "memory", name) for name in definition.memory)
        yield from ((("curves", name), "curve", name) for name in definition.curves)
        yield from ((("functions", name), "function", name) for name in definition.functions)
        yield from ((("lookups", name), "lookup", name) for name in definition.lookups)
        yield from ((("values", name), "value", name) for name in definition.values)
        for name, rule_set in definition.fuzzy.items():
            yield ("fuzzy", name), "rule_set", name
            yield from ((("fuzzy", name, "outputs", output), "fuzzy_output", output) for output in rule_set.outputs)
        for name, network in definition.networks.items():
            yield ("networks", name), "network", name
            for index, output in enumerate(network.outputs):
                yield ("networks", name, "outputs", index), "network_output", output
        for action in compiled.actions:
            yield from ((each.path, "consideration", each.name) for each in action.considerations)
            yield ("actions", action.name), "action", action.name
        yield from ((("considerations", name), "named_consideration", name) for name in definition.considerations)
        yield from ((("deciders", name), "named_decider", name) for name in definition.deciders)
        yield from ((("layers", name), "layer", name) for name in definition.layers or ())
        if not definition.layers and (definition.actions or not definition.outputs):
            yield DECISION, "decision", "decision"
        if definition.outputs:
            yield OUTPUTS, "outputs", "outputs"

    def _node(self, path: Path, kind: NodeKind, name: str) -> GraphNode:
        compiled, document = self._blueprint.compiled, self._blueprint.document
        site = compiled.sites.get(path)
        return GraphNode(
            id=pointer(path),
            kind=kind,
            name=name,
            path=list(path),
            range=text_range(document, path, self._file),
            inherited_from=self._ancestor_of(path),
            shared_with=[],
            groups=groups_of(compiled, site.domain) if site else [],
            type=site.kind.value if site else None,
            of=site.of if site and site.of else None,
            choices=list(site.choices) if site else [],
            bounds=self._bounds(path),
            value=None,
            plot=self._plot_key(path),
            point=None,
            sets=[],
            bars=[],
            is_available=True,
            best=None,
            is_lit=False,
        )

    def _bounds(self, path: Path) -> list[float] | None:
        if path[0] == "networks" and len(path) == 4:
            ends = OUTPUT_RANGES.get(self._blueprint.definition.networks[str(path[1])].layers[-1].activation)
        else:
            ends = self.range_of(path)
        return list(ends) if ends else None

    def _ancestor_of(self, path: Path) -> str | None:
        # What the brain itself writes is an override only where the two merge.
        is_replaced = not merges(path[:-1]) and text_range(self._blueprint.document, path, self._file)
        definers = (name for name, root in self._ancestors.items() if node_at(root, path))
        return None if is_replaced else next(definers, None)

    def plot_of(self, path: Path, samples: int) -> plots.Keyed | None:
        compiled = self._blueprint.compiled
        if scored := self.considerations.get(path):
            return plots.consideration_plot(scored.curve, scored.range or UNIT, scored.invert, samples)
        if path[0] == "considerations":
            return self._named_plot(compiled.considerations[str(path[1])], samples)
        if path[0] == "curves":
            return plots.curve_plot(compiled.curves[str(path[1])], samples)
        shapes = tuple((name, shape) for name, shape in compiled.shapes.get(path, {}).items() if shape)
        ends = self.range_of(path) or (plots.extent_of(shape for _, shape in shapes) if shapes else None)
        return plots.sets_plot(shapes, ends, samples) if ends else None

    def _named_plot(self, named: Consideration, samples: int) -> plots.Keyed:
        compiled, ends, curve = self._blueprint.compiled, None, named.curve
        match named.range:
            case [float(zero_at), float(one_at)]:
                ends = zero_at, one_at
            case None:
                read = (
                    path for path in compiled.shapes if (site := compiled.sites.get(path)) and site.name == named.input
                )
                ends = next(map(self.range_of, read), None)
        if isinstance(curve, str):
            curve = compiled.curves.get(curve) or FormulaCurve.model_validate({"formula": curve})
        return plots.consideration_plot(curve, ends or UNIT, named.invert, samples)

    def plain_uses(self, named: Path) -> list[ScoredConsideration]:
        """Those that score just as the named consideration does, and so can stand for it."""
        written, keys = self._blueprint.document.written, ("input", "range", "curve", "invert")
        return [
            self.considerations[use]
            for use in self.copies.uses_of(named)
            if all(written((*use, key)) == written((*named, key)) for key in keys)
        ]

    def definition_of(self, path: Path) -> Any:
        part: Any = self._blueprint.definition
        for step in path:
            part = part[step] if isinstance(part, dict) else getattr(part, str(step))
        return part

    def range_of(self, path: Path) -> tuple[float, float] | None:
        is_quantity = path in self._blueprint.compiled.shapes
        return ends_of(self.definition_of(path).range) if is_quantity else None

    def path_of(self, id_: str) -> Path | None:
        """Of a node or an expression."""
        return next((path for path, node in self.nodes.items() if node["id"] == id_), self.expressions.get(id_))

    def holder(self, path: Path) -> Path | None:
        """The node that a place or a definition belongs to."""
        return next((path[:size] for size in range(min(len(path), 4), 0, -1) if path[:size] in self.nodes), None)

    def _edges(self) -> Iterator[Edge]:
        for path, node in self.nodes.items():
            if node["kind"] == "consideration":
                yield Edge(path, path[:2], "score")
            elif node["kind"] == "fuzzy_output":
                yield Edge(path[:2], path, "rule")
            elif node["kind"] == "network_output" or (node["kind"] == "input" and path[0] in ("targets", "tables")):
                yield Edge(path[:2], path, "input")
        compiled = self._blueprint.compiled
        for layer, position in sorted({(step.layer, each) for step in compiled.deciders for each in step.actions}):
            name = compiled.layers[layer].name
            yield Edge(("actions", compiled.actions[position].name), ("layers", name) if name else DECISION, "option")
        for place, target in self._references:
            source, reader = self.holder(target), self.holder(place.path)
            is_enum_value = len(target) > 2 and target[-2] in ("values", "tags")
            is_effect = place.path[0] == "actions" and place.path[2] == "effects"
            if not source or not reader or is_enum_value or is_effect or reader in (source, source[:2]):
                continue
            # A reference's declaration and a table's cells name a group or a row, and read nothing.
            if self.nodes[reader]["kind"] in ("input", "table") and "sets" not in place.path[len(reader) :][:1]:
                continue
            # It may be a parameter's set, and so another variable's at each call.
            if reader[0] == "functions" and target[-2] == "sets":
                continue
            if reader[0] == "events" and source[0] == "memory":
                # A handler mostly reads what it writes, and a wire each way would only clutter.
                yield from [Edge(reader, source, "input")] if place.is_key else []
            elif source[0] != "actions" and (not place.is_key or reader[0] == "fuzzy"):
                yield Edge(source, reader, _kind_of(source, place.path))

    def _note_uses(self) -> None:
        document = self._blueprint.document
        for path in (path for path in self.nodes if path[0] in NAMED_SECTIONS):
            self.nodes[path]["uses"] = [
                PartUse(id=pointer(use), written=pointer(document.written(use)), label=use_label(document, use))
                for use in self.copies.uses_of(path)
            ]

    def _note_shared_text(self) -> None:
        document = self._blueprint.document
        by_text: dict[tuple[str, int], list[Path]] = defaultdict(list)
        for path in self.nodes:
            if isinstance(node := child(document.node(path[:-1]), path[-1]), Mapping):
                by_text[node.span.source.file, node.span.start].append(path)
        for paths in by_text.values():
            names = [path_text(path) for path in paths] if len(paths) > 1 else []
            for path, name in zip(paths, names, strict=False):
                self.nodes[path]["shared_with"] = [other for other in names if other != name]


def _considerations_of(blueprint: Blueprint) -> dict[Path, ScoredConsideration]:
    return {each.path: each for action in blueprint.compiled.actions for each in action.considerations}


def _kind_of(source: Path, place: Path) -> str:
    if source[0] == "curves":
        return "curve"
    if place[0] == "actions":
        return _KINDS_IN_ACTIONS.get(str(place[2]), "input")
    return "output" if place[0] == "outputs" else "input"
