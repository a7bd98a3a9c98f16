"""The content folder as it would be with some drafts saved."""

import json
from collections.abc import Mapping
from functools import cached_property, lru_cache
from pathlib import Path

from impel.compiler.brain import compile_brain
from impel.compiler.revision import revision_of
from impel.content.extends.lineage import Lineage
from impel.content.folder import ContentFolder, ServedFolder
from impel.content.loader import load_blueprint
from impel.content.parents import descendants, is_abstract, may_extend, parents_of
from impel.content.refusals import ConflictError
from impel.content.saving.new_files import refuse_new_sheet
from impel.content.tables.files import is_sheet_name, named_sheet
from impel.content.texts import sheet_bytes
from impel.editor.drafts.abstract import Completed, completed
from impel.editor.schemas.drafts import Draft
from impel.errors import ContentError, Problem, refusal
from impel.limits import Limits
from impel.runtime.brain import Blueprint
from impel.schema.brain import FORMAT_VERSION
from impel.schema.validation import validate
from impel.syntax.yaml.nodes import Document, Node
from impel.syntax.yaml.nodes import Mapping as MappingNode
from impel.syntax.yaml.reader import read_yaml
from impel.syntax.yaml.source import read_source
from impel.wording import normalised, quoted


def parsed(label: str, data: bytes, limits: Limits) -> tuple[Node, list[Problem]]:
    problems: list[Problem] = []
    return read_yaml(read_source(label, data), limits, problems), problems


