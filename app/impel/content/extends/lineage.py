"""Reads a brain's file and those of its ancestors."""

from dataclasses import dataclass, field
from pathlib import Path

from impel.content.extends.inheritance import Merger
from impel.content.extends.scenarios import with_scenarios
from impel.content.folder import ContentFolder, brain_name
from impel.content.tables.files import from_nodes, sheet_file
from impel.content.tables.rows import with_rows
from impel.content.tables.sheets import Sheet
from impel.errors import ContentError, Problem
from impel.schema.brain import FORMAT_VERSION
from impel.syntax.yaml.nodes import Document, Mapping, Node, Scalar, Sequence, Unreadable
from impel.syntax.yaml.source import Source, Span
from impel.syntax.yaml.typos import typo_in
from impel.wording import did_you_mean, nearest, normalised, quoted

_SYNONYMS = frozenset({"base", "parent", "inherits", "include", "import"})


@dataclass(eq=False)
class BrainFile:
    """What one file writes. Each parent comes with the entry of `extends` that names it."""

    name: str
    written: Mapping
    # The part of that which merges.
    own: Mapping
    parents: list[tuple["BrainFile", Node]] = field(default_factory=list)
    # The CSV of each table that has a `from` here, or None if it cannot be read.
    sheets: dict[str, Sheet | None] = field(default_factory=dict)

    def with_ancestors(self) -> list["BrainFile"]:
        """In the order of merging, which ends with this one."""
        return self._merged_after([])

    def _merged_after(self, merged: list["BrainFile"]) -> list["BrainFile"]:
        for parent, _ in self.parents:
            if parent not in merged:
                parent._merged_after(merged)
        merged.append(self)
        return merged


