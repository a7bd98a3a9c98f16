"""Loads a draft as far as it goes, and remembers the last few: a slider asks for the same one again and again."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path as File
from typing import Any

from impel.compiler.brain import Compilation
from impel.content.loader import mistakes_of_abstract
from impel.editor.drafts.abstract import Completed, completed
from impel.editor.drafts.folder import DraftFolder
from impel.editor.drafts.table_views import table_views
from impel.editor.json_values import to_json
from impel.editor.preview.diagram import Diagram, text_range
from impel.editor.preview.graph_view import StaticGraph
from impel.editor.schemas.common import DraftProblem
from impel.editor.schemas.tables import TableView
from impel.engine.one_shot import Listing, listing_of
from impel.errors import ContentError, Problem
from impel.runtime.brain import Blueprint
from impel.syntax.yaml.nodes import Document, Mapping, Node, Path, Scalar, Sequence, child
from impel.syntax.yaml.source import Span
from impel.tools.analysis.idle_keys import idle_keys_in
from impel.wording import normalised

_REMEMBERED = 4
_MOST_PROBLEMS = 200


@dataclass(frozen=True)
class LoadedDraft:
    problems: list[Problem]
    placed_problems: list[DraftProblem]
    document: dict[str, Any] | None
    static_graph: StaticGraph | None = None
    tables: dict[str, TableView] = field(default_factory=dict)
    # For an abstract brain that is extended. The graph is then the descendant's, and the document is this one's.
    through: Completed | None = None

    def loaded(self) -> StaticGraph:
        if self.static_graph is None:
            raise ContentError(self.problems)
        return self.static_graph

    @cached_property
    def compilation(self) -> tuple[Compilation, Listing]:
        """Kept open for a drag, which changes one action after all the rest is compiled."""
        _, _, definition, document, limits, _ = self.loaded().blueprint
        compilation = Compilation(definition, document, limits)
        return compilation, listing_of(compilation.instructions)


class RecentDrafts:
    """The debugger's threads share one with no lock, since its list is replaced and never changed."""

    def __init__(self) -> None:
        self._recent: list[tuple[object, dict[File, bytes], LoadedDraft]] = []

    def load(self, folder: DraftFolder, name: str, through: str | None = None) -> LoadedDraft:
        through = folder.previewed_through(name, through)
        identity = (name, through, folder.limits, folder.files)
        for known, sources, draft in self._recent:
            with suppress(ContentError):
                if known == identity and all(folder.read(file) == data for file, data in sources.items()):
                    return draft
        folder.bytes_read = {}
        draft = _load_uncached(folder, normalised(name), through)
        # A file that could not be read may be readable next time, so only a success is kept.
        if draft.static_graph:
            self._recent = [(identity, dict(folder.bytes_read), draft), *self._recent[: _REMEMBERED - 1]]
        return draft


def _load_uncached(folder: DraftFolder, name: str, through: str | None) -> LoadedDraft:
    file = folder.label(folder.file(name))
    blueprint, problems = _blueprint_of(folder, name, through)
    try:
        document = blueprint.document if blueprint and not through else folder.merged(name)
    except (ContentError, RecursionError):
        return LoadedDraft(problems, _placed(problems, None, file), None)
    whole = None
    if through:
        try:
            theirs = blueprint.document if blueprint else folder.merged(through)
        except (ContentError, RecursionError):
            theirs = document
        document = (whole := completed(document, through, theirs)).document
    plain = to_json(document.root)
    if extends := child(folder.own_tree(name), "extends"):
        plain["extends"] = to_json(extends)
    static_graph = None
    if blueprint:
        diagram = Diagram(blueprint, file, {each: folder.own_tree(each) for each in folder.ancestors_of(name)})
        for path, node in diagram.nodes.items() if whole else ():
            # What the descendant overrides is still written, and edited, here.
            node["range"] = text_range(document, path, file)
        static_graph = StaticGraph(blueprint, to_json(blueprint.document.root) if whole else plain, diagram)
    return LoadedDraft(
        problems, _placed(problems, document, file), plain, static_graph, table_views(folder, name, document), whole
    )


def _blueprint_of(folder: DraftFolder, name: str, through: str | None) -> tuple[Blueprint | None, list[Problem]]:
    """With its warnings, or else the mistakes."""
    file, is_abstract = folder.file(name), folder.is_abstract(name)
    try:
        if is_abstract and (mistakes := mistakes_of_abstract(folder, file, folder.read(file), bool(through))):
            return None, mistakes
        blueprint = folder.previewed(name, through)
    except ContentError as error:
        if is_abstract and not through:
            hint = "There is no preview until a brain that extends this one supplies it."
            return None, [
                replace(each, message=f"{each.message} {hint}", severity="warning") for each in error.problems
            ]
        return None, error.problems
    if through:
        # The descendant's own scenarios, and those that it replaces, are not this brain's.
        document, ours = blueprint.document, {name, *folder.ancestors_of(name)}
        scenarios = {
            title: scenario
            for title, scenario in blueprint.definition.scenarios.items()
            if document.authors[document.key_span(("scenarios", title)).source.file] in ours
        }
        blueprint = blueprint._replace(definition=blueprint.definition.model_copy(update={"scenarios": scenarios}))
    return blueprint, idle_keys_in(blueprint.definition, blueprint.document)


def _placed(problems: list[Problem], document: Document | None, own: str) -> list[DraftProblem]:
    on_line: dict[tuple[str, int], list[tuple[Path, Span, Node | None]]] = defaultdict(list)
    for part in _parts(document.root, ()) if document and problems else ():
        span = part[1]
        for line in range(
            span.line, span.source.position(span.end if isinstance(part[2], Scalar) else span.start)[0] + 1
        ):
            on_line[span.source.file, line].append(part)
    return [_place(problem, on_line[problem.file, problem.line], own) for problem in problems[:_MOST_PROBLEMS]]


def _parts(node: Node, path: Path) -> Iterator[tuple[Path, Span, Node | None]]:
    yield path, node.span, node
    if isinstance(node, Mapping):
        for key, value in node.values.items():
            yield (*path, key), node.keys[key], None
            yield from _parts(value, (*path, key))
    elif isinstance(node, Sequence):
        for index, item in enumerate(node.items):
            yield from _parts(item, (*path, index))


def _place(problem: Problem, parts: list[tuple[Path, Span, Node | None]], own: str) -> DraftProblem:
    path: Path = ()
    within, narrowest = None, float("inf")
    for each, span, node in parts:
        start = span.source.index(problem.line, problem.column)
        if span.start <= start and start + problem.length <= span.end + 1 and span.end - span.start < narrowest:
            path, narrowest = each, span.end - span.start
            offset = span.text.find(node.text) if isinstance(node, Scalar) else -1
            first = start - span.start - offset
            within = [first, first + problem.length] if offset >= 0 and first >= 0 else None
    return DraftProblem(
        file=problem.file,
        line=problem.line,
        column=problem.column,
        length=problem.length,
        severity=problem.severity,
        message=problem.message,
        is_own=problem.file == own,
        path=list(path),
        within=within,
    )
