"""Validates a document, and keeps going past each mistake so that all are found in one run.

Each invalid part is reported, then cut out or fixed, until what remains is a valid model for the
compiler to check in its turn. The tree remembers the cuts, so one mistake is not reported as several.
"""

import re
from typing import Any, TypeVar

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from impel.errors import ContentError, Problem
from impel.schema.base import Definition
from impel.schema.brain import BrainDefinition
from impel.schema.messages import message_for
from impel.schema.uses import uses_in
from impel.syntax.yaml.nodes import Document, Mapping, Node, Path, Scalar, Sequence, child, to_plain
from impel.syntax.yaml.source import Span
from impel.syntax.yaml.typos import typo_in
from impel.wording import listed, nearest, quoted, typo_of

_Model = TypeVar("_Model", bound=Definition)
_NEEDED = ("sets", "states")


def validate(document: Document, problems: list[Problem]) -> tuple[BrainDefinition, Document]:
    """The model of all that is valid in `document`, and the document that it stands for."""
    definition, document = validate_as(BrainDefinition, document, problems)
    return definition, document.with_uses(uses_in(definition))


def validate_as(model: type[_Model], document: Document, problems: list[Problem]) -> tuple[_Model, Document]:
    """Raises ContentError if the root itself is beyond fixing."""
    is_copy = False
    while True:
        try:
            return model.model_validate(to_plain(document.root)), document
        except ValidationError as failure:
            if not is_copy:
                # Aliases and other brains share these nodes, and must not see the cuts.
                document, is_copy = Document(_copied(document.root)), True
            round_ = _Round(document, problems)
            for error in sorted(failure.errors(include_url=False), key=lambda error: not _is_about_key(error)):
                round_.handle(error)
            round_.apply()


def _is_about_key(error: ErrorDetails) -> bool:
    return error["loc"][-1:] == ("[key]",) and error["input"] == error["loc"][-2]


def _copied(node: Any) -> Any:
    if isinstance(node, Mapping):
        return Mapping(node.span, {k: _copied(v) for k, v in node.values.items()}, dict(node.keys), node.lost)
    return Sequence(node.span, [_copied(item) for item in node.items]) if isinstance(node, Sequence) else node


class _Round:
    """Reports one validation's errors, and gathers the cuts and renamings that get past them."""

    def __init__(self, document: Document, problems: list[Problem]) -> None:
        self._document = document
        self._problems = problems
        self._cuts: dict[Node, set[str | int]] = {}
        self._bad_keys: set[Path] = set()
        self._renames: list[tuple[Mapping, str, str]] = []

    def handle(self, error: ErrorDetails) -> None:
        path = self._existing(error["loc"])
        node = self._document.node(path)
        context = error.get("ctx", {})
        if error["type"] == "unknown_keys":
            assert isinstance(node, Mapping)
            for key in context["unknown"]:
                self._unknown_key(node, key, context["known"], context["model"])
            return
        is_key = _is_about_key(error)
        # A typo in a key, such as a colon with no space, garbles its value too.
        is_echo = self._document.is_damaged(path) or path in self._bad_keys
        # With every one of them cut out, a variable seems to have no sets, and a machine no states.
        is_echo |= error["type"] == "mistake" and any(_has_lost_all(child(node, key)) for key in _NEEDED)
        if is_key:
            self._bad_keys.add(path)
            self._document.stray_names.update(re.findall(r"\w+", str(path[-1])))
        path = self._existing((*path, *context.get("at", ())))
        if is_key or not is_echo:
            is_empty = isinstance(node, Scalar) and node.is_empty
            is_lack = error["type"] == "missing" or "is_lack" in context
            names_it = is_key or is_empty or (is_lack and bool(path) and isinstance(path[-1], str))
            span = self._document.key_span(path) if names_it else self._document.span(path)
            self._report(span, message_for(error, node, path), is_scalar=is_key or isinstance(node, Scalar))
        if not path:
            raise ContentError(self._problems)
        self._cuts.setdefault(self._document.node(path[:-1]), set()).add(path[-1])

    def _existing(self, location: Path) -> Path:
        """The part of a pydantic location that is in the document, without the tags of unions."""
        node: Node = self._document.root
        path = []
        for step in location:
            if (below := child(node, step)) is not None:
                node = below
                path.append(step)
        return tuple(path)

    def _report(self, span: Span, message: str, is_scalar: bool) -> None:
        self._problems.append((is_scalar and typo_in(span)) or span.problem(message))

    def _unknown_key(self, node: Mapping, key: str, known: list[str], model: Any) -> None:
        meant = None
        if key in model.foreign_keys:
            hint = model.foreign_keys[key]
        else:
            meant = (typo_of if model.has_lookalikes else nearest)(key, known)
            choices = [name for name in known if name != "description"]
            hint = f'Did you mean "{meant}"?' if meant else f"The keys here are {listed(choices)}."
        self._report(node.keys[key], f"There is no key {quoted(key)} here. {hint}", is_scalar=True)
        value = node.values[key]
        has_content = not (isinstance(value, Scalar) and value.is_empty)
        if meant and meant not in node.values and has_content and _is_close(key, meant):
            self._renames.append((node, key, meant))
        else:
            self._cuts.setdefault(node, set()).add(key)
            self._document.stray_names.update([key], value.values if isinstance(value, Mapping) else ())

    def apply(self) -> None:
        for mapping, key, meant in self._renames:
            mapping.put(meant, mapping.keys[key], mapping.values[key])
            mapping.remove(key)
        for parent, steps in self._cuts.items():
            if isinstance(parent, Sequence):
                parent.items = [item for index, item in enumerate(parent.items) if index not in steps]
                parent.is_damaged = True
            elif isinstance(parent, Mapping):
                parent.lost |= set(map(str, steps))
                for step in steps:
                    parent.remove(str(step))


def _has_lost_all(node: Node | None) -> bool:
    return isinstance(node, Mapping) and node.is_damaged and not node.values


def _is_close(key: str, meant: str) -> bool:
    """Close enough to check the value as `meant`, with no fear of blaming it for a wrong guess."""
    return len(set(key.lower()) ^ set(meant)) <= 2
