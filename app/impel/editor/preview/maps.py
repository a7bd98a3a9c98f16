"""Sweeps a what-if over one or two inputs."""

import math
from typing import Any, NamedTuple

import numpy as np

from impel.compiler.compiled import ACTION, Site
from impel.compiler.variables import Input, Kind
from impel.content.folder import ContentFolder
from impel.editor.drafts.folder import DraftFolder
from impel.editor.preview.breakdowns import as_categories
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
# Combinations need no columns of their own, so a map can afford more of them, in several runs.
_MOST_COMBINED_ROWS = 40_000_000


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
        self._request, self._shown, self._state = now.request, now.shown, now.state
        self._members = now.combinations
        self._most_rows = max(1, *map(self._members.count, self._compiled.program.domains))

    def reply(self) -> MapReply:
        asked, compiled = self._asked, self._compiled
        x, y = self._axis("x", asked.x), asked.y and self._axis("y", asked.y)
        if y and y.variable is x.variable:
            raise refusal("y", "The two axes need different inputs.")
        width, height = len(x.values), len(y.values) if y else 1
        swept = [(x, np.tile(x.numbers, height)), *([(y, np.repeat(y.numbers, width))] if y else [])]
        path = DECISION if asked.subject == "/decide" else self._path("subject", asked.subject)
        categories: list[str] = []
        if layer := next((each for each in compiled.layers if path in (DECISION, ("layers", each.name))), None):
            (cells,) = self._columns(swept, self._static_graph.head[layer.first + ACTION])
            categories = [action.name for action in compiled.actions]
            cells[cells < 0] = np.nan
        elif action := self._static_graph.actions.get(path):
            cells, gate = self._columns(swept, action.score, action.available)
            cells[gate < 0.5] = np.nan
        else:
            site = self._site("subject", path)
            cells, categories = as_categories(compiled, self._members, site, *self._columns(swept, *site.results))
        return MapReply(
            x=MapAxis(values=x.values),
            y=MapAxis(values=y.values) if y else None,
            cells=np.where(np.isnan(cells), None, cells).tolist(),  # type: ignore[call-overload]
            categories=categories,
        )

    def _columns(self, swept: list[tuple[_Axis, Array]], *results: Result) -> list[Array]:
        """Each result, for each cell."""
        blueprint, count = self._static_graph.blueprint, len(swept[0][1])
        routine, step = assemble(self._compiled.program, results), max(1, _MOST_ROWS // self._most_rows)
        cells = [np.empty(count) for _ in results]
        for first in range(0, count, step):
            some = slice(first, min(first + step, count))
            batch = batch_of(blueprint, self._request, some.stop - first)
            for axis, numbers in swept:
                batch.columns[axis.variable.column][self._rows(axis.domain)] = numbers[some]
            columns = situate(blueprint, batch, self._request, self._state).run(routine)
            for each, column, result in zip(cells, columns, results, strict=True):
                each[some] = column[self._rows(result.domain)]
        return cells

    def _path(self, field: str, node: str) -> Path:
        for path, each in self._static_graph.diagram.nodes.items():
            if each["id"] == node:
                return path
        raise refusal(field, "The brain has no such node.")

    def _site(self, field: str, path: Path) -> Site:
        site = self._compiled.sites.get(path)
        if site is None or site.kind in (Kind.VECTOR, Kind.TAGS):
            raise refusal(field, "A map shows a number, a truth, an enum or a reference, and this is none.")
        return site

    def _rows(self, domain: int) -> slice:
        """Each cell's row: that of the shown members."""
        if (row := self._members.row(domain, self._shown)) is None:
            group = next(each for each in self._compiled.program.groups_of(domain) if each not in self._shown)
            name = self._compiled.group_names[group]
            raise refusal("request", f"The what-if has no {name}. Add one to see this map.")
        return slice(row, None, self._members.count(domain))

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
            budget = _MOST_COMBINED_ROWS if compiled.program.products else _MOST_ROWS
            count = min(self._asked.size, max(2, math.isqrt(budget // self._most_rows)))
            numbers = _steps(min(ends), max(ends), count)
            return _Axis(variable, site.domain, numbers, np.array(numbers))
        if variable.kind is Kind.REFERENCE:
            ids = list(map(str, self._members.ids[compiled.group_names.index(variable.of)]))[: self._asked.size]
            if not ids:
                raise refusal("request", f"The what-if has no {variable.of}. Add one to see this map.")
            return _Axis(variable, site.domain, ids, np.array([variable.numbers(each, {})[0] for each in ids]))
        codes = [compiled.enum_names.index(name) for name in variable.choices] or [0, 1]
        return _Axis(variable, site.domain, list(variable.choices or (False, True)), np.array(codes, float))
