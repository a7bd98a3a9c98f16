"""Edits a YAML text by paths into what it means.

A change through an alias or a merge is written as an override there. A change at an anchor is made in
place, and `also_changed` lists the other places that it reached. No change loses a comment: one whose line goes
gets a line of its own there, and `displaced_comments` lists it.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import chain, islice
from typing import Any

from impel.limits import Limits
from impel.syntax.patching import rendering, values
from impel.syntax.patching.batches import Batch
from impel.syntax.patching.comments import comments_in, overwritten, restoring
from impel.syntax.patching.layout import MERGE, Entry, Written, bases_of, layout_of
from impel.syntax.patching.lines import Splice, spliced
from impel.syntax.patching.splicing import Splicer, Ways
from impel.syntax.patching.values import PatchError, differences, is_same, pointer, value_at
from impel.syntax.yaml.nodes import Path

BOM = "\ufeff"
# From so many on, changes are made together.
MANY_CHANGES = 8


class TextEditor:
    def __init__(self, source: str, limits: Limits, sections: Sequence[str] = ()) -> None:
        """A new key of the root takes its place among `sections`."""
        self._text = self._original = source.lstrip(BOM)
        self._bom = source[: len(source) - len(self._text)]
        self._limits = limits
        self._sections = sections
        self.also_changed: list[Path] = []
        self.displaced_comments: list[str] = []

    @property
    def source(self) -> str:
        return self._bom + self._text

    @property
    def meaning(self) -> Any:
        return self._root.meaning

    @property
    def _root(self) -> Written:
        return layout_of(self._text, self._limits)

    @property
    def _splicer(self) -> Splicer:
        return Splicer(self._text, self._root)

    def assign(self, path: Path, value: Any) -> None:
        """Replaces what is at `path`, touching only the parts that differ."""
        old = value_at(self.meaning, path)
        if is_same(old, value) or self._splice_unread(path, old, value):
            return
        if self._splice_together(path, old, value):
            old = value_at(self.meaning, path)
        if isinstance(old, dict) and isinstance(value, dict) and (old.keys() & value.keys() or not path):
            for key, part in value.items():
                (self.assign if key in old else self.insert)((*path, key), part)
            for key in [key for key in old if key not in value]:
                self.remove((*path, key))
        elif isinstance(old, list) and isinstance(value, list) and old and value:
            self._assign_items(path, old, value)
        else:
            self._replace(path, value)

    def _assign_items(self, path: Path, old: list[Any], new: list[Any]) -> None:
        shared = min(len(old), len(new))
        first = next((i for i in range(shared) if not is_same(old[i], new[i])), shared)
        tail = next((i for i in range(shared - first) if not is_same(old[-1 - i], new[-1 - i])), shared - first)
        for index in range(first, shared - tail):
            self.assign((*path, index), new[index])
        for index in range(shared - tail, len(new) - tail):
            self.insert((*path, index), new[index])
        for _ in range(len(old) - shared):
            self.remove((*path, shared - tail))

    def _splice_unread(self, path: Path, old: Any, new: Any) -> bool:
        """What a drag does, to numbers and between braces. It is sure to parse, so a large text is not read back."""
        splices = []
        for below in differences(old, new):
            place, value = (*path, *below), value_at(new, below)
            nodes = self._root.along(place)
            if not place or value is values.MISSING or any(node.anchor or node.original for node in nodes):
                return False
            parent = nodes[min(len(place), len(nodes)) - 1]
            splice = self._splicer.setting_plainly(parent, place[-1], value) if len(nodes) >= len(place) else None
            if splice is None:
                return False
            splices.append(splice)
        self._text = spliced(self._text, splices)
        return True

    def _splice_together(self, path: Path, old: Any, new: Any) -> bool:
        """Makes as many as it can of a mapping's many changes, and reads the text back only twice."""
        if not isinstance(old, dict) or len(list(islice(differences(old, new), MANY_CHANGES))) < MANY_CHANGES:
            return False
        # A new line hangs on the line before it, so none goes until all have come.
        for is_removing in (False, True):
            nodes, before = self._root.along(path), self.meaning
            if len(nodes) <= len(path) or any(node.anchor or node.original for node in nodes):
                break
            planned = {
                place: splices
                for place, splices in Batch(self._text, self._splicer).changes(nodes[-1], path, new)
                if (value_at(new, place[len(path) :]) is values.MISSING) == is_removing
                and not any("#" in self._text[splice.start : splice.end] for splice in splices)
            }
            text = spliced(self._text, [splice for splices in planned.values() for splice in splices])
            with suppress(PatchError):
                after = layout_of(text, self._limits).meaning
                if all(is_same(value_at(after, each), value_at(new, each[len(path) :])) for each in planned) and all(
                    any(each[:size] in planned for size in range(len(each) + 1)) for each in differences(before, after)
                ):
                    self._text = text
        return True

    def _replace(self, path: Path, value: Any) -> None:
        if not path:
            self._change(path, lambda _: value, iter(()))
            return
        if self._own(path[:-1]).entry(path[-1]) is None:
            self.insert(path, value)
            return
        old = self._root.along(path)[-1]
        # A merge can follow an anchor only to another mapping.
        self._hand_over_anchors(path, is_own_kept=isinstance(value, dict) or not isinstance(old.meaning, dict))
        parent, entry = self._entry(path)
        ways = self._splicer.replacing(parent, entry, value)
        self._change(path[:-1], lambda held: values.changed_at(held, path[-1:], lambda _: value), ways)

    def insert(self, path: Path, value: Any) -> None:
        """Adds a key that is not written yet, or an item before the one at that position."""
        above, step = path[:-1], path[-1]
        parent = self._own(above)
        if above and not parent.entries:
            self._replace(above, values.with_entry(parent.meaning, step, value))
            return
        position = step if isinstance(step, int) else self._position_for(step, parent) if not above else None
        ways = self._splicer.inserting(parent, len(parent.entries) if position is None else position, step, value)
        if above and (holder := self._entry(above))[0].is_block:
            ways = chain(self._splicer.unfolding(holder[1], step, value), ways)
        self._change(above, lambda held: values.with_entry(held, step, value), ways)

    def _position_for(self, section: str, root: Written) -> int | None:
        if section not in self._sections:
            return None
        earlier = self._sections[: self._sections.index(section)]
        return max((index for index, entry in enumerate(root.entries, 1) if entry.name in earlier), default=0)

    def remove(self, path: Path) -> None:
        above, step = path[:-1], path[-1]
        self._unmerge(path)
        self._hand_over_anchors(path, is_own_kept=False)
        parent, entry = self._entry(path)
        if above and parent.is_block and len(parent.entries) == 1:
            grandparent, holder = self._entry(above)
            splicer, empty = self._splicer, type(parent.meaning)()
            self._change(
                above, lambda _: empty, chain(splicer.emptying(holder), splicer.replacing(grandparent, holder, empty))
            )
        else:
            self._change(above, lambda held: values.without_entry(held, step), self._splicer.removing(parent, entry))

    def rekey(self, path: Path, name: str) -> None:
        self._unmerge(path)
        parent, entry = self._entry(path)
        assert entry.key
        ways = self._splicer.rekeying(parent, entry.key, name)
        self._change(path[:-1], lambda held: values.with_key(held, path[-1], name), ways)

    def reorder(self, path: Path, position: int) -> None:
        self._unmerge(path, is_whole=True)
        parent, entry = self._entry(path)
        try:
            ways = self._splicer.reordering(parent, entry, position)
            self._change(path[:-1], lambda held: values.reordered(held, path[-1], position), ways)
        except PatchError:
            if entry.key:
                raise PatchError(
                    "That would put an alias before the block that it repeats. Move it in the YAML."
                ) from None
            self.remove(path)
            self.insert((*path[:-1], position), entry.value.meaning)

    def arrange(self, path: Path, keys: list[str]) -> None:
        """Puts all of a mapping's keys in this order."""
        if keys != list(value_at(self.meaning, path)):
            self._unmerge((*path, keys[0]), is_whole=True)
            parent = self._own(path)
            positions = {entry.name: at for at, entry in enumerate(parent.entries)}
            ways = self._splicer.arranging(parent, [positions[key] for key in keys])
            self._change(path, lambda held: {key: held[key] for key in keys}, ways)

    def _entry(self, path: Path) -> tuple[Written, Entry]:
        parent = self._root.along(path[:-1])[-1]
        entry = parent.entry(path[-1])
        assert entry
        return parent, entry

    def _own(self, path: Path) -> Written:
        """The collection at `path`, once it has a text of its own."""
        while True:
            nodes = self._root.along(path)
            last, reached = nodes[-1], path[: len(nodes) - 1]
            if last.kind == "alias":
                is_mapping = isinstance(last.meaning, dict)
                alias = self._text[last.start : last.end]
                text = f"{{{MERGE}: {alias}}}" if is_mapping else rendering.inline_text(last.meaning, True)
                self._change((), lambda same: same, iter([[Splice(last.start, last.end, text)]]))
            elif reached != path:
                merged = path[: len(nodes)]
                self.insert(merged, value_at(self.meaning, merged))
            else:
                return last

    def _unmerge(self, path: Path, is_whole: bool = False) -> None:
        """Writes a merge out if it supplies the key, since YAML cannot take a merged key away."""
        above = path[:-1]
        parent = self._own(above)
        merge = next((entry for entry in parent.entries if entry.is_merge), None)
        if merge is None or not (is_whole or any(path[-1] in base for base in bases_of(merge))):
            return
        for key, value in parent.meaning.items():
            if self._own(above).entry(key) is None:
                self.insert((*above, key), value)
        self._move_anchors(lambda: list(self._merge_in(above).value.walk()))
        self._change(above, lambda same: same, self._splicer.removing(self._own(above), self._merge_in(above)))

    def _merge_in(self, path: Path) -> Entry:
        return next(entry for entry in self._own(path).entries if entry.is_merge)

    def _hand_over_anchors(self, path: Path, is_own_kept: bool) -> None:
        self._move_anchors(lambda: list(self._root.along(path)[-1].walk())[is_own_kept:])

    def _move_anchors(self, doomed_nodes: Callable[[], list[Written]]) -> None:
        """The first alias of an anchor that is about to go becomes the anchor."""
        while any(node.anchor for node in doomed_nodes()):
            doomed = set(doomed_nodes())
            successors = (each for each in self._root.aliases() if each[-1][1].value.original in doomed)
            holders = next((each for each in successors if each[-1][1].value not in doomed), None)
            if holders is None:
                return
            self._change((), lambda same: same, self._splicer.handing_over(holders))

    def _change(self, path: Path, change: Callable[[Any], Any], ways: Ways) -> None:
        """Takes the first way that leaves the collection at `path` meaning what `change` makes of it."""
        wanted = values.changed_at(self.meaning, path, change)
        for splices in chain(ways, self._splicer.rewriting(self._root.along(path)[-1], value_at(wanted, path))):
            text = spliced(self._text, splices)
            try:
                root = layout_of(text, self._limits)
            except PatchError:
                continue
            strays = list(differences(wanted, root.meaning))
            if all(_is_repeated(root, stray) for stray in strays):
                self._text = self._with_comments_kept(splices, text)
                self.also_changed += [stray for stray in strays if stray not in self.also_changed]
                return
        raise PatchError(f"The YAML at {pointer(path) or 'the top'} is written in a way that only typing can change.")

    def _with_comments_kept(self, splices: list[Splice], text: str) -> str:
        if not any("#" in self._text[splice.start : splice.end] for splice in splices):
            return text
        # Against the first text, since an anchor that is handed over takes a copy of its comments along.
        missing = self._count_comments(self._original) - self._count_comments(text)
        if not (lost := overwritten(comments_in(self._text, self._root), splices, missing)):
            return text
        meaning = layout_of(text, self._limits).meaning
        for restored in restoring(self._text, splices, lost):
            with suppress(PatchError):
                if is_same(layout_of(restored, self._limits).meaning, meaning):
                    self.displaced_comments += [comment.text for comment in lost]
                    return restored
        raise PatchError(f"That would lose the comment {lost[0].text}. Make the change in the YAML.")

    def _count_comments(self, text: str) -> Counter[str]:
        return Counter(comment.text for comment in comments_in(text, layout_of(text, self._limits)))


def _is_repeated(root: Written, path: Path) -> bool:
    """Whether an alias or a merge supplies what is at `path`."""
    nodes = root.along(path)
    is_merged = len(nodes) <= len(path) and any(entry.is_merge for entry in nodes[-1].entries)
    return is_merged or nodes[-1].kind == "alias"