class DraftFolder(ServedFolder):
    """A brain whose draft is None is gone. `bytes_read` notes what a result depended on."""

    # While a child is edited, its ancestors are read again and again.
    _parsed = staticmethod(lru_cache(maxsize=16)(parsed))

    def __init__(self, base: ContentFolder, drafts: Mapping[str, bytes | None]) -> None:
        super().__init__(base.root, base.limits)
        self.files = dict(base.files)
        self._base, self._drafted = base, frozenset(drafts)
        self.bytes_read: dict[Path, bytes] = {}
        self._drafts: dict[Path, bytes] = {}
        self._parents: dict[str, list[str]] = {}
        for name, data in drafts.items():
            if data is None:
                self.files.pop(name, None)
            elif is_sheet_name(name):
                self._drafts[named_sheet(self.root, name)] = data
            elif name.endswith(".world"):
                self._drafts |= dict.fromkeys(base.worlds.get(name.removesuffix(".world"), ()), data)
            elif name in self.files or (name and Path(name).name == name):
                self._drafts[self.files.setdefault(name, [self.root / f"{name}.yaml"])[0]] = data
            else:
                raise refusal("name", f"{quoted(name)} cannot be a brain's name.")

    @classmethod
    def of(
        cls, base: ContentFolder, draft: Draft, source: str | None = None, sheets: Mapping[str, str] = {}
    ) -> "DraftFolder":
        """`source` and `sheets` are texts that are newer than the draft's."""
        return cls.of_texts(base, {**draft.others, **sheets, draft.name: draft.source if source is None else source})

    @classmethod
    def of_texts(cls, base: ContentFolder, texts: Mapping[str, str]) -> "DraftFolder":
        sheets = {name: sheet_bytes(text, None) for name, text in texts.items() if is_sheet_name(name)}
        others = {
            normalised(name): text.encode("utf-8", "replace") for name, text in texts.items() if name not in sheets
        }
        return cls(base, others | sheets)

    def read(self, file: Path, *, is_confined: bool = True) -> bytes:
        data = self._drafts[file] if file in self._drafts else self._base.read(file)
        if len(data) > self.limits.file_bytes:
            raise ContentError([self.too_large(file)])
        self.bytes_read[file] = data
        return data

    def refuse_new_sheet(self, file: Path) -> None:
        """An empty draft stands for a file that is not there."""
        if self._drafts.get(file):
            raise ConflictError(f"There is a file {quoted(file.name)} already. Choose another name.")
        if file not in self._drafts:
            refuse_new_sheet(self.root, file)

    def parse(self, file: Path, data: bytes, problems: list[Problem]) -> Node:
        root, found = self._parsed(self.label(file), data, self.limits)
        problems += found
        return root.copy() if isinstance(root, MappingNode) else root

    def blueprint(self, name: str) -> Blueprint:
        """Raises ContentError."""
        file = self.only_file(normalised(name))
        return load_blueprint(self, file, self.read(file))

    def is_abstract_file(self, file: Path, *, is_confined: bool = True) -> bool:
        try:
            return b"abstract" in (data := self.read(file)).replace(b"\0", b"") and is_abstract(
                self.parse(file, data, [])
            )
        except ContentError:
            return super().is_abstract_file(file)

    def previewed_through(self, name: str, wanted: str | None = None) -> str | None:
        """For an abstract brain that is extended: the descendant that is wanted, if it is one, or else the first."""
        if not self.is_abstract(name := normalised(name)):
            return None
        wanted = normalised(wanted or "")
        if wanted in descendants(self.children, [name]) and not self.is_abstract(wanted):
            return wanted
        return next(self.concrete_descendants(name), None)

    def previewed(self, name: str, through: str | None = None) -> Blueprint:
        """The brain that decides for this one: itself, or a descendant. Raises ContentError."""
        file = self.only_file(self.previewed_through(name, through) or normalised(name))
        return load_blueprint(self, file, self.read(file), may_be_abstract=True)

    def completed(self, name: str, through: str | None = None) -> Completed | None:
        """None unless it is previewed through a descendant. Raises ContentError if either does not parse."""
        descendant = self.previewed_through(name, through)
        return completed(self.merged(name), descendant, self.merged(descendant)) if descendant else None

    def editable(self, name: str, through: str | None = None) -> Blueprint:
        """For finding what each name in the brain refers to. That of an abstract brain is not fit to decide."""
        if not self.is_abstract(name := normalised(name)):
            return self.blueprint(name)
        whole = self.completed(name, through)
        document = whole.document if whole else self.merged(name)
        # A name that is still unknown is for some other descendant to define.
        document.root.lost |= {"extends"}
        problems: list[Problem] = []
        definition, document = validate(document, problems)
        if problems:
            raise ContentError(problems)
        compiled = compile_brain(definition, document, self.limits)
        return Blueprint(name, revision_of(definition), definition, document, self.limits, compiled)

    def file(self, name: str) -> Path:
        return self.files[normalised(name)][0]

    def own_tree(self, name: str) -> Node:
        """The brain's own file, with nothing inherited. Raises ContentError if it does not parse."""
        file = self.file(name)
        return self.parse(file, self.read(file), [])

    def merged(self, name: str, data: bytes | None = None) -> Document:
        """The brain with all that it inherits, mistakes included. `data` stands in for its file."""
        file = self.file(name)
        return Lineage(self, []).document(file, self.read(file) if data is None else data)

    def inherited(self, name: str) -> Document:
        """The brain as it would be if its file held only its `extends`."""
        bare = {"impel": FORMAT_VERSION, "extends": self.parent_names(normalised(name))}
        return self.merged(name, json.dumps(bare, ensure_ascii=False).encode())

    def parent_names(self, name: str) -> list[str]:
        if name not in self._parents:
            try:
                self._parents[name] = parents_of(self.own_tree(name)) if may_extend(self.read(self.file(name))) else []
            except ContentError:
                self._parents[name] = self.parents_named_in(self.file(name))
        return self._parents[name]

    @cached_property
    def children(self) -> dict[str, list[str]]:
        children = {
            parent: [each for each in names if each not in self._drafted]
            for parent, names in self._base.children.items()
        }
        for name in self._drafted & self.files.keys():
            for parent in self.parent_names(name):
                children.setdefault(parent, []).append(name)
        return {parent: sorted(names) for parent, names in children.items()}

    def with_relatives(self, name: str) -> list[str]:
        """The brain, then all that share a file with it, however indirectly."""
        seen = set(found := [name])
        for each in found:
            for kin in (*reversed(self.parent_names(each)), *self.children.get(each, ())):
                if kin in self.files and kin not in seen:
                    seen.add(kin)
                    found.append(kin)
        return found

    def ancestors_of(self, name: str) -> list[str]:
        """Those whose definitions win come first."""
        found = [name]
        for child in found:
            found += [each for each in reversed(self.parent_names(child)) if each in self.files and each not in found]
        return found[1:]
