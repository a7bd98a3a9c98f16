"""Tells a column of dates or times, however they are spelled."""

import re
from collections import Counter
from functools import cache

from babel.core import LOCALE_ALIASES, Locale

from impel.syntax.csv.cells import is_number

_YEAR = r"(?:19|20)\d\d"
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sept?|oct|nov|dec)(?:uary|ruary|ch|il|e|y|ust|t?ember|ober)?"
_DAY = r"\d\d?(?:st|nd|rd|th)?"
_DIGITS_OF_A_DAY = rf"{_YEAR}(?:0[1-9]|1[0-2])(?:0[1-9]|[12]\d|3[01])"
_DATE_OR_TIME = re.compile(
    "|".join(
        [
            r"(?<!\d)\d\d?[:：h][0-5]\d(?!\d)",
            r"^\d\d?(?:\.[0-5]\d)? ?(?:[ap]\.?m\.?|uhr)$",
            # Not a formation, a version or an address, such as 4-4-2, v1.2.3 or 10.0.0.1.
            r"(?<![\dv])(?<!\d\.)(?!\d-\d-\d\b|(?:\d+\.){3}\d+$)\d{1,4}([-/.]) ?\d\d?\1 ?\d{1,4}(?!\d)",
            rf"^{_YEAR}[qw]\d\d?$|^\d+(?:h ?\d\d?m|m(?:in)? ?\d\d?s)",
            r"^\d\d?(?:/\d\d?|\. ?\d\d?\.)$",
            # In any language, a year stands apart from the rest of its date.
            rf"^{_YEAR}[-/. ]+(?:[qw]?\d\d?(?!\d)|[^\W\d]{{3,}}\.?[-/. ]+\d)",
            rf"(?<!\w)(?:[qw]?\d\d?[-/. ]+(?:[^\W\d]+\.?[-/., ]+){{0,3}}|{_MONTH}[-/., ]+){_YEAR}(?!\d)",
            rf"(?<!\w){_DAY}[-/. ]*(?:of )?{_MONTH}(?![a-z])|\b{_MONTH}[-/. ]*{_DAY}\b",
            r"^\d\d?(?:-[^\W\d]{3,4}\.?-\d\d$|\. [^\W\d]{3,} \d\d$)",
            r"\d ?[年월년] ?\d|\d ?[月時时시] ?\d\d? ?[日分분]",
            rf"^{_DIGITS_OF_A_DAY}[t_ -]\d{{4}}",
        ]
    ),
    re.IGNORECASE,
)
# As 20200304, perhaps with a time, or as Unix time from 2001 to 2039, in seconds or finer. Not a round sum.
_NUMERIC_DATE = re.compile(
    rf"{_DIGITS_OF_A_DAY}(?:\d{{4}}|\d{{6}})?|(?:1\d|2[01])\d{{3}}(?!0{{5}})\d{{5}}(?:\d{{3}}){{0,3}}(?:[.,]\d+)?"
)
_DATE_WORD = re.compile("date|datetime|datum|fecha|日付|日時|日期|дата")
_DATE_TITLE = re.compile(
    r"(?:.* )?(?<!\bto )(?:date|datetime|datum|fecha)(?: .*)?|.*ed (?:at|on)|.*(?:日付|日時|日期|дата).*"
)
_DAY_OF_MONTH, _MONTH_OF_YEAR = r"(?:0?[1-9]|[12]\d|3[01])", r"(?:0[1-9]|1[0-2])"
# These take a title to tell: a spreadsheet's count of days from 1954 to 2064, 2020, 202003, 200304, 4032020, 3042020.
_POSSIBLE_DATE = re.compile(
    rf"[2-5]\d{{4}}(?:[.,]\d+)?|{_YEAR}{_MONTH_OF_YEAR}?|\d\d{_MONTH_OF_YEAR}[0-3]\d"
    rf"|(?:{_DAY_OF_MONTH}{_MONTH_OF_YEAR}|(?:0?[1-9]|1[0-2])[0-3]\d)(?:19|20)?\d\d"
)
_POSSIBLE_DAY = re.compile(rf"{_DAY_OF_MONTH}(?:[.,]\d\d?)?")
_PAIR = re.compile(r"(0[1-9]|[12]\d|3[01])-(0[1-9]|[12]\d|3[01])")
# One digit after a word makes a name, such as Gen 1.
_PERHAPS_A_MONTH = re.compile(
    rf"{_DAY_OF_MONTH}(?:er|º)?[-/. ]+(?:de )?([^\W\d]{{3,}})\.?(?:[-/. ]+\d\d)?"
    rf"|([^\W\d]{{3,}})[-/. ]+(?:\d\d\.?|\d\.|{_YEAR})"
)


def holds_dates(words: str, counts: Counter[str]) -> bool:
    """`words` are the title's, in lower case."""
    texts = Counter({cell: count for cell, count in counts.items() if not is_number(cell)})
    if not texts:
        return bool(counts) and _are_numeric_dates(words, counts)
    is_date = re.compile(r"\d").search if _DATE_WORD.fullmatch(words) else _DATE_OR_TIME.search
    if 2 * sum(count for cell, count in texts.items() if is_date(cell)) > counts.total():
        return True
    return _are_days_and_months(counts) or _names_months(counts)


def _are_numeric_dates(words: str, counts: Counter[str]) -> bool:
    if _DATE_WORD.fullmatch(words) and all(map(_POSSIBLE_DAY.fullmatch, counts)):
        return True
    is_titled = _DATE_TITLE.fullmatch(words)
    return all(_NUMERIC_DATE.fullmatch(cell) or (is_titled and _POSSIBLE_DATE.fullmatch(cell)) for cell in counts)


def _are_days_and_months(counts: Counter[str]) -> bool:
    """As 04-03. Ranges, such as 10-12, rise and have no leading zero."""
    pairs = [(int(match[1]), int(match[2])) for match in map(_PAIR.fullmatch, counts) if match]
    is_no_range = any(not 10 <= first < second for first, second in pairs)
    return len(pairs) == len(counts) and is_no_range and min(map(max, zip(*pairs, strict=True))) <= 12


def _names_months(counts: Counter[str]) -> bool:
    """Whether nearly all are a number and a month of one language. No shape tells 4 mars from 4 orcs."""
    words: Counter[str] = Counter()
    for cell, count in counts.items():
        if match := _PERHAPS_A_MONTH.fullmatch(cell):
            words[(match[1] or match[2]).casefold()] += count
    enough = 0.9 * counts.total()
    if words.total() < enough:
        return False
    return any(sum(words[month] for month in months) >= enough for months in _months_by_language())


@cache
def _months_by_language() -> list[set[str]]:
    def spellings(language: str) -> set[str]:
        months = Locale.parse(language).months
        names = {
            name.casefold().split()[-1].rstrip(".")
            for context in ("format", "stand-alone")
            for width in ("wide", "abbreviated")
            for name in months[context][width].values()
        }
        # Excel cuts names to three letters, and has its own for the German March.
        return names | {name[:3] for name in names} | ({"mrz"} if language == "de" else set())

    return list(map(spellings, LOCALE_ALIASES))
