"""Who is in a brain's family, and what each member has once `extends` is resolved."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from pathlib import Path
from typing import Literal, TypeAlias

from impel.content.parents import descendants
from impel.editor.drafts.folder import DraftFolder, parsed
from impel.errors import ContentError

Relation: TypeAlias = Literal["ancestor", "self", "sibling", "descendant"]


class FamilyFolder(DraftFolder):
    """Reads each file once, however many brains extend it."""

    # Each change of a cell asks for the whole family again.
    _parsed = staticmethod(lru_cache(maxsize=4096)(parsed))

    def read(self, file: Path, *, is_confined: bool = True) -> bytes:
        return self.bytes_read[file] if file in self.bytes_read else super().read(file)

    def parents(self, name: str) -> list[str]:
        return [each for each in dict.fromkeys(self.parent_names(name)) if each in self.files and each != name]

    def unread(self) -> Iterator[str]:
        for name in self.files:
            try:
                if not self.parent_names(name):
                    self.own_tree(name)
            except ContentError:
                yield name

    def relatives(self, name: str) -> dict[str, Relation]:
        groups: dict[Relation, Iterable[str]] = {
            "sibling": [each for parent in self.parents(name) for each in self.children.get(parent, ())],
            "descendant": descendants(self.children, [name]),
            "ancestor": self.ancestors_of(name),
            "self": [name],
        }
        return dict(sorted({each: relation for relation, names in groups.items() for each in names}.items()))
