"""Splices for many changes at once, as of a paste. Reading the text back after each would take quadratic time."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from impel.syntax.patching import rendering
from impel.syntax.patching.layout import Entry, Written
from impel.syntax.patching.lines import Lines, Splice
from impel.syntax.patching.splicing import Splicer, Ways
from impel.syntax.patching.values import is_same
from impel.syntax.yaml.nodes import Path

_COMMENT_OR_ANCHOR = re.compile(r"(^|[\s,\[{])[#&*]|<<")


class Planned(NamedTuple):
    path: Path
    splices: list[Splice]


class Batch:
    """It passes over whatever needs care, such as an anchor or a comment. Like any splices, its own are read back."""

    def __init__(self, text: str, splicer: Splicer) -> None:
        self._text, self._lines, self._splicer = text, Lines(text), splicer

    def changes(self, node: Written, path: Path, new: Any) -> Iterator[Planned]:
        """Those that bring a written mapping nearer to `new`."""
        if node.kind != "mapping" or node.anchor or not isinstance(new, dict) or any(e.is_merge for e in node.entries):
            return
        keeps_one = any(entry.name in new for entry in node.entries)
        for entry in node.entries:
            below = (*path, str(entry.name))
            if entry.name not in new:
                if node.is_block and keeps_one and self._is_plain(entry):
                    yield from _first(below, self._splicer.removing(node, entry))
            elif is_same(entry.value.meaning, value := new[entry.name]):
                continue
            elif self._is_kept(node, entry, value):
                yield from self.changes(entry.value, below, value)
            elif self._is_plain(entry):
                yield from _first(below, self._splicer.replacing(node, entry, value))
        for key in (each for each in new if each not in node.meaning) if path and keeps_one else ():
            yield from _first((*path, key), self._splicer.inserting(node, len(node.entries), key, new[key]))

    def _is_kept(self, parent: Written, entry: Entry, new: Any) -> bool:
        """Whether a mapping is changed key by key. One in braces is written anew if it shrinks or outgrows them."""
        old = entry.value
        if not (isinstance(old.meaning, dict) and isinstance(new, dict) and old.meaning.keys() & new.keys()):
            return False
        if old.is_block or not self._is_plain(entry):
            return True
        grows_out = parent.is_block and rendering.wants_lines(str(entry.name), new, self._lines.column(entry.start))
        return old.meaning.keys() <= new.keys() and not (grows_out and len(new) > len(old.meaning))

    def _is_plain(self, entry: Entry) -> bool:
        end = entry.end if entry.value.kind == "scalar" or entry.value.is_flow else self._lines.end(entry.end)
        return not _COMMENT_OR_ANCHOR.search(self._text[entry.start : end])


def _first(path: Path, ways: Ways) -> Iterator[Planned]:
    if splices := next(ways, None):
        yield Planned(path, splices)
