"""Puts the values of one what-if on a brain's diagram."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from itertools import islice
from typing import Any

from impel.compiler.compiled import DeciderStep, ScoredAction, ScoredConsideration, Site
from impel.compiler.membership.shapes import Straight
from impel.compiler.state_table import kind_of
from impel.compiler.variables import Kind
from impel.editor.preview import plots
from impel.editor.preview.breakdowns import breakdown
from impel.editor.preview.diagram import DECISION, OUTPUTS, Diagram
from impel.editor.preview.history import History, choices_of
from impel.editor.preview.options import Options
from impel.editor.preview.runs import WhatIfRunner
from impel.editor.preview.what_if import MAY_DIFFER, repaired, shown_members
from impel.editor.schemas.previews import (
    BestOption,
    Breakdown,
    BreakdownRequest,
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
from impel.engine.one_shot import EMPTY, Listing
from impel.ir.program import Result
from impel.runtime.brain import Blueprint, Brain
from impel.runtime.explaining.explanations import defaults_taken, explained_step, explained_values
from impel.runtime.replies import give_up_warnings, layer_reply
from impel.syntax.patching.values import pointer, value_at
from impel.syntax.yaml.nodes import Path
from impel.wording import listed, normalised

_MOST_BARS = 12
_MOST_REMARKS = 1000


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
        self.runner = WhatIfRunner(blueprint, earlier)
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
        self._trace, self._warnings = trace, _ = static_graph.runner.run(request, self.state)
        self.combinations = trace.members
        self._head = [trace.number(result) for result in static_graph.head]
        ids = trace.members.ids[: len(compiled.groups)]
        self._replies = {layer.name: layer_reply(compiled, layer, self._head, ids) for layer in compiled.layers}
        self.request = request
        chosen: dict[int, int] = {}
        for option in filter(None, (trace.chosen(compiled, layer) for layer in reversed(compiled.layers))):
            chosen |= trace.members.positions(option.action.domain, option.member)
        asked = {group: members[name] for group, name in enumerate(compiled.group_names) if name in members}
        self.shown = shown_members(trace.members, asked, chosen)
        self._rows = {domain: trace.members.row(domain, self.shown) for domain in compiled.program.domains}
        self._lit_edges = self._winning_path()
        self._lit = {end for edge in self._lit_edges for end in edge}

    def graph_view(self, selected: str | None, breakdowns: Mapping[str, BreakdownRequest]) -> GraphView:
        diagram, lit = self._static_graph.diagram, self._lit_edges
        chosen = next((path for path, node in diagram.nodes.items() if node["id"] == selected), None)
        subjects = {(diagram.path_of(each.subject) or ())[:2] for each in breakdowns.values()}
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
            members=self._by_name(self.shown),
            request_remarks=self._what_if.remarks + (self._history.remarks if self._history else []),
            is_random=self._compiled.state.is_random,
            has_past=self._static_graph.has_past,
            timeline=self._history.timeline() if self._history else None,
            decision=self._decision(),
            breakdowns={key: each for key, asked in breakdowns.items() if (each := self._breakdown(asked))},
            action_options={
                action.name: self._options.of_action(action, self._rows[action.domain])
                for path, action in self._static_graph.actions.items()
                if path in subjects
            },
        )

    @cached_property
    def _options(self) -> Options:
        return Options(self._compiled, self._trace)

    def _by_name(self, positions: Mapping[int, int]) -> dict[str, int]:
        return {self._compiled.group_names[group]: position for group, position in positions.items()}

    def _breakdown(self, asked: BreakdownRequest) -> Breakdown | None:
        path = self._diagram.path_of(asked.subject) or ()
        site, action = self._compiled.sites.get(path), self._static_graph.actions.get(path)
        return breakdown(self._compiled, self._trace, site, action, asked) if site else None

    def _number(self, result: Result) -> float | None:
        row = self._rows[result.domain]
        return None if row is None else self._trace.number(result, row)

    def _degree(self, site: Path) -> float | None:
        return self._number(self._compiled.sites[site].results[0])

    def _reading(self, site: Site) -> Reading:
        first = self._number(site.results[0])
        if first is None or site.kind in (Kind.NUMBER, Kind.TRUTH):
            return first
        value: Reading = self.combinations.value(site, [self._number(result) or 0.0 for result in site.results])
        return ("none" if value is None else str(value)) if site.kind is Kind.REFERENCE else value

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
        if (row := self._options.best_row(action)) is None:
            return None
        members = self._by_name(self.combinations.positions(action.domain, row))
        return BestOption(members=members, score=self._trace.number(action.score, row))

    def _node(self, path: Path, blank: GraphNode) -> GraphNode:
        static_graph, node = self._static_graph, blank.copy()
        kind, site = node["kind"], self._compiled.sites.get(path)
        node["is_lit"] = path in self._lit
        node["value"] = value = self._reading(site) if site else None
        if kind == "consideration":
            x = self._plotted(static_graph.diagram.considerations[path])
            node["point"] = [x, value] if isinstance(value, float) and x is not None else None
        elif kind == "named_consideration":
            node["point"] = point = self._named_point(path)
            node["value"] = point[1] if point else None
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

    def _plotted(self, consideration: ScoredConsideration) -> float | None:
        """A missing input scores 0 whatever the curve, so it has no place on that."""
        is_missing = consideration.present is not None and not self._number(consideration.present)
        return None if is_missing else self._number(consideration.plotted)

    def _named_point(self, path: Path) -> list[float] | None:
        """Where the winning path reads the named consideration, or else its first use that has a value does."""
        for use in sorted(self._diagram.plain_uses(path), key=lambda use: use.path not in self._lit):
            if (x := self._plotted(use)) is not None and (y := self._number(use.score)) is not None:
                return [x, y]
        return None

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
        remarks = [
            f"{each['output']}{'' if each['target'] is None else ' for ' + listed(ids)}: {each['reason']}."
            for each in islice(defaults_taken(compiled, self._trace), _MOST_REMARKS)
            for ids in [map(str, each.get("targets", {"": each["target"]}).values())]
        ]
        remarks[:0] = [remark for remark in self._what_if.remarks if remark.endswith(MAY_DIFFER)]
        remarks += self._warnings + give_up_warnings(compiled, self._head)
        return DecisionSummary(
            choices=choices_of({"layers": self._replies}),
            deciders={pointer(step.path): self._decider(step) for step in self._trace.asked(compiled)},
            action=first["action"],
            target=first["target"],
            score=first["score"],
            outputs=first["outputs"],
            values={} if compiled.actions else explained_values(compiled, self._trace),
            options=self._options.ranked(),
            option_count=sum(self.combinations.count(action.domain) for action in compiled.actions),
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
