"""An abstract brain beside one of its descendants: what that one adds, and what it changes."""

from typing import NamedTuple

from impel.content.extends.inheritance import merges, merges_by_name
from impel.syntax.patching.values import is_same
from impel.syntax.yaml.nodes import Document, Mapping, Path, to_plain

_NEVER_INHERITED = ("impel", "extends", "abstract", "description", "scenarios")


class Completed(NamedTuple):
    """The abstract brain's own merged document, with the descendant's definitions of the names that it lacks."""

    descendant: str
    document: Document
    borrowed: list[Path]
    # What the descendant replaces, removes, or gives more keys. The document has these as the abstract brain does.
    overridden: list[Path]

    def is_borrowed(self, path: Path) -> bool:
        return any(path[: len(each)] == each for each in self.borrowed)

    def differs_at(self, path: Path) -> bool:
        """Whether the descendant has anything else at `path`, or inside it."""
        return any(path[: len(each)] == each[: len(path)] for each in (*self.borrowed, *self.overridden))


def completed(own: Document, descendant: str, theirs: Document) -> Completed:
    borrowed: list[Path] = []
    overridden: list[Path] = []

    def complete(mine: Mapping, other: Mapping, path: Path) -> Mapping:
        result, has_names = mine.copy(), merges_by_name(path)
        for key in {**mine.values, **other.values}:
            below, node, their = (*path, key), mine.values.get(key), other.values.get(key)
            if not path and key in _NEVER_INHERITED:
                continue
            # A brain has one or the other, so the descendant's layers cannot stand beside this one's decider.
            is_rival = below == ("layers",) and "decide" in mine.values
            if node is None and their is not None and has_names:
                result.put(key, other.keys[key], their)
                borrowed.append(below)
            elif node is None and isinstance(their, Mapping) and not path and merges_by_name(below) and not is_rival:
                result.put(key, other.keys[key], complete(Mapping(their.span), their, below))
            elif isinstance(node, Mapping) and isinstance(their, Mapping) and merges(below):
                result.values[key] = complete(node, their, below)
            elif node is None or their is None or not is_same(to_plain(node), to_plain(their)):
                overridden.append(below)
        return result

    document = Document(complete(own.root, theirs.root, ()))
    document.authors = theirs.authors
    return Completed(descendant, document, borrowed, overridden)
