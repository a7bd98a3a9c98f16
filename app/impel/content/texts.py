"""A file's bytes as the text that the editor holds, and back. The round trip changes nothing in a Unicode file."""

import codecs
import hashlib
import re

from impel.decoding import decode, shown
from impel.errors import ContentError
from impel.syntax.patching.text_editor import BOM
from impel.syntax.yaml.source import Source, Span

_UTF16 = {codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}
_REPLACEMENT = "\ufffd"
# JSON cannot carry the surrogates that stand for undecoded bytes, so a CSV's travel in a plane for private use.
_HIDING = {0xDC00 + byte: 0x10FE00 + byte for byte in range(0x80, 0x100)}
_SHOWING = {hidden: byte for byte, hidden in _HIDING.items()}
_STRAY = re.compile("[\U0010fe80-\U0010feff]")


def etag_of(data: bytes) -> str:
    return f'"{hashlib.sha256(data).hexdigest()}"'


def source_of(data: bytes, encoding: str | None = None) -> str:
    """With its byte-order mark, and U+FFFD for each byte that cannot be read."""
    return BOM * data.startswith((codecs.BOM_UTF8, *_UTF16)) + shown(decode(data, encoding))


def bytes_of(text: str, replaced: bytes | None) -> bytes:
    """In the encoding of the file that it replaces, if that is Unicode."""
    if encoding := _UTF16.get((replaced or b"")[:2]):
        return (text if text.startswith(BOM) else BOM + text).encode(encoding, "replace")
    return text.encode("utf-8", "replace")


def refuse_garbled(file: str, text: str, replaced: bytes | None) -> None:
    """Saving U+FFFD in place of a byte would lose the byte for good. One that the file holds already may stay."""
    if text.count(_REPLACEMENT) > decode(replaced or b"").count(_REPLACEMENT):
        source = Source(file, text.removeprefix(BOM))
        index = source.text.index(_REPLACEMENT)
        message = f"{_REPLACEMENT} stands for a byte that could not be read. Choose the file's encoding, or retype it."
        raise ContentError([Span(source, index, index + 1).problem(message)])


def sheet_source(data: bytes) -> str:
    """Like `source_of`, but loses no byte, since a CSV's undeclared columns may be in any encoding."""
    return BOM * data.startswith((codecs.BOM_UTF8, *_UTF16)) + shown(decode(data).translate(_HIDING))


def sheet_bytes(text: str, replaced: bytes | None) -> bytes:
    """Undoes `sheet_source`."""
    if (replaced or b"")[:2] in _UTF16 or not has_stray_bytes(text):
        return bytes_of(text, replaced)
    return text.encode("utf-8", "replace").decode().translate(_SHOWING).encode("utf-8", "surrogateescape")


def has_stray_bytes(text: str) -> bool:
    return not text.isascii() and bool(_STRAY.search(text))
