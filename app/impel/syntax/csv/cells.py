"""Numbers and truths as spreadsheets write them, in any locale."""

import re
from collections.abc import Iterable
from typing import Literal, TypeAlias

from impel.wording import quoted

DecimalMark: TypeAlias = Literal[".", ","]

_MARKS: tuple[DecimalMark, ...] = (".", ",")
_TRUTHS = {
    **dict.fromkeys(["true", "1", "yes", "wahr", "vrai", "verdadero", "verdadeiro", "vero", "waar", "sant"], True),
    **dict.fromkeys(["false", "0", "no", "falsch", "faux", "falso", "onwaar", "falskt"], False),
    "prawda": True,
    "fałsz": False,
    "истина": True,
    "ложь": False,
}
# As a Japanese keyboard types them. NFKC would also turn 10² into 102.
_NARROW = str.maketrans("０１２３４５６７８９．，＋－", "0123456789.,+-")
_GAP = re.compile(r"|[?–—-]|#?n/a|nan|null|#[a-z/0]+[!?]", re.IGNORECASE)


def _grammar(decimal: str, grouping: str) -> re.Pattern[str]:
    whole = rf"\d*|[1-9]\d{{0,2}}(?P<gap>[{grouping} \xa0\u202f'’])\d{{3}}(?:(?P=gap)\d{{3}})*"
    return re.compile(rf"([-+−]?)({whole})(?:[{decimal}](\d*))?([eE][-+]?\d+)?", re.ASCII)


_GRAMMARS = {".": _grammar(".", ","), ",": _grammar(",", ".")}


def _read_as(mark: DecimalMark, cell: str) -> float | None:
    if not (match := _GRAMMARS[mark].fullmatch(cell if cell.isascii() else cell.translate(_NARROW))):
        return None
    sign, whole, _, fraction, exponent = match.groups("")
    digits = re.sub(r"\D", "", whole)
    return float(f"{sign.replace('−', '-')}{digits}.{fraction}{exponent}") if digits or fraction else None


def is_number(cell: str) -> bool:
    return any(_read_as(mark, cell) is not None for mark in _MARKS)


def is_truth(cell: str) -> bool:
    return cell.casefold() in _TRUTHS


def is_gap(cell: str, is_among_names: bool = True) -> bool:
    """NA and none could be names, so they are gaps only among numbers or truths."""
    return bool(_GAP.fullmatch(cell)) or (not is_among_names and cell.casefold() in ("na", "none"))


def decimal_marks(cells: Iterable[str]) -> set[DecimalMark]:
    """The marks that some cell can only be read with."""
    marks: set[DecimalMark] = set()
    for cell in cells:
        if not cell.isdigit():
            fitting = [mark for mark in _MARKS if _read_as(mark, cell) is not None]
            marks.update(fitting if len(fitting) == 1 else ())
    return marks


def read_number(cell: str, shown: set[DecimalMark], usual: DecimalMark) -> float:
    """`shown` are the file's `decimal_marks`, and `usual` is the one that goes with its delimiter."""
    readings = {mark: value for mark in _MARKS if (value := _read_as(mark, cell)) is not None}
    if not readings:
        hint = " Format the column as a plain number." if "%" in cell else ""
        raise ValueError(f"{quoted(cell)} is not a number.{hint}")
    if len(set(readings.values())) == 1:
        return next(iter(readings.values()))
    if len(shown) == 1:
        return readings[next(iter(shown))]
    if usual in cell and not shown:
        return readings[usual]
    low, high = sorted(readings.values(), key=abs)
    raise ValueError(f"{quoted(cell)} could be {low:g} or {high:g}. Save numbers with no thousands separator.")


def read_truth(cell: str) -> bool:
    if not is_truth(cell):
        raise ValueError(f"{quoted(cell)} is neither TRUE nor FALSE.")
    return _TRUTHS[cell.casefold()]
