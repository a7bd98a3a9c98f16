"""Puts the values of one what-if on a brain's diagram."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

from impel.compiler.compiled import ACTION, TARGET, DeciderStep, Kind, ScoredAction, Site
from impel.compiler.membership.shapes import Straight
from impel.compiler.state_table import kind_of
from impel.editor.preview import plots
from impel.editor.preview.diagram import DECISION, OUTPUTS, Diagram
from impel.editor.preview.history import History, choices_of
from impel.editor.preview.what_if import KEEPS_FIRST, batch_of, repaired, shown_members, situate
from impel.editor.schemas.previews import (
    BestOption,
    DeciderReading,
    DecisionSummary,
    Detail,
    GraphNode,
    GraphView,
    Reading,
    Series,
    SetShape,
    Situation,
)
from impel.engine.one_shot import EMPTY, Listing, listing_of, run_once
from impel.ir.program import AGENT, FIRST_GROUP, Result
from impel.runtime.batches import input_columns
from impel.runtime.brain import Blueprint, Brain
from impel.runtime.explaining.explanations import defaults_taken, explained_options, explained_step, explained_values
from impel.runtime.explaining.reasons import CHOSEN, HELD
from impel.runtime.explaining.trace import Trace
from impel.runtime.replies import give_up_warnings, layer_reply
from impel.syntax.patching.values import pointer, value_at
from impel.syntax.yaml.nodes import Path
from impel.wording import normalised

_MOST_OPTIONS = 200
_MOST_BARS = 12


class StaticGraph:
    """All of a graph view that does not depend on the what-if."""

    def __init__(
        self, blueprint: Blueprint, document: dict[str, Any], diagram: Diagram, earlier: Listing = EMPTY
    ) -> None:
        compiled = blueprint.compiled
        self.blueprint = blueprint
        self.document = document
        self.diagram = diagram
        self.head = compiled.program.routines["decide"]
        self.listing = listing_of(compiled.program.instructions, earlier)
        self.actions: dict[Path, ScoredAction] = {("actions", action.name): action for action in compiled.actions}

    @cached_property
    def brain(self) -> Brain:
        return Brain(self.blueprint)

    @cached_property
    def has_past(self) -> bool:
        """Whether an earlier decision can bear on what it chooses."""
        compiled = self.blueprint.compiled
        kept = {slot.key for slot in compiled.state.slots if kind_of(slot.key) not in ("action", "target")}
        has_inertia = any(
            getattr(step.definition, "inertia", 0) or getattr(step.definition, "select", "") == "weighted"
            for step in compiled.deciders
        )
        asks = any(
            place.end is not None and target[0] == "actions" for place, target in compiled.references.targets.items()
        )
        is_committing = any(action.definition.duration for action in compiled.actions)
        return bool(kept or compiled.state.is_timed or compiled.handlers or has_inertia or asks or is_committing)


class GraphEvaluation:
    def __init__(self, static_graph: StaticGraph, situation: Situation) -> None:
        self._static_graph = static_graph
        self._diagram = static_graph.diagram
        self._compiled = compiled = static_graph.blueprint.compiled
        self._what_if = repaired(static_graph.blueprint, situation.request)
        request, members = self._what_if.request, situation.members
        self._history = History(static_graph.brain, situation.history, self._what_if) if situation.history else None
        self.state = self._history.state if self._history else request.get("state")
        ids = [[member["id"] for member in request["targets"][group.name]] for group in compiled.groups]
        batch = batch_of(static_graph.blueprint, request)
        lists = situate(static_graph.blueprint, batch, request, self.state).lists
        inputs, self._warnings = input_columns(compiled.program, batch), batch.warnings
        self._table = table = run_once(compiled.program, static_graph.listing, inputs, lists, max([1, *map(len, ids)]))
        rows = {AGENT: table[:1], **{domain: table[: len(each)] for domain, each in enumerate(ids, FIRST_GROUP)}}
        self._trace = Trace(compiled, lambda result: [row[result.instruction] for row in rows[result.domain]], ids)
        self._head = [table[0][result.instruction] for result in static_graph.head]
        self.action, self.member = int(self._head[ACTION]), int(self._head[TARGET])
        self._replies = {layer.name: layer_reply(compiled, layer, self._head, ids) for layer in compiled.layers}
        self._chosen = {
            reply["action"]: int(self._head[layer.first + TARGET])
            for layer, reply in zip(compiled.layers, self._replies.values(), strict=True)
        }
        self.request = request
        self.members = shown_members(compiled, request, members, self.action, self.member)
        self._rows = {AGENT: 0, **{group.domain: self.members.get(group.name) for group in compiled.groups}}
        self._lit_edges = self._winning_path()
        self._lit = {end for edge in self._lit_edges for end in edge}

    def graph_view(self, selected: str | None) -> GraphView:
        diagram, lit = self._static_graph.diagram, self._lit_edges
        chosen = next((path for path, node in diagram.nodes.items() if node["id"] == selected), None)
        return GraphView(
            revision=self._static_graph.blueprint.revision,
            nodes=[self._node(path, node) for path, node in diagram.nodes.items()],
            edges=[
                {"source": source, "target": target, "kind": kind, "is_lit": edge[:2] in lit}
                for (source, target, kind), edge in zip(diagram.wires, diagram.edges, strict=True)
            ],
            plots=diagram.plots,
            detail=self._detail(chosen, pointer(chosen)) if chosen else None,
            readings={key: self._reading(self._compiled.sites[path]) for key, path in diagram.expressions.items()},
            request=self._what_if.request,
            members=self.members,
            request_remarks=self._what_if.remarks + (self._history.remarks if self._history else []),
            is_random=self._compiled.state.is_random,
            has_past=self._static_graph.has_past,
            timeline=self._history.timeline() if self._history else None,
            decision=self._decision(),
        )

    def _number(self, result: Result) -> float | None:
        row = self._rows[result.domain]
        return None if row is None else self._table[row][result.instruction]

    def _degree(self, site: Path) -> float | None:
        return self._number(self._compiled.sites[site].results[0])

    def _reading(self, site: Site) -> Reading:
        first = self._number(site.results[0])
        if first is not None and site.kind is Kind.VECTOR:
            return [self._number(result) or 0.0 for result in site.results]
        return self._compiled.enum_names[int(first)] if first is not None and site.kind is Kind.ENUM else first

    def _winning_path(self) -> set[tuple[Path, Path]]:
        """Its edges. Through a rule set it follows only the rules that fire for the output that is read."""
        static_graph = self._static_graph
        chosen = {("layers", name) if name else DECISION: reply["action"] for name, reply in self._replies.items()}
        lit: set[tuple[Path, Path]] = {(("actions", action), layer) for layer, action in chosen.items() if action}
        for step in self._trace.asked(self._compiled):
            lit |= static_graph.diagram.condition_edges.get(step.path, set())
        pending = [source for source, _ in lit] if self._compiled.actions else [OUTPUTS]
        while pending:
            path = pending.pop()
            edges = {(source, path) for source in static_graph.diagram.sources.get(path, ())}
            for rule, _, _ in self._fired(path):
                edges |= {(source, path[:2]) for source in static_graph.diagram.rule_sources.get(rule[:4], ())}
            pending += [source for source, _ in edges - lit if static_graph.diagram.nodes[source]["kind"] != "rule_set"]
            lit |= edges
        return lit

    def _fired(self, output: Path) -> list[tuple[Path, str, float]]:
        """The rules that conclude an output, each with its set and its degree, if that is above 0."""
        return [
            (rule, self._compiled.sites[concluded].name, degree)
            for concluded in self._diagram.sets.get(output, ())
            for rule in self._compiled.references.conclusions.get(concluded, ())
            if (degree := self._degree(rule))
        ]

    def _best_option(self, action: ScoredAction) -> BestOption | None:
        scores, gates = self._trace.rows(action.score), self._trace.rows(action.available)
        available = [member for member, gate in enumerate(gates) if gate >= 0.5]
        if not available:
            return None
        member = (
            max(self._chosen[action.name], 0) if action.name in self._chosen else max(available, key=scores.__getitem__)
        )
        return BestOption(member=member, score=scores[member])

    def _node(self, path: Path, blank: GraphNode) -> GraphNode:
        static_graph, node = self._static_graph, blank.copy()
        kind, site = node["kind"], self._compiled.sites.get(path)
        node["is_lit"] = path in self._lit
        node["value"] = value = self._reading(site) if site else None
        if kind == "consideration":
            x = self._number(static_graph.diagram.considerations[path].plotted)
            node["point"] = [x, value] if isinstance(value, float) and x is not None else None
        elif kind == "named_consideration":
            uses = sorted(static_graph.diagram.plain_uses(path), key=lambda use: use.path not in self._lit)
            x, y = (self._number(uses[0].plotted), self._number(uses[0].score)) if uses else (None, None)
            node["value"], node["point"] = y, None if x is None or y is None else [x, y]
        elif kind == "named_decider":
            uses_of = static_graph.diagram.copies.uses_of(path)
            node["is_lit"] = any(step.path in uses_of for step in self._trace.asked(self._compiled))
        elif kind == "action":
            action = static_graph.actions[path]
            node["is_available"] = (self._number(action.available) or 0.0) >= 0.5
            node["best"] = self._best_option(action)
            node["bars"] = [self._number(each.score) or 0.0 for each in action.considerations]
        elif kind == "rule_set":
            degrees = [self._degree(rule) or 0.0 for rule in static_graph.diagram.rules.get(path, ())]
            node["bars"] = sorted(degrees, reverse=True)[:_MOST_BARS]
            node["value"] = float(sum(degree > 0 for degree in degrees))
        elif kind == "curve":
            node["point"] = point = self._curve_point(path)
            node["value"] = point[1] if point else None
        elif kind == "group":
            node["value"] = float(len(self._what_if.request["targets"][node["name"]]))
        elif kind == "table":
            node["value"] = float(len(static_graph.blueprint.definition.tables[node["name"]].rows))
        elif kind in ("decision", "layer"):
            node["value"] = self._replies[node["name"] if kind == "layer" else ""]["action"]
        elif kind == "event":
            node["value"] = float(
                sum(normalised(event["type"]) == node["name"] for event in self.request.get("events", ()))
            )
        elif site:
            node["point"] = [value] if isinstance(value, float) else None
            sets = static_graph.diagram.sets.get(path, ())
            node["sets"] = [{"name": self._compiled.sites[each].name, "degree": self._degree(each)} for each in sets]
        return node

    def _curve_point(self, path: Path) -> list[float] | None:
        """Where the winning path reads the curve, or else its first user does."""
        diagram = self._diagram
        uses = diagram.curve_arguments(path)
        for _, argument in sorted(uses, key=lambda use: diagram.holder(use[0]) not in self._lit):
            if (x := self._number(argument)) is not None:
                return [x, plots.curve_value(self._compiled.curves[str(path[1])], x)]
        return None

    def _detail(self, path: Path, id_: str) -> Detail:
        diagram, document = self._static_graph.diagram, self._static_graph.document
        keyed = diagram.plot_of(path, plots.FINE)
        ends = (keyed.plot["x_range"][0], keyed.plot["x_range"][1]) if keyed else None
        shapes = []
        for name, shape in self._compiled.shapes.get(path, {}).items():
            if isinstance(diagram.definition_of(path).sets, list) and isinstance(shape, Straight) and ends:
                shapes.append(SetShape(name=name, written=plots.written_form(shape, ends)))
            else:
                shapes.append(SetShape(name=name, written=value_at(document, (*path, "sets", name))))
        area = self._area(path, ends) if path[0] == "fuzzy" and ends else None
        lookup = str(path[1]) if path[0] == "lookups" else ""
        return Detail(
            id=id_,
            plot=keyed.plot if keyed else None,
            shapes=shapes,
            area=area,
            keys=[list(values) for values in self._compiled.lookup_keys.get(lookup, ())],
            cells_read=list(self._cells_read(lookup)),
        )

    def _cells_read(self, lookup: str) -> Iterator[list[str]]:
        for call in self._compiled.lookup_calls:
            if call.lookup == lookup and call.caller[0] not in ("events", "scenarios"):
                codes = [code for key in call.keys if (code := self._number(key)) is not None]
                if len(codes) == len(call.keys):
                    yield [self._compiled.enum_names[int(code)] for code in codes]

    def _area(self, output: Path, ends: tuple[float, float]) -> Series:
        shapes = self._compiled.shapes[output]
        fired = [(shape, degree) for _, name, degree in self._fired(output) if (shape := shapes.get(name))]
        return plots.clipped_area(fired, self._static_graph.diagram.definition_of(output[:2]), ends)

    def _decision(self) -> DecisionSummary:
        compiled, first = self._compiled, next(iter(self._replies.values()))
        priorities = {each.name: each.priority for each in compiled.actions}
        options: list[Any] = explained_options(compiled, self._trace)
        options.sort(
            key=lambda each: (
                each["reason"] not in (CHOSEN, HELD),
                not each["available"],
                -priorities[each["action"]] if each["available"] and each["score"] > 0 else float("inf"),
                -each["score"],
            )
        )
        remarks = [
            f"{each['output']}{'' if each['target'] is None else ' for ' + str(each['target'])}: {each['reason']}."
            for each in defaults_taken(compiled, self._trace)
        ]
        remarks[:0] = [remark for remark in self._what_if.remarks if remark.endswith(KEEPS_FIRST)]
        remarks += self._warnings + give_up_warnings(compiled, self._head)
        return DecisionSummary(
            choices=choices_of({"layers": self._replies}),
            deciders={pointer(step.path): self._decider(step) for step in self._trace.asked(compiled)},
            action=first["action"],
            target=first["target"],
            score=first["score"],
            outputs=first["outputs"],
            values={} if compiled.actions else explained_values(compiled, self._trace),
            options=options[:_MOST_OPTIONS],
            remarks=remarks,
        )

    def _decider(self, step: DeciderStep) -> DeciderReading:
        explained = explained_step(self._compiled, self._trace, step)
        taken = (
            (pointer(path) for path, result in step.machine.taken.items() if self._trace.holds(result))
            if step.machine
            else iter(())
        )
        return DeciderReading(
            action=explained["action"],
            state=explained.get("state"),
            transition=next(taken, None),
            goals=explained.get("goals", []),
        )