class Lineage:
    def __init__(self, folder: ContentFolder, problems: list[Problem]) -> None:
        self._folder = folder
        self._problems = problems
        self._merger = Merger(problems)
        self._merged_names: set[str] = set()
        # Those that have been merged, by name.
        self.files: dict[str, BrainFile] = {}
        # Each file that has been read, by how messages name it. A CSV stands for the brain that names it.
        self.labels: dict[str, Path] = {}

    def leave_open(self) -> None:
        """For an abstract brain: whatever it lacks, a descendant or another of their parents may bring."""
        self._merger.add(Mapping(Span(Source("", ""), 0, 0), lost=frozenset({"extends"})))

    def document(self, file: Path, data: bytes) -> Document:
        """The brain with all that it inherits."""
        merged, found = self._add(file, data, [brain_name(file)]), list[Problem]()
        merged = with_scenarios(merged, self.files[brain_name(file)], found)
        document = Document(with_rows(merged, list(self.files.values()), self._folder.limits, found))
        self._problems += [each for each in found if each.severity == "error"]
        document.warnings = self._merger.warnings + [each for each in found if each.severity == "warning"]
        document.authors = {label: brain_name(each) for label, each in self.labels.items()}
        return document

    def _add(self, file: Path, data: bytes, descent: list[str]) -> Mapping:
        self.labels[self._folder.label(file)] = file
        own = self._read(file, data, is_ancestor=len(descent) > 1)
        self._fix_extends_key(own)
        added = BrainFile(descent[-1], own.copy(), own)
        added.sheets = {table: self._sheet(file, node) for table, node in from_nodes(own)}
        for reference in self._parents(own):
            if not self._add_ancestor(reference, descent):
                self._merger.add(Mapping(own.span, lost=frozenset({"extends"})))
            elif isinstance(reference, Scalar) and (parent := self.files.get(normalised(reference.text))):
                added.parents.append((parent, reference))
        self.files[added.name] = added
        own.remove("extends")
        own.remove("scenarios")
        if len(descent) > 1:
            own.remove("abstract")
        return self._merger.add(own)

    def _sheet(self, file: Path, written: Scalar) -> Sheet | None:
        try:
            sheet = sheet_file(self._folder.root, file, written.text)
            data = self._folder.read_sheet(sheet, file)
        except ValueError as error:
            self._problems.append(written.span.problem(str(error)))
        except ContentError as error:
            self._problems.append(written.span.problem(f"{quoted(written.text)}: {error.problems[0].message}"))
        else:
            self.labels[self._folder.label(sheet)] = file
            return Sheet(self._folder.label(sheet), data)
        return None

    def _fix_extends_key(self, own: Mapping) -> None:
        """Validation would come too late: by then all that the brain meant to inherit is missing."""
        key = nearest("extends", own.values.keys() - {"events"}) or min(own.values.keys() & _SYNONYMS, default=None)
        if key and key != "extends" and not isinstance(own.values[key], Mapping):
            span = own.keys[key]
            message = f'There is no key {quoted(key)} here. Did you mean "extends"?'
            self._problems.append(typo_in(span) or span.problem(message))
            own.put("extends", span, own.values[key])
            own.remove(key)

    def _parents(self, own: Mapping) -> list[Node]:
        extends = own.values.get("extends")
        if extends is None or (isinstance(extends, Scalar) and extends.value is None):
            return []
        return extends.items if isinstance(extends, Sequence) else [extends]

    def _add_ancestor(self, reference: Node, descent: list[str]) -> bool:
        name = normalised(reference.text) if isinstance(reference, Scalar) else None
        if name is None:
            message = '"extends" lists the names of brains, as in "extends: [base]".'
        elif name in descent:
            message = f"These brains extend each other: {' -> '.join([*descent[descent.index(name) :], name])}."
        elif name in self._merged_names:
            return True
        elif name not in self._folder.files:
            others = [other for other in self._folder.files if other not in descent]
            hint = did_you_mean(Path(name).stem, others)
            if "," in name:
                hint = f' Several brains go in square brackets: "extends: [{name}]".'
            message = f"There is no brain {quoted(name)} in the content folder.{hint}"
        else:
            self._merged_names.add(name)
            try:
                file = self._folder.only_file(name)
                self._add(file, self._folder.read(file), [*descent, name])
            except ContentError as error:
                self._problems += error.problems
                return False
            return True
        if not isinstance(reference, Unreadable):
            self._problems.append(reference.span.problem(message))
        return False

    def _read(self, file: Path, data: bytes, is_ancestor: bool) -> Mapping:
        root = (self._folder.parse_ancestor if is_ancestor else self._folder.parse)(file, data, self._problems)
        if not isinstance(root, Mapping):
            message = f'A brain is a mapping that starts with "impel: {FORMAT_VERSION}".'
            raise ContentError([typo_in(root.span) or root.span.problem(message)])
        root = root.copy()
        self._check_version(root, Span(root.span.source, root.span.start, root.span.start))
        return root

    def _check_version(self, root: Mapping, start: Span) -> None:
        """Leaves the right version in place, so that the rest of the file is checked too."""
        version = root.values.get("impel")
        number = version.value if isinstance(version, Scalar) and not isinstance(version.value, bool) else None
        if version is None:
            misspelt = nearest("impel", root.values)
            span = root.keys[misspelt] if misspelt else start
            problem = span.problem(f'A brain starts with "impel: {FORMAT_VERSION}", the version of its format.')
            if not misspelt and not root.values.keys() & {
                "actions",
                "inputs",
                "fuzzy",
                "networks",
                "curves",
                "extends",
            }:
                raise ContentError([problem])
            self._problems.append(problem)
            root.remove(misspelt or "")
        elif isinstance(number, int | float) and number > FORMAT_VERSION:
            message = (
                f"This brain is in format {number}, which needs a newer Impel. This one reads format {FORMAT_VERSION}."
            )
            raise ContentError([version.span.problem(message)])
        elif number != FORMAT_VERSION and not isinstance(version, Unreadable):
            self._problems.append(version.span.problem(f'The format\'s version is written "impel: {FORMAT_VERSION}".'))
        root.put("impel", root.keys.get("impel", start), Scalar(start, FORMAT_VERSION, str(FORMAT_VERSION)))
