"""What a commit of some of the changes would do: what it breaks, what else it needs, and whose behaviour changes."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import lru_cache, partial
from pathlib import Path

from impel.content.folder import ContentFolder
from impel.content.git.changes import Change, Subject, WorkingTree
from impel.content.git.commit_folder import CommitFolder
from impel.content.loader import load_named, mistakes_of_abstract
from impel.content.tables.files import sheets_in
from impel.editor.schemas.git import Breakage, ChosenChanges, ReviewReply
from impel.errors import ContentError, Problem, one_line
from impel.runtime.brain import Brain
from impel.syntax.yaml.nodes import Mapping, Scalar, child
from impel.tools.analysis.scenarios import scenario_faults
from impel.tools.simulation.loading import World, load_world
from impel.wording import encodable, normalised

Chosen = frozenset[Change]


class Review:
    def __init__(self, tree: WorkingTree) -> None:
        self._tree, self._head = tree, CommitFolder(tree)
        uses: dict[Subject, set[Subject]] = {}
        for folder in (self._head, self._head.with_changes(tree.changes)):
            for subject in (
                *(Subject("brain", name) for name in folder.files),
                *(Subject("world", name) for name in folder.worlds),
            ):
                uses.setdefault(subject, set()).update(_used_by(folder, subject))
        touching: dict[Subject, set[Change]] = {}
        for change in tree.changes:
            for subject in change.subjects:
                touching.setdefault(subject, set()).add(change)
        # For each brain and world, the changes to itself and to all that it needs, at HEAD or on disk.
        self._relevant = {
            subject: frozenset(change for each in _reachable(subject, uses) for change in touching.get(each, ()))
            for subject in sorted(uses)
        }
        # Warnings cost as much again as a load, and are wanted seldom, and then at once. So only the last is kept.
        self._load = lru_cache(maxsize=1)(partial(_load, self._head))
        self._outcomes: dict[tuple[Subject, Chosen], Problem | str | None] = {}
        self._warnings: dict[tuple[Subject, Chosen], dict[str, Problem]] = {}

    def broken(self, chosen: Chosen) -> dict[Subject, Problem]:
        """What would not load, or would use a name that is not there, but for what is so at HEAD too."""
        return {subject: problem for subject in self._affected(chosen) if (problem := self._breakage(subject, chosen))}

    def missing(self, chosen: Chosen) -> Chosen:
        """The other changes that fix what these break, with any that those need in turn."""
        wanted = chosen
        while more := {change for subject in self.broken(wanted) for change in self._fixing(subject, wanted)}:
            wanted |= more
        return wanted - chosen

    def inheriting(self, chosen: Chosen) -> list[str]:
        """The brains whose meaning changes only through what they extend, or through a CSV."""
        own = {subject for change in chosen for subject in change.subjects}
        return [
            subject.name
            for subject in self._affected(chosen)
            if subject.kind == "brain"
            and subject not in own
            and isinstance(revision := self._outcome(subject, chosen), str)
            and revision != self._outcome(subject, frozenset())
        ]

    def _affected(self, chosen: Chosen) -> list[Subject]:
        return [subject for subject, changes in self._relevant.items() if not changes.isdisjoint(chosen)]

    def _fixing(self, subject: Subject, chosen: Chosen) -> Chosen:
        def fixes(changes: Chosen) -> bool:
            return self._breakage(subject, chosen | changes) is None

        others = sorted(self._relevant[subject] - chosen, key=lambda change: change.path)
        needed = next(filter(fixes, [*(frozenset([each]) for each in others), frozenset(others)]), frozenset())
        for change in others:
            if change in needed and fixes(needed - {change}):
                needed -= {change}
        return needed

    def _breakage(self, subject: Subject, chosen: Chosen) -> Problem | None:
        former = next((change.subjects[0] for change in self._own(subject, chosen)), subject)
        if isinstance(outcome := self._outcome(subject, chosen), Problem):
            return None if isinstance(self._outcome(former, frozenset()), Problem) else outcome
        if self._relevant[subject] <= chosen or not (warnings := self._warnings_of(subject, chosen)):
            return None
        # Half of a rename still loads where only a scenario or a world has the other name. A warning that the files on
        # disk draw too is the designer's own business.
        known = self._warnings_of(former, frozenset()) | self._warnings_of(subject, self._relevant[subject])
        return next((problem for message, problem in warnings.items() if message not in known), None)

    def _own(self, subject: Subject, chosen: Chosen) -> list[Change]:
        return [change for change in self._relevant[subject] & chosen if change.subjects[-1] == subject]

    def _warnings_of(self, subject: Subject, chosen: Chosen) -> dict[str, Problem]:
        """By message. There are none for what does not load."""
        key = subject, self._relevant.get(subject, frozenset()) & chosen
        if key not in self._warnings:
            loaded = self._load(*key) if isinstance(self._outcome(subject, chosen), str) else None
            self._warnings[key] = {problem.message: problem for problem in _warnings(loaded)} if loaded else {}
        return self._warnings[key]

    def _outcome(self, subject: Subject, chosen: Chosen) -> Problem | str | None:
        """Its first mistake, or else its revision. None where it is not there, or is abstract."""
        key = subject, self._relevant.get(subject, frozenset()) & chosen
        if key not in self._outcomes:
            self._tree.git.refuse_if_cancelled()
            try:
                self._outcomes[key] = loaded.revision if (loaded := self._load(*key)) else None
            except ContentError as error:
                self._outcomes[key] = error.problems[0]
        return self._outcomes[key]


def review(folder: ContentFolder, request: ChosenChanges) -> ReviewReply:
    tree = WorkingTree(folder)
    chosen, found = frozenset(tree.as_shown(request.changes)), Review(tree)
    return ReviewReply(
        broken=[
            Breakage(kind=kind, name=encodable(name), problem=one_line(problem))
            for (kind, name), problem in found.broken(chosen).items()
        ],
        missing=sorted(encodable(change.path) for change in found.missing(chosen)),
        inheriting=list(map(encodable, found.inheriting(chosen))),
    )


def _load(head: CommitFolder, subject: Subject, chosen: Chosen) -> Brain | World | None:
    folder = head.with_changes(chosen)
    if not folder.files_of(subject):
        return None
    if subject.kind == "world":
        return load_world(folder, folder.only_world(subject.name))
    if folder.is_abstract(subject.name):
        file, is_extended = folder.only_file(subject.name), any(folder.concrete_descendants(subject.name))
        if mistakes := mistakes_of_abstract(folder, file, folder.read(file), is_extended):
            raise ContentError(mistakes)
        return None
    return load_named(folder, subject.name)


def _warnings(loaded: Brain | World) -> Iterable[Problem]:
    return scenario_faults(loaded) if isinstance(loaded, Brain) else loaded.compiled.warnings


def _used_by(folder: CommitFolder, subject: Subject) -> Iterator[Subject]:
    named_in = _brains_named_in if subject.kind == "world" else ContentFolder.parents_named_in
    for file in folder.files_of(subject):
        yield from (Subject("brain", name) for name in named_in(folder, file))
        with suppress(ContentError):
            sheets = sheets_in(folder.root, file, folder.read(file), folder.limits)
            yield from (Subject.at(sheet.relative_to(folder.root).as_posix()) for sheet in sheets)


def _brains_named_in(folder: ContentFolder, world: Path) -> list[str]:
    try:
        agents = child(folder.parse(world, folder.read(world), []), "agents")
    except ContentError:
        return []
    brains = (child(agent, "brain") for agent in (agents.values.values() if isinstance(agents, Mapping) else ()))
    return [normalised(brain.text) for brain in brains if isinstance(brain, Scalar)]


def _reachable(start: Subject, uses: dict[Subject, set[Subject]]) -> Iterable[Subject]:
    found = [start]
    for subject in found:
        found += uses.get(subject, set()).difference(found)
    return found
