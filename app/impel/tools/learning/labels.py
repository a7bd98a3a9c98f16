"""Tells the columns that only label a row: dates, times, ids and codes. Tomorrow's would be new to the brain."""

import re
from collections import Counter
from collections.abc import Callable
from enum import Enum

from impel.syntax.csv.cells import is_number
from impel.tools.learning.dates import holds_dates

_ID_TITLE = re.compile(r"(?i:|#|id|.*[ _.-]id|index|nr|seed|unnamed: \d+)|.*[a-z]I[dD]")
_CODE_TITLE = re.compile(r"(?:.* )?(?:code|zip|postcode|phone|sku|serial|uid|uuid|guid)(?: no| number)?")
_WORD_BREAK = re.compile(r"[\W_]+|(?<=[a-z])(?=[A-Z])")

_CODE = re.compile(r"(?=.*\d)#?\{?[^\W_]+(?:[-_/#:. ][^\W_]+)*\}?|(?=(?:\D*\d){7})[+(][-\d()/. ]+")
_LONG_CODE = re.compile(r"\d{3}|^#?\{?(?:0x)?[\da-f]{6}|^0x|(?:\d+\D+){2}\d|(?:\D+\d+){2}\D", re.IGNORECASE)
_QUANTITY = re.compile(r"[\d.,]+ ?(?:[^\W\dA-Z][^\d]*|[A-Z][a-z]+|[A-Z]?[KMGB]|HP|XP|MP)|[\d.,]+ \D+|\d{1,3}[A-Z]+")
_FORMATION = re.compile(r"\d(?:-\d)+")
_RANGE = re.compile(r"([1-9]\d*|0)-([1-9]\d*[059])")
# Three digits are as likely to be a heading, such as 045.
_PADDED = re.compile(r"0\d{3,}")
_NAME = re.compile(r"[^\W\d]+[- ]?[1-9]\d{0,2}(?:[^\W\d]+[1-9]\d?)?[^\W\d]*")
_TAG = re.compile(r"([A-Z]{2,})[-_/](\d\d+)")
_NEARLY_ALL = 0.9


class Label(Enum):
    """Each with the reason to leave it out."""

    DATE = "it holds dates or times"
    ID = "it looks like an id"
    CODE = "it holds codes"


def label_in(title: str, counts: Counter[str]) -> Label | None:
    """`counts` are of the cells that are no gaps."""
    words = _WORD_BREAK.sub(" ", title).strip().casefold()
    if holds_dates(words, counts):
        return Label.DATE
    if _ID_TITLE.fullmatch(title):
        return Label.ID
    return Label.CODE if _holds_codes(words, counts) else None


def _holds_codes(words: str, counts: Counter[str]) -> bool:
    def share(test: Callable[[str], object]) -> float:
        return sum(count for cell, count in counts.items() if test(cell)) / max(1, counts.total())

    others = {cell for cell in counts if not is_number(cell)}
    if not all(cell.isdigit() for cell in counts if cell not in others):
        return False
    if not others:
        # Two values are as likely to be a flag.
        return any(map(_PADDED.fullmatch, counts)) or (len(counts) > 2 and bool(_CODE_TITLE.fullmatch(words)))
    codes = set(filter(_is_code, others))
    # Short ones, such as T1 or AK47, are as likely to be names, unless they stand among numbers.
    if (codes == others and len(codes) > 1 and share(str.isdigit) > 0.5) or _are_tags(counts):
        return True
    repeats = counts.total() >= 2 * len(counts)
    long_codes = {cell for cell in codes if _LONG_CODE.search(cell) and not (repeats and _NAME.fullmatch(cell))}
    return bool(long_codes) and share(lambda cell: cell in long_codes or cell.isdigit()) >= _NEARLY_ALL


def _are_tags(counts: Counter[str]) -> bool:
    """As AB-12 and CD-34, all of one pattern. Names, such as AK-47, MP-5 and SCAR-17, seldom are."""
    patterns = {(match := _TAG.fullmatch(cell)) and tuple(map(len, match.groups())) for cell in counts}
    return len(counts) > 2 and len(patterns) == 1 and None not in patterns


def _is_code(cell: str) -> bool:
    is_range = (ends := _RANGE.fullmatch(cell)) and (len(ends[1]), ends[1]) < (len(ends[2]), ends[2])
    return bool(_CODE.fullmatch(cell)) and not (is_range or _QUANTITY.fullmatch(cell) or _FORMATION.fullmatch(cell))
