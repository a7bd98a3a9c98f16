"""POST /v1/editor/search."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from impel.content.folder import ContentFolder
from impel.content.tables.files import sheet_name
from impel.decoding import decode, shown
from impel.editor.drafts.folder import DraftFolder
from impel.editor.drafts.labels import label_of
from impel.editor.drafts.table_mentions import own_sheets
from impel.editor.schemas.folders import FileHits, Hit, Role, SearchReply, SearchRequest
from impel.editor.search.names import Occurrence, folded, names_in
from impel.editor.search.sheets import names_in_sheet
from impel.errors import ContentError
from impel.runtime.requests.fields import path_text
from impel.syntax.yaml import nodes
from impel.wording import encodable

_MOST_HITS = 10_000
_BEFORE, _AFTER = 28, 90


class _Matches(NamedTuple):
    name: str
    file: Path
    is_world: bool
    is_named: bool
    # Each with its folded name.
    occurrences: list[tuple[str, Occurrence]]
    # For a CSV, which goes by the name of a brain that reads it: its name among drafts.
    sheet: str | None = None


def search(base: ContentFolder, request: SearchRequest) -> SearchReply:
    return _Search(DraftFolder.of_texts(base, request.drafts), folded(request.query.strip()), request.is_whole).reply()


class _Search:
    def __init__(self, folder: DraftFolder, query: str, is_whole: bool) -> None:
        self._folder = folder
        self._query = query
        self._is_whole = is_whole
        self._unread: list[str] = []
        self._texts: dict[str, str] = {}
        self._defined: dict[str, set[nodes.Path]] = {}

    def reply(self) -> SearchReply:
        found = [*self._matches(self._folder.files, False), *self._matches(self._folder.worlds, True)]
        found += self._in_sheets()
        for each in found:
            if not each.is_world:
                paths = (it.path for _, it in each.occurrences if it.role == "definition")
                self._defined.setdefault(each.name, set()).update(paths)
        files, room = [], _MOST_HITS
        for each in sorted(found, key=self._rank):
            if room > 0:
                hits = self._hits(each, room)
                room -= len(hits)
                name, label = encodable(each.name), self._folder.label(each.file)
                files.append(FileHits(name=name, file=label, is_world=each.is_world, sheet=each.sheet, hits=hits))
        count = sum(len(each.occurrences) + each.is_named for each in found)
        return SearchReply(files=files, file_count=len(found), hit_count=count, unread=self._unread)

    def _is_match(self, name: str) -> bool:
        return f".{self._query}." in f".{name}." if self._is_whole else bool(self._query) and self._query in name

    def _matches(self, named: dict[str, list[Path]], is_world: bool) -> Iterator[_Matches]:
        for name, files in named.items():
            for file in files:
                try:
                    text = shown(decode(self._folder.read(file)))
                except ContentError:
                    self._unread.append(self._folder.label(file))
                    continue
                # Most files do not hold the name, and need no parsing. An escape can spell any letter.
                may_hold = self._query.rpartition(".")[2] in folded(text) or "\\" in text
                if not is_world:
                    self._texts[name] = text
                names = names_in(text, is_world, self._folder.limits).occurrences if may_hold else {}
                found = self._among(names)
                if (is_named := self._is_match(folded(name))) or found:
                    yield _Matches(name, file, is_world, is_named, found)

    def _in_sheets(self) -> Iterator[_Matches]:
        """A CSV that several brains name is listed once."""
        seen = set()
        for brain in (name for name, text in self._texts.items() if "tables" in text):
            for table, file in own_sheets(self._folder, brain):
                if file not in seen:
                    seen.add(file)
                    try:
                        if found := self._among(names_in_sheet(self._folder, brain, table, file)):
                            yield _Matches(brain, file, False, False, found, sheet_name(self._folder.root, file))
                    except ContentError:
                        self._unread.append(self._folder.label(file))

    def _among(self, names: dict[str, list[Occurrence]]) -> list[tuple[str, Occurrence]]:
        return [(word, each) for word in filter(self._is_match, names) for each in names[word]]

    def _rank(self, matches: _Matches) -> tuple[bool, bool, bool]:
        """The name itself before those that hold it, and where it is defined before where it is used."""
        exact = [each for word, each in matches.occurrences if self._query in (word, word.rpartition(".")[2])]
        is_defined = any(self._role(matches, each) == "definition" for each in exact)
        return folded(matches.name) != self._query, not is_defined, not exact

    def _role(self, matches: _Matches, occurrence: Occurrence) -> Role:
        if occurrence.role == "definition" and not matches.is_world:
            ancestors = self._ancestors(matches.name)
            if any(occurrence.path in self._defined.get(each, ()) for each in ancestors):
                return "override"
        return occurrence.role

    def _ancestors(self, name: str) -> list[str]:
        """From the names that are already parsed, where the folder would parse each file again."""
        found = [name]
        for child in found:
            parents = names_in(self._texts.get(child, ""), False, self._folder.limits).parents
            found += [each for each in parents if each not in found]
        return found[1:]

    def _hits(self, matches: _Matches, most: int) -> list[Hit]:
        hits = []
        if matches.is_named:
            label = "the world" if matches.is_world else "the brain"
            excerpt = ["", encodable(matches.name), ""]
            hits.append(Hit(role="definition", path=[], label=label, line=1, column=1, excerpt=excerpt))
        for _, each in sorted(matches.occurrences, key=lambda pair: pair[1].span.start)[: most - len(hits)]:
            line, column = each.span.source.position(each.span.start)
            text, start = each.span.source.lines[line - 1], column - 1
            before, end = text[:start].lstrip(), start + len(each.span.text)
            excerpt = ["…" * (len(before) > _BEFORE) + before[-_BEFORE:], text[start:end], text[end:][:_AFTER]]
            hits.append(
                Hit(
                    role=self._role(matches, each),
                    path=list(each.path),
                    label=path_text(each.path) if matches.is_world else _label(each.path),
                    line=line,
                    column=column,
                    excerpt=list(map(shown, excerpt)),
                )
            )
        return hits


def _label(path: nodes.Path) -> str:
    return "the brains that it extends" if path[:1] == ("extends",) else label_of(path) if path else ""
