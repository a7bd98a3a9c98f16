"""Sweeps a what-if over one or two inputs."""

import math
from typing import Any, NamedTuple

import numpy as np

from impel.compiler.compiled import ACTION, Input, Kind, Site
from impel.content.folder import ContentFolder
from impel.editor.drafts.folder import DraftFolder
from impel.editor.preview.diagram import DECISION
from impel.editor.preview.graph_view import GraphEvaluation, StaticGraph
from impel.editor.preview.loaded_drafts import RecentDrafts
from impel.editor.preview.what_if import batch_of, situate
from impel.editor.schemas.previews import MapAxis, MapReply, MapRequest, Sweep
from impel.errors import refusal
from impel.ir.assembler import assemble
from impel.ir.program import AGENT, FIRST_GROUP, Result
from impel.runtime.requests.plain_lists import Array
from impel.syntax.yaml.nodes import Path

# Each member is run once for every cell.
_MOST_ROWS = 1_000_000


class _Axis(NamedTuple):
    variable: Input
    domain: int
    values: list[Any]
    # As the engine reads them.
    numbers: Array


def decision_map(drafts: RecentDrafts, base: ContentFolder, request: MapRequest) -> MapReply:
    static_graph = drafts.load(DraftFolder.of(base, request), request.name, request.through).loaded()
    return _Sweeping(static_graph, request).reply()


def _steps(low: float, high: float, count: int) -> list[float]:
    """Nearly even, in the few digits that suit a what-if, since a click sets the very number that was decided."""
    even: list[float] = np.linspace(low, high, count).tolist()
    # Rounding then moves none by more than a quarter of a cell.
    grain = (high - low) / (count - 1) / 2
    digits = -math.floor(math.log10(grain)) if grain else 0
    inner = (min(max(round(each, digits), low), high) + 0.0 for each in even[1:-1])
    return [even[0], *inner, even[-1]]


class _Sweeping:
    def __init__(self, static_graph: StaticGraph, request: MapRequest) -> None:
        self._static_graph = static_graph
        self._compiled = static_graph.blueprint.compiled
        self._asked = request
        now = GraphEvaluation(static_graph, request)
        self._request, self._members, self._state = now.request, now.members, now.state

    def reply(self) -> MapReply:
        asked, compiled = self._asked, self._compiled
        x, y = self._axis("x", asked.x), asked.y and self._axis("y", asked.y)
        if y and y.variable is x.variable:
            raise refusal("y", "The two axes need different inputs.")
        width, height = len(x.values), len(y.values) if y else 1
        batch = batch_of(self._static_graph.blueprint, self._request, width * height)
        for axis, numbers in [(x, np.tile(x.numbers, height)), *([(y, np.repeat(y.numbers, width))] if y else [])]:
            batch.columns[axis.variable.column][self._rows(axis.domain)] = numbers
        tick = situate(self._static_graph.blueprint, batch, self._request, self._state)

        def columns(*results: Result) -> list[Array]:
            whole = tick.run(assemble(compiled.program, results))
            return [
                column[self._rows(result.domain)].astype(float) for column, result in zip(whole, results, strict=True)
            ]

        path = DECISION if asked.subject == "/decide" else self._path("subject", asked.subject)
        categories: list[str] = []
        if layer := next((each for each in compiled.layers if path in (DECISION, ("layers", each.name))), None):
            (cells,) = columns(self._static_graph.head[layer.first + ACTION])
            categories = [action.name for action in compiled.actions]
            cells[cells < 0] = np.nan
        elif action := self._static_graph.actions.get(path):
            cells, gate = columns(action.score, action.available)
            cells[gate < 0.5] = np.nan
        else:
            site = self._site("subject", path)
            (cells,), categories = columns(*site.results), list(site.choices)
            if categories:
                positions = [categories.index(name) if name in categories else 0 for name in compiled.enum_names]
                cells = np.array(positions, float)[cells.astype(np.intp)]
        return MapReply(
            x=MapAxis(values=x.values),
            y=MapAxis(values=y.values) if y else None,
            cells=np.where(np.isnan(cells), None, cells).tolist(),  # type: ignore[call-overload]
            categories=categories,
        )

    def _path(self, field: str, node: str) -> Path:
        for path, each in self._static_graph.diagram.nodes.items():
            if each["id"] == node:
                return path
        raise refusal(field, "The brain has no such node.")

    def _site(self, field: str, path: Path) -> Site:
        site = self._compiled.sites.get(path)
        if site is None or site.kind is Kind.VECTOR:
            raise refusal(field, "A map shows a number, a truth or an enum, and this is none.")
        return site

    def _rows(self, domain: int) -> slice:
        """Each cell's row: for a group, that of the shown member."""
        if domain == AGENT:
            return slice(None)
        group = self._compiled.groups[domain - FIRST_GROUP].name
        if group not in self._members:
            raise refusal("request", f"The what-if has no {group}. Add one to see this map.")
        return slice(self._members[group], None, len(self._request["targets"][group]))

    def _axis(self, field: str, sweep: Sweep) -> _Axis:
        site = self._site(field, self._path(field, sweep.node))
        if site.role != "input":
            raise refusal(field, "An axis is an input, or a variable of a group.")
        compiled = self._compiled
        variables = compiled.inputs if site.domain == AGENT else compiled.groups[site.domain - FIRST_GROUP].inputs
        variable = next(each for each in variables if each.name == site.path[-1])
        if variable.kind is Kind.NUMBER:
            if not (ends := sweep.range or variable.range) or not np.isfinite(ends[1] - ends[0]):
                raise refusal(field, f"{site.name} needs a range to be swept over.")
            members = max([1, *map(len, self._request["targets"].values())])
            numbers = _steps(min(ends), max(ends), min(self._asked.size, math.isqrt(_MOST_ROWS // members)))
            return _Axis(variable, site.domain, numbers, np.array(numbers))
        codes = [compiled.enum_names.index(name) for name in variable.choices] or [0, 1]
        return _Axis(variable, site.domain, list(variable.choices or (False, True)), np.array(codes, float))
