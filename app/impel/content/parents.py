"""Which brains extend which, read without loading them."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence

from impel.decoding import decode
from impel.errors import ContentError
from impel.limits import Limits
from impel.syntax.yaml import nodes
from impel.syntax.yaml.reader import read_yaml
from impel.syntax.yaml.source import Source, read_source
from impel.wording import normalised

# The key's line, and those below it that are not another key's.
EXTENDS_LINES = re.compile(r"(?:^|(?<=\A\ufeff))extends *:.*(?:\n[-\]# \t].*|\n\r?$)*\n?", re.MULTILINE)
_ABSTRACT_LINE = re.compile(r"^\ufeff?abstract *: +true\b", re.MULTILINE)


def parents_in(data: bytes, limits: Limits) -> list[str]:
    try:
        return parents_of(read_yaml(read_source("", data), limits, [])) if may_extend(data) else []
    except ContentError:
        return _parents_in_broken(data, limits)


def _parents_in_broken(data: bytes, limits: Limits) -> list[str]:
    """A file that does not parse is still a child, if the lines of its `extends` parse by themselves."""
    found = EXTENDS_LINES.search(decode(data))
    try:
        return parents_of(read_yaml(Source("", found[0]), limits, [])) if found else []
    except ContentError:
        return []


def may_extend(data: bytes) -> bool:
    # UTF-16 has a zero byte beside each letter.
    return b"extends" in data.replace(b"\0", b"")


def parents_of(root: nodes.Node) -> list[str]:
    extends = nodes.child(root, "extends") if isinstance(root, nodes.Mapping) else None
    listed = extends.items if isinstance(extends, nodes.Sequence) else [extends]
    return [normalised(each.text) for each in listed if isinstance(each, nodes.Scalar) and each.value is not None]


def is_abstract(root: nodes.Node) -> bool:
    return isinstance(flag := nodes.child(root, "abstract"), nodes.Scalar) and flag.value is True


def is_abstract_in(data: bytes, limits: Limits) -> bool:
    """A file that does not parse is still abstract, if a line of it says so."""
    if b"abstract" not in data.replace(b"\0", b""):
        return False
    try:
        return is_abstract(read_yaml(read_source("", data), limits, []))
    except ContentError:
        return bool(_ABSTRACT_LINE.search(decode(data)))


def children_by_parent(parents: Iterable[tuple[str, Sequence[str]]]) -> dict[str, list[str]]:
    """From each brain's name, with its parents' names."""
    children: dict[str, list[str]] = {}
    for name, named in parents:
        for parent in named:
            children.setdefault(parent, []).append(name)
    return children


def descendants(children: Mapping[str, Sequence[str]], names: Iterable[str]) -> Iterator[str]:
    """The nearest first, and each once, even where brains extend each other."""
    seen = set(found := list(names))
    for ancestor in found:
        for child in children.get(ancestor, ()):
            if child not in seen:
                seen.add(child)
                found.append(child)
                yield child
