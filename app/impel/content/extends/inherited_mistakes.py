"""A mistake in an ancestor's line that shows only in the brains that inherit it."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from impel.errors import Problem
from impel.wording import listed


@dataclass(frozen=True, slots=True)
class _InheritedMistake(Problem):
    cause: str = ""
    heirs: tuple[str, ...] = ()
    # A line of an abstract brain is not tried by itself, so it cannot be said to be sound there.
    is_sound_alone: bool = True

    def naming(self, heirs: Iterable[str]) -> "_InheritedMistake":
        names = tuple(dict.fromkeys(heirs))
        who = f"{listed(names)} inherit{'s' * (len(names) == 1)}"
        message = f"{self.cause} This line fails {'only ' * self.is_sound_alone}as {who} it."
        return replace(self, message=message, heirs=names)


def as_inherited(problem: Problem, heir: str, is_sound_alone: bool) -> Problem:
    place = problem.file, problem.line, problem.column
    mistake = _InheritedMistake(
        *place, "", problem.source_line, problem.length, cause=problem.message, is_sound_alone=is_sound_alone
    )
    return mistake.naming([heir])


def each_once(problems: Iterable[Problem]) -> list[Problem]:
    """In their order. What several heirs meet in one line is said once, with all their names."""
    found: dict[Problem, Problem] = {}
    for problem in problems:
        if not isinstance(problem, _InheritedMistake):
            found[problem] = problem
        elif isinstance(earlier := found.setdefault(key := problem.naming(()), problem), _InheritedMistake):
            found[key] = earlier.naming([*earlier.heirs, *problem.heirs])
    return list(found.values())
