"""The encodings that a designer can choose from, each with what it makes of the file."""

import re

from impel.content.texts import etag_of, sheet_source, source_of
from impel.decoding import decode, find_undecoded, shown
from impel.editor.schemas.files import SourceText
from impel.editor.schemas.tables import SheetText
from impel.server.schemas import FileChoice, PreviewLine
from impel.syntax.patching.text_editor import BOM
from impel.syntax.yaml.source import Source

_CODE_PAGES = {
    "windows-1252": "Western European",
    "windows-1250": "Central European",
    "windows-1251": "Cyrillic",
    "shift_jis": "Japanese",
    "gb18030": "Simplified Chinese",
    "big5": "Traditional Chinese",
    "euc-kr": "Korean",
    "windows-1253": "Greek",
    "windows-1254": "Turkish",
    "windows-1255": "Hebrew",
    "windows-1256": "Arabic",
    "windows-1257": "Baltic",
    "windows-1258": "Vietnamese",
    "windows-874": "Thai",
    "euc-jp": "Japanese, from Unix",
    "koi8-r": "Cyrillic, from Unix",
    "macintosh": "Western European, from an old Mac",
}
_WITHOUT_MARK = {"utf-16le": "Unicode, from Windows", "utf-16be": "Unicode, big-endian"}
_BEFORE, _WIDTH = 20, 70


def text_of(data: bytes, encoding: str | None = None) -> SourceText:
    index = find_undecoded(text := decode(data))
    keeping = "UTF-8 with stray bytes, which I will retype"
    choices = [] if index is None else encoding_choices(data, Source("", text).position(index)[0], keeping)
    return SourceText(source=source_of(data, encoding), etag=etag_of(data), encodings=choices)


def sheet_text_of(data: bytes | None, encoding: str | None = None) -> SheetText:
    """Read in another encoding, it gains a byte-order mark, without which Excel would not read it as UTF-8."""
    if data is None:
        return SheetText(source="", etag=None, encodings=[])
    index = find_undecoded(text := decode(data))
    choices = [] if index is None else encoding_choices(data, Source("", text).position(index)[0])
    source = BOM + source_of(data, encoding).lstrip(BOM) if encoding else sheet_source(data)
    return SheetText(source=source, etag=etag_of(data), encodings=choices)


def encoding_choices(data: bytes, line: int, keeping: str | None = None) -> list[FileChoice]:
    """Those that can read `line`. `keeping` labels a first choice, for a file that is UTF-8 but for stray bytes."""
    text = decode(data)
    lines = Source("", text).lines
    others = [number for number, each in enumerate(lines, 1) if not each.isascii() and number != line]
    # A line that reads well as UTF-8 shows what another encoding would garble.
    sound = [number for number in others if find_undecoded(lines[number - 1]) is None]
    numbers = sorted([line, *(sound or others)[:1]])
    choices = [FileChoice(value="utf-8", label=keeping, lines=_preview(lines, numbers))] if keeping else []
    for encoding, label in (_WITHOUT_MARK if "\0" in text else _CODE_PAGES).items():
        read = Source("", decode(data, encoding)).lines
        if all(each <= len(read) and find_undecoded(read[each - 1]) is None for each in [line, *sound[:1]]):
            choices.append(FileChoice(value=encoding, label=f"{label} ({encoding})", lines=_preview(read, numbers)))
    return choices


def _preview(lines: list[str], numbers: list[int]) -> list[PreviewLine]:
    return [PreviewLine(number=each, text=_excerpt(lines[each - 1].strip())) for each in numbers if each <= len(lines)]


def _excerpt(line: str) -> str:
    foreign = re.search("[\ud800-\udfff]", line) or re.search(r"[^\0-\x7f]", line)
    start = max(0, foreign.start() - _BEFORE) if foreign else 0
    return "…" * bool(start) + shown(line[start : start + _WIDTH])
