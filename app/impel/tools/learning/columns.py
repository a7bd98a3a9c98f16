"""Makes columns of values with gaps, under legal names, and tells which are worth learning from."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, TypeVar

import numpy as np

from impel.compiler.variables import Kind
from impel.errors import ImpelError, printable
from impel.runtime.requests.plain_lists import Array
from impel.syntax.csv.names import loose_match, matched, names_for
from impel.syntax.expressions.names import legal
from impel.tools.importers.drafting import claimed
from impel.tools.learning.examples import Column
from impel.tools.learning.labels import Label, label_in
from impel.wording import counted, listed, normalised, quoted, suggest_or_list, tidy

_Row = TypeVar("_Row")

MOST_ROWS = 100_000
MOST_NAMES = 32
# Sums of squares stay finite, and weights within what a brain may hold.
LARGEST = 1e30
_MOST_ACTIONS = 100
_FEW_NAMES = 8


class Reading:
    """What the reading of one file keeps: the names that are taken, and what the user should be told."""

    def __init__(
        self,
        file: str,
        use: Sequence[str] = (),
        ignore: Sequence[str] = (),
        seed: int = 0,
        brain: str | None = None,
        encoding: str | None = None,
    ) -> None:
        self.file = file
        self.encoding = encoding
        # The columns that the options name.
        self.named = [*use, *ignore]
        # Whose decisions to read, of a recording.
        self.brain = brain
        self.taken: set[str] = set()
        self._use, self._ignore, self._seed = use, ignore, seed
        self._used: set[str] = set()
        self._renamings: list[str] = []
        self._notes: list[str] = []

    @property
    def notes(self) -> list[str]:
        return list(dict.fromkeys([*self._notes, *self._renamings]))

    def note(self, message: str) -> None:
        self._notes.append(message)

    def fault(self, message: str, line: int | None = None) -> ImpelError:
        return ImpelError(printable(f"{self.file}{f':{line}' if line else ''}: {message}"))

    def name(self, original: str, stand_in: str, taken: set[str] | None = None, wanted: str = "") -> str:
        name = claimed(wanted or legal(original) or stand_in, self.taken if taken is None else taken)
        if original and name != normalised(original):
            self._renamings.append(f"{quoted(original)} is called {name} in the brain.")
        return name

    def _value_names(self, texts: Sequence[str], stand_in: str, taken: set[str]) -> dict[str, str]:
        return {
            text: self.name(text, stand_in, taken, wanted) for text, wanted in names_for(dict.fromkeys(texts)).items()
        }

    def find(self, title: str, titles: Sequence[str]) -> str:
        if (found := loose_match(title, titles)) is None:
            raise self.fault(f"There is no column {quoted(title)}.{suggest_or_list(title, filter(None, titles))}")
        return found

    def chosen(self, titles: Sequence[str]) -> set[str]:
        """Those that --use and --ignore leave."""
        self._used = {self.find(each, titles) for each in self._use}
        return (self._used or set(titles)) - {self.find(each, titles) for each in self._ignore}

    def sampled(self, rows: list[_Row]) -> list[_Row]:
        if len(rows) < 2:
            raise self.fault(f"This has {counted(len(rows), 'row')} to learn from, but at least 2 are needed.")
        if len(rows) <= MOST_ROWS:
            return rows
        self.note(f"Of {len(rows):,} rows, {MOST_ROWS:,} were drawn at random.")
        return [rows[each] for each in np.sort(np.random.default_rng(self._seed).permutation(len(rows))[:MOST_ROWS])]

    def leaves_out(self, title: str, reason: str) -> bool:
        """For a guess, which --use overrules."""
        if title not in self._used:
            self.note(f"{quoted(title) if title else 'A column with no title'} is left out: {reason}.")
        return title not in self._used

    def left_out_label(self, title: str, counts: Counter[str]) -> Label | None:
        label = None if title in self._used else label_in(title, counts)
        return label if label and self.leaves_out(title, label.value) else None

    def is_text(self, title: str, values: Sequence[str | None], is_alone: bool) -> bool:
        """Whether these are too varied to be the values of an enum."""
        filled = [each for each in values if each is not None]
        count = len(set(filled))
        if count > MOST_NAMES:
            self.note(f"{quoted(title)} is left out: it has {count:,} different values, and the limit is {MOST_NAMES}.")
            return True
        is_varied = (count == len(values) > 2 or count > max(_FEW_NAMES, len(filled) / 2)) and not is_alone
        return is_varied and self.leaves_out(title, "most of its values are unique, like names or notes")

    def column(self, title: str, name: str, kind: Kind, values: Sequence[Any]) -> Column:
        """None is a gap. It is filled with what becomes the variable's default."""
        filled = [each for each in values if each is not None]
        gaps, default = len(values) - len(filled), None
        if kind is Kind.ENUM:
            taken: set[str] = set()
            names = self._value_names(filled, "value", taken)
            default = loose_match("unknown", [*names.values()]) or self.name("", "unknown", taken) if gaps else None
            choices = tuple(dict.fromkeys([*names.values(), *filter(None, [default])]))
            if twin := next((text for text, name in names.items() if name not in matched([text], choices)), None):
                raise self.fault(
                    f"In the column {quoted(title)}, {quoted(twin)} is too similar to another value. Rename one."
                )
            positions = {each: choices.index(names.get(each, default)) for each in {*values}}
            array = np.array([positions[each] for each in values], np.intp)
        else:
            default, choices = _stand_in(kind, filled) if gaps else None, ()
            array = _numbers([default if each is None else each for each in values])
        if gaps:
            shown = str(default).lower() if kind is Kind.TRUTH else default
            self.note(f"{quoted(title)} has {counted(gaps, 'gap')}, read as {shown}, which is its default.")
        return Column(name, kind, array, choices, default)

    def answer(self, title: str, name: str, values: Sequence[str] | Sequence[float]) -> Column:
        values = values if isinstance(values[0], str) else _numbers(values).tolist()
        distinct = list(dict.fromkeys(values))
        if len(distinct) == 1:
            only = quoted(distinct[0]) if isinstance(distinct[0], str) else f"{distinct[0]:g}"
            raise self.fault(f"{quoted(title)} is {only} in every row, so there is nothing to learn.")
        if not isinstance(distinct[0], str):
            return Column(name, Kind.NUMBER, np.array(values, float))
        if len(distinct) > _MOST_ACTIONS:
            some = listed(quoted(str(each)) for each in distinct[:3])
            message = f"{quoted(title)} has {len(distinct):,} different values, such as {some}."
            raise self.fault(f"{message} Predict a column of numbers, or of at most {_MOST_ACTIONS} actions.")
        taken, positions = {"all"}, {each: position for position, each in enumerate(distinct)}
        choices = tuple(self._value_names(list(map(str, distinct)), "action", taken).values())
        return Column(name, Kind.ENUM, np.array([positions[each] for each in values], np.intp), choices)

    def telling(self, features: list[Column]) -> list[Column]:
        """Those that vary. One that the brain works out also has to differ from those before it."""
        kept: list[Column] = []
        for each in features:
            is_copy = each.expression and any(np.array_equal(each.values, other.values) for other in kept)
            if each.distinct > 1 and not is_copy:
                kept.append(each)
            elif not each.expression:
                self.note(f"{each.name} is left out: it never changes.")
        if not kept:
            raise self.fault(" ".join(["No column is left to learn from.", *self._notes]))
        return kept


def _numbers(values: Sequence[Any]) -> Array:
    """What is too small to square is 0."""
    numbers = np.array(values, float)
    return np.where(abs(numbers) < 1 / LARGEST, 0.0, numbers)


def _stand_in(kind: Kind, filled: list[Any]) -> Any:
    if kind is Kind.VECTOR:
        return [0, 0, 0]
    if kind is Kind.NUMBER:
        return tidy(float(sorted(filled)[len(filled) // 2]))
    # Where only one truth is ever written, a gap is the other.
    (commonest, _), *others = Counter(map(bool, filled)).most_common()
    return commonest if others else not commonest
