"""The numbers that stand for ids and places, since columns hold no text."""

from collections.abc import Callable
from typing import TypeVar

WHOLE_LIMIT = 2**53  # float64 holds every whole number below this

FNV_OFFSET = 0xCBF29CE484222325
FNV_PRIME = 0x100000001B3
_MOST_KEYS, _LONGEST_KEPT_NAME = 65536, 128

_Found = TypeVar("_Found")


class _Memo(dict[str | int, _Found]):
    """Remembers what it finds for short names only, since a request chooses how long its ids are."""

    def __init__(self, find: Callable[[str | int], _Found]) -> None:
        self._find = find

    def __missing__(self, name: str | int) -> _Found:
        found = self._find(name)
        if len(self) >= _MOST_KEYS:
            self.clear()
        if len(str(name)) <= _LONGEST_KEPT_NAME:
            self[name] = found
        return found


def key_text(key: float) -> str:
    """As a state holds it, since some JSON libraries keep fewer digits of a number."""
    return str(int(key))


def _computed_key(name: str | int) -> float:
    """7 and "7" are both 7; other text gets its FNV-1a hash."""
    text = str(name)
    if text.isascii() and text.isdigit() and len(text) < 17 and str(int(text)) == text and int(text) < WHOLE_LIMIT:
        return float(text)
    state = FNV_OFFSET
    for byte in text.encode("utf-8", "surrogatepass"):
        state = (state ^ byte) * FNV_PRIME % 2**64
    return float(state >> 11)


def _key_with_text(name: str | int) -> tuple[float, str]:
    return (key := _computed_key(name)), key_text(key)


# The number that stands for an id or a place.
key_of: Callable[[str | int], float] = _Memo(_computed_key).__getitem__
KEYS_WITH_TEXT = _Memo(_key_with_text)
