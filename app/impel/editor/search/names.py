"""The names that one file writes. It needs no compiling, so a brain with mistakes is searched as any other."""

import json
import re
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from typing import Any, Literal, NamedTuple

from impel.content.extends.inheritance import SECTIONS
from impel.errors import ContentError
from impel.limits import Limits
from impel.schema.json_schema import SCHEMA_FILE, WORLD_SCHEMA_FILE, schema_files
from impel.syntax.yaml.nodes import Mapping, Node, Path, Scalar, Sequence
from impel.syntax.yaml.reader import read_yaml
from impel.syntax.yaml.source import Source, Span
from impel.wording import normalised

# Any character beyond ASCII may be part of a name, as in an expression.
_WORD = r"[A-Za-z_\x80-\U0010ffff][\w\x80-\U0010ffff]*"
_NAME = re.compile(rf"(?<!\w){_WORD}(?:\.{_WORD})*")
_PROSE = ("description", "map", "colour")
_WORLD_SECTIONS = ("quantities", "curves", "values", "objects", "agents", "spawners", "metrics")


class Occurrence(NamedTuple):
    role: Literal["definition", "removal", "use", "text"]
    path: Path
    span: Span


class Names(NamedTuple):
    # By the folded name. A member's variable is defined as `group.name`, which is how expressions use it.
    occurrences: dict[str, list[Occurrence]]
    parents: list[str]


def folded(text: str) -> str:
    return normalised(text).casefold()


# A search is asked again at each letter.
@lru_cache(maxsize=4096)
def names_in(text: str, is_world: bool, limits: Limits) -> Names:
    source = Source("", text)
    try:
        root = read_yaml(source, limits, [])
        occurrences = [*_Reader(is_world).below(root, (), [_schema(is_world)])]
    except ContentError:
        occurrences = [(each[0], Occurrence("text", (), Span(source, *each.span()))) for each in _NAME.finditer(text)]
    return Names(
        by_name(occurrences), [normalised(name) for name, each in occurrences if each.path[:1] == ("extends",)]
    )


def by_name(occurrences: Iterable[tuple[str, Occurrence]]) -> dict[str, list[Occurrence]]:
    found: dict[str, list[Occurrence]] = {}
    for name, occurrence in occurrences:
        found.setdefault(folded(name), []).append(occurrence)
    return found


@cache
def _schema(is_world: bool) -> Any:
    return json.loads(schema_files()[WORLD_SCHEMA_FILE if is_world else SCHEMA_FILE])


class _Reader:
    """Follows the JSON Schema down the file, to tell the format's own keys from names."""

    def __init__(self, is_world: bool) -> None:
        self._is_world = is_world
        self._defines = _defines_in_world if is_world else _defines_in_brain

    def below(self, node: Node, path: Path, forms: list[Any]) -> Iterator[tuple[str, Occurrence]]:
        if isinstance(node, Scalar) and isinstance(node.value, str):
            yield from self._in_text(node, path)
        elif isinstance(node, Sequence):
            items = self._forms([form.get("items") for form in forms])
            for index, item in enumerate(node.items):
                yield from self.below(item, (*path, index), items)
        elif isinstance(node, Mapping):
            for key, value in node.values.items():
                own = [form["properties"][key] for form in forms if key in form.get("properties", ())]
                if own and key in _PROSE and isinstance(value, Scalar):
                    continue
                if not own and path != ("scenarios",):
                    yield self._of_key(key, node.keys[key], value, (*path, key))
                parts = own or [form.get("additionalProperties") for form in forms]
                yield from self.below(value, (*path, key), self._forms(parts))

    def _forms(self, schemas: list[Any]) -> list[Any]:
        forms = []
        for each in filter(lambda each: isinstance(each, dict), schemas):
            if "$ref" in each:
                forms += self._forms([_schema(self._is_world)["definitions"][each["$ref"].rpartition("/")[2]]])
            else:
                forms += self._forms(each["anyOf"]) if "anyOf" in each else [each]
        return forms

    def _of_key(self, key: str, span: Span, value: Node, path: Path) -> tuple[str, Occurrence]:
        match path:
            case ("targets", group, _) | ("tables", group, "columns", _) | ("tables", group, "rows", _, _):
                name = f"{group}.{key}"
            case _:
                name = key
        if not self._defines(path):
            return name, Occurrence("use", path, span)
        return name, Occurrence("removal" if isinstance(value, Scalar) and value.is_null else "definition", path, span)

    def _in_text(self, node: Scalar, path: Path) -> Iterator[tuple[str, Occurrence]]:
        # A brain's name may hold spaces and hyphens.
        if path[:1] == ("extends",) or (self._is_world and path[2:] == ("brain",)):
            yield node.text, Occurrence("use", path, node.part(0, len(node.text)))
            return
        is_name = bool(path) and (isinstance(path[-1], int) or path[-1] == "machine") and self._defines(path)
        for match in _NAME.finditer(node.text):
            yield match[0], Occurrence("definition" if is_name else "use", path, node.part(*match.span()))


def _defines_in_brain(path: Path) -> bool:
    match path:
        case ("scenarios", *_) | ("outputs", int()) | ("tables", _, "rows", _, _, *_):
            return False
        case (section, str()):
            return section in SECTIONS or path == ("decide", "machine")
        case (
            ("targets", _, _)
            | ("tables", _, "columns" | "rows", _)
            | ("actions", _, "consider", str())
            | ("fuzzy" | "networks", _, "outputs", _)
            | ("events", _, "fields", _)
            | ("functions", _, "parameters", int())
            | ("decide" | "layers" | "deciders", *_, "states", _)
            | ("decide" | "layers" | "deciders", *_, "machine")
            | (*_, "sets", _)
            | (*_, "values" | "tags", int())
        ):
            return True
    return False


def _defines_in_world(path: Path) -> bool:
    match path:
        case (section, str()):
            return section in _WORLD_SECTIONS
        case ("objects" | "agents", _, "quantities" | "senses" | "values" | "contacts", _) | (*_, "values", int()):
            return True
    return False
