"""Whether a save would leave a brain unable to load."""

from collections.abc import Callable, Sequence

from impel.content.extends.inherited_mistakes import each_once
from impel.content.index import Snapshot
from impel.content.outcomes import Outcome
from impel.errors import Problem


class SaveCheck:
    """It can be run again as the folder changes, and then loads only what changed. Other threads read its counts."""

    def __init__(self, load: Callable[[Snapshot, str], Outcome]) -> None:
        self._load = load
        self.problems: list[Problem] = []
        self.descendants_checked = self.descendant_count = 0
        # Of the brains as the save leaves them.
        self.outcomes: dict[str, Outcome] = {}
        # Of the descendants that fail there, as they are without the save.
        self._unsaved: dict[str, Outcome] = {}
        self._descendants: list[str] | None = None

    def run(self, before: Snapshot, after: Snapshot, names: Sequence[str]) -> None:
        """Descendants wait until the saved brains are sound. One that is already broken does not stop the save."""
        earlier, earlier_unsaved = self.outcomes, self._unsaved
        self.outcomes = {name: self._outcome(earlier, after, name) for name in names}
        self.problems = [problem for each in self.outcomes.values() for problem in each.problems]
        self._unsaved, self._descendants = {}, self._descendants_to_check(after, names)
        self.descendants_checked, self.descendant_count = 0, len(self._descendants)
        for name in self._descendants:
            self.outcomes[name] = outcome = self._outcome(earlier, after, name)
            if outcome.problems:
                self._unsaved[name] = self._outcome(earlier_unsaved, before, name)
                self.problems += () if self._unsaved[name].problems else outcome.problems
            self.descendants_checked += 1
        self.problems = each_once(self.problems)

    def holds(self, before: Snapshot, after: Snapshot, names: Sequence[str]) -> bool:
        """Whether it has run, and nothing that it read has changed since, and no descendant has come or gone."""
        return (
            self._descendants is not None
            and all(each.holds_in(after) for each in self.outcomes.values())
            and all(each.holds_in(before) for each in self._unsaved.values())
            and self._descendants == self._descendants_to_check(after, names)
        )

    def _descendants_to_check(self, after: Snapshot, names: Sequence[str]) -> list[str]:
        return (
            [] if any(self.outcomes[name].problems for name in names) else after.with_descendants(names)[len(names) :]
        )

    def _outcome(self, known: dict[str, Outcome], folder: Snapshot, name: str) -> Outcome:
        return known[name] if name in known and known[name].holds_in(folder) else self._load(folder, name)
