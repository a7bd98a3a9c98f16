"""The ways to make one change to a written collection, from the least intrusive on.

None is trusted: the editor reads each result back, and takes the first that has the right meaning.
"""

import re
from collections.abc import Iterator
from typing import Any, TypeAlias

from impel.syntax.patching import rendering
from impel.syntax.patching.layout import GAP, Entry, Written
from impel.syntax.patching.lines import Lines, Splice, spliced
from impel.syntax.yaml.nodes import Scalar
from impel.syntax.yaml.source import Source, Span

Ways: TypeAlias = Iterator[list[Splice]]

_COMMA = re.compile(GAP.pattern + ",")


class Splicer:
    def __init__(self, text: str, root: Written) -> None:
        self._text = text
        self._lines = Lines(text)
        self._root = root
        below = [entry.value.entries[0] for entry in root.entries if entry.value.is_block and entry.value.entries]
        self._indent = next((self._lines.column(entry.start) for entry in below if entry.key), 2)

    def setting_plainly(self, parent: Written, step: str | int, value: Any) -> Splice | None:
        """A number for a number, or a small mapping or a number between braces on one line."""
        entry, numbers = parent.entry(step), (int, float)
        if entry and type(value) in numbers and type(entry.value.meaning) in numbers:
            return Splice(entry.value.body, entry.end, rendering.scalar_text(value, True))
        last = entry or (parent.entries[-1] if parent.entries else None)
        is_braced = (
            self._text.startswith("{", parent.body) and parent.is_flow and parent.end <= self._lines.end(parent.body)
        )
        if not (is_braced and last and last.head and last.value.body < last.end and type(value) in (*numbers, dict)):
            return None
        column = self._lines.column(parent.end)
        if (
            rendering.wants_lines(step, value, column)
            or column + len(rendering.flow_entry(step, value)) > rendering.WIDTH
        ):
            return None
        if entry is None:
            return Splice(last.end, last.end, f", {rendering.flow_entry(step, value)}")
        return (
            Splice(entry.value.body, entry.end, rendering.inline_text(value, True))
            if entry.value.kind == "scalar"
            else None
        )

    def replacing(self, parent: Written, entry: Entry, value: Any) -> Ways:
        old, lines = entry.value, self._lines
        column, step = lines.column(entry.start), 0 if entry.name is None else entry.name
        if isinstance(value, str) and isinstance(old.meaning, str) and lines.end(old.body) < old.end:
            yield self._retyping(old, value)
        is_collection = isinstance(value, dict | list)
        # A block that holds comments stays a block, so that they stay inside it.
        has_comments = old.is_block and "#" in self._text[lines.end(entry.start) : lines.end(old.end)]
        is_block = not parent.is_flow and (
            rendering.wants_lines(step, value, column) or bool(has_comments and is_collection and value)
        )
        text = (
            rendering.inline_text(value, parent.is_flow)
            if is_collection
            else rendering.scalar_text(value, parent.is_flow, old.style)
        )
        if not (is_block or old.is_block):
            gap = "" if old.body < old.end else " " if entry.head or old.anchor else ": "
            remark = self._text[old.body : lines.end(old.body)].partition(" #")[1:] if old.style in ("|", ">") else ()
            yield [Splice(old.body, old.end, gap + text + "".join(remark))]
            return
        if entry.key is None and not old.anchor:
            written = lines.newline(entry.start).join(rendering.entry_lines(0, value, column, self._indent))
            yield [Splice(entry.start, old.end, written.lstrip(" "))]
        elif entry.head is not None:
            head = old.start + 1 + len(old.anchor) if old.anchor else entry.head
            # A comment beside the key stays there.
            gone = Splice(lines.end(head), lines.end(old.end)) if old.is_block else Splice(head, old.end)
            if is_block:
                yield [gone, lines.adding(old.end, rendering.block_lines(value, column + self._indent, self._indent))]
            else:
                yield [Splice(head, head, " " + text), gone]

    def _retyping(self, old: Written, new: str) -> list[Splice]:
        """Only the characters that differ, so that a long text keeps its line breaks."""
        same = _common_length(old.meaning, new)
        tail = _common_length(old.meaning[same:][::-1], new[same:][::-1])
        scalar = Scalar(Span(Source("", self._text), old.body, old.end), old.meaning, old.meaning)
        # From the last letter that stays, since only letters have sure places.
        start = len(old.meaning[:same].rstrip())
        end = len(old.meaning) - len(old.meaning[len(old.meaning) - tail :].lstrip())
        first = scalar.part(0, start).end if start else scalar.part(0, 1).start
        last = scalar.part(end, end + 1).start if end < len(old.meaning) else old.end - (old.style in ("'", '"'))
        typed = new[start : len(new) - (len(old.meaning) - end)]
        return [Splice(first, max(first, last), typed.rstrip("\n") if end == len(old.meaning) else typed)]

    def inserting(self, parent: Written, position: int, step: str | int, value: Any) -> Ways:
        if parent.is_flow:
            yield from self._inserting_in_flow(parent, position, rendering.flow_entry(step, value))
            return
        lines, entries = self._lines, parent.entries
        column = lines.column(entries[0].start) if entries else 0
        added = rendering.entry_lines(step, value, column, self._indent)
        newline = lines.newline(parent.start)
        if not entries:
            opening = newline if lines.column(parent.start) else ""
            yield [Splice(parent.start, parent.start, opening + "".join(line + newline for line in added))]
            return
        if position:
            is_spaced = parent is self._root and len(added) > 1 and (len(entries) < 3 or self._has_spaced(entries))
            yield [lines.adding(entries[position - 1].end, [""] * is_spaced + added)]
        start = entries[min(position, len(entries) - 1)].start
        start = lines.with_comments_above(start) if parent is not self._root else start
        yield [Splice(start, start, newline.join([*added, " " * column]).lstrip(" "))]

    def _has_spaced(self, entries: list[Entry]) -> bool:
        return any(self._lines.is_blank(self._lines.following(entry.end)) for entry in entries[:-1])

    def _inserting_in_flow(self, parent: Written, position: int, text: str) -> Ways:
        lines, entries = self._lines, parent.entries
        if not entries:
            yield [Splice(parent.body + 1, parent.body + 1, text)]
            return
        neighbour = entries[min(position, len(entries) - 1)]
        margin = " " * lines.column(neighbour.start)
        has_own_line = lines.is_first_on_line(neighbour.start)
        if position < len(entries):
            gap = lines.newline(neighbour.start) + margin if has_own_line else " "
            yield [Splice(neighbour.start, neighbour.start, f"{text},{gap}")]
            return
        if has_own_line and lines.end(neighbour.end) < parent.end:
            if _COMMA.match(self._text, neighbour.end):
                yield [lines.adding(neighbour.end, [f"{margin}{text},"])]
            else:
                yield [Splice(neighbour.end, neighbour.end, ","), lines.adding(neighbour.end, [margin + text])]
        yield [Splice(neighbour.end, neighbour.end, f", {text}")]

    def unfolding(self, holder: Entry, step: str | int, value: Any) -> Ways:
        """Gives each entry of a one-line mapping a line, where a new one would make it hard to read."""
        old, lines = holder.value, self._lines
        column = lines.column(holder.start) + self._indent
        is_crowded = lines.column(old.end) + len(rendering.flow_entry(step, value)) > rendering.WIDTH
        if holder.key and (is_crowded or rendering.wants_lines(step, value, column)):
            yield from self._spreading(holder, rendering.entry_lines(step, value, column, self._indent))

    def _spreading(self, holder: Entry, added: list[str]) -> Ways:
        old, lines = holder.value, self._lines
        if old.is_flow and old.kind == "mapping" and old.end <= lines.end(holder.start) and holder.head:
            column = lines.column(holder.start) + (self._indent if holder.key else 2)
            kept = [" " * column + self._text[entry.start : entry.end] for entry in old.entries]
            if holder.key or old.anchor:
                yield [Splice(len(self._text[: old.body].rstrip()), old.end), lines.adding(old.end, kept + added)]
            else:
                yield [Splice(holder.head, old.end, " " + kept[0].lstrip()), lines.adding(old.end, kept[1:] + added)]

    def removing(self, parent: Written, entry: Entry) -> Ways:
        lines, entries = self._lines, parent.entries
        position = entries.index(entry)
        following = entries[position + 1] if position + 1 < len(entries) else None
        if parent.is_flow:
            comma = _COMMA.match(self._text, entry.end)
            end = comma.end() if comma else entry.end
            if lines.is_first_on_line(entry.start) and GAP.fullmatch(self._text, end, lines.end(end)):
                before = _COMMA.match(self._text, entries[position - 1].end) if position and not comma else None
                yield [lines.removing(entry.start, end), *([Splice(before.end() - 1, before.end())] if before else [])]
            first, last = (entry.start, following.start) if following else (entries[position - 1].end, entry.end)
            if (following or position) and "#" not in self._text[first : entry.start] + self._text[entry.end : last]:
                yield [Splice(first, last)]
            yield [Splice(entry.start, end)]
        elif lines.is_first_on_line(entry.start):
            is_spaced = parent is self._root and position and lines.is_blank(above := lines.preceding(entry.start))
            if is_spaced and lines.is_blank(lines.following(entry.end)):
                yield [lines.removing(above, entry.end)]
            yield [lines.removing(entry.start, entry.end)]
        elif following and not self._text[lines.end(entry.end) : following.start].strip():
            yield [Splice(entry.start, following.start)]
        else:
            yield [Splice(len(self._text[: entry.start].rstrip()), lines.end(entry.end))]

    def rekeying(self, parent: Written, key: Written, name: str) -> Ways:
        yield [Splice(key.body, key.end, rendering.scalar_text(name, parent.is_flow, key.style))]

    def reordering(self, parent: Written, entry: Entry, position: int) -> Ways:
        order = list(range(len(parent.entries)))
        order.insert(position, order.pop(parent.entries.index(entry)))
        return self.arranging(parent, order)

    def arranging(self, parent: Written, order: list[int]) -> Ways:
        """`order` has the entries' present positions."""
        lines = self._lines
        slots = [
            (each.start, each.end) if parent.is_flow else (lines.with_comments_above(each.start), lines.end(each.end))
            for each in parent.entries
        ]
        swaps = self._anchors_first([parent.entries[index] for index in order])

        def text_of(start: int, end: int) -> str:
            inside = [
                Splice(swap.start - start, swap.end - start, swap.text) for swap in swaps if start <= swap.start < end
            ]
            return spliced(self._text[start:end], inside)

        yield [Splice(*slot, text_of(*slots[index])) for slot, index in zip(slots, order, strict=True)]

    def _anchors_first(self, entries: list[Entry]) -> list[Splice]:
        """Where an alias would come before its anchor, the two change places."""
        nodes = [node for entry in entries for node in entry.value.walk()]
        ahead, swaps = set(nodes), []
        for node in nodes:
            ahead.discard(node)
            if (original := node.original) in ahead and original and original.end <= self._lines.end(original.start):
                ahead.discard(original)
                swaps.append(Splice(node.start, node.end, self._text[original.start : original.end]))
                swaps.append(Splice(original.start, original.end, self._text[node.start : node.end]))
        return swaps

    def handing_over(self, holders: list[tuple[Written, Entry]]) -> Ways:
        """Puts an anchor's own text in place of the alias that `holders` lead to."""
        lines, (parent, entry) = self._lines, holders[-1]
        alias, old = entry.value, entry.value.original
        assert old
        text = self._text[old.start : old.end]
        if old.is_block and parent.is_flow and len(holders) > 1 and holders[-2][0].is_block:
            # The alias first needs a line of its own.
            yield from self._spreading(holders[-2][1], [])
        ways = [[Splice(alias.start, alias.end, text)]] if old.end <= lines.end(old.start) else []
        if old.is_block and parent.is_block:
            margin, first = " " * (lines.column(entry.start) + self._indent), lines.column(old.body)
            block = re.split(r"\r\n|\r|\n", " " * first + self._text[old.body : lines.end(old.end)])
            moved = [margin + re.sub(f"^ {{0,{first}}}", "", line) if line else "" for line in block]
            ways.append([Splice(alias.start, alias.end, f"&{old.anchor}"), lines.adding(alias.end, moved)])
        ways.append([Splice(alias.start, alias.end, f"&{old.anchor} {rendering.inline_text(old.meaning, True)}")])
        # Other parsers refuse an anchor that is written twice, so the old mark goes if it can.
        mark = Splice(old.start, old.start + 1 + len(old.anchor or ""))
        for splices in ways:
            yield from ([mark, *splices], splices)

    def emptying(self, holder: Entry) -> Ways:
        """Removes a block's only entry, and leaves the comments around it."""
        old, (entry,) = holder.value, holder.value.entries
        if holder.head and self._lines.is_first_on_line(entry.start):
            head = old.start + 1 + len(old.anchor) if old.anchor else holder.head
            yield [Splice(head, head, " {}" if entry.key else " []"), self._lines.removing(entry.start, entry.end)]

    def rewriting(self, node: Written, value: Any) -> Ways:
        """The last resort, for styles that few people write. It would lose comments and a block's lines."""
        is_reshaped = node is self._root and not isinstance(value, type(node.meaning))
        is_inline = node.is_flow or node.end <= self._lines.end(node.body)
        if (is_inline or is_reshaped) and not re.search(r"(^|[\s,\[{])[#&]", self._text[node.body : node.end]):
            yield [Splice(node.body, node.end, rendering.inline_text(value, True))]


def _common_length(a: str, b: str) -> int:
    return next(
        (index for index, pair in enumerate(zip(a, b, strict=False)) if pair[0] != pair[1]), min(len(a), len(b))
    )
