"""A world's text, with the changes of names that are planned for it."""

from collections.abc import Callable, Iterator
from functools import cached_property, partial
from typing import Any

from impel.limits import Limits
from impel.schema.base import Definition, ExpressionText
from impel.schema.world import WorldDefinition
from impel.syntax.expressions.tokens import tokenise
from impel.syntax.patching import values
from impel.syntax.patching.lines import Splice, spliced
from impel.syntax.patching.text_editor import TextEditor
from impel.syntax.patching.values import MISSING, PatchError, is_same, value_at, with_value
from impel.syntax.yaml.nodes import Path

# Takes a name with its dots, and whether it follows "is".
Renamer = Callable[[str, bool], str]


class WorldText:
    """Every path is one of the world as it was."""

    def __init__(self, source: str, limits: Limits) -> None:
        """Raises PatchError or ValidationError if it is no world."""
        self._source, self._limits = source, limits
        self.plain: Any = TextEditor(source, limits).meaning
        self.definition = WorldDefinition.model_validate(self.plain)
        self._values: dict[Path, Any] = {}
        self._keys: dict[Path, str] = {}

    @cached_property
    def parts(self) -> list[tuple[Path, Any]]:
        """Everything in the definition, with its path."""
        return list(_parts(self.definition, ()))

    def assign(self, path: Path, value: Any) -> None:
        self._values[path] = value

    def rekey(self, path: Path, key: str) -> None:
        if key != path[-1] and value_at(self.plain, path) is not MISSING:
            self._keys[path] = key

    def replace(self, path: Path, old: str, new: str) -> None:
        """A name that stands alone, or in a list."""
        held = value_at(self.plain, path)
        for place in [(*path, index) for index in range(len(held))] if isinstance(held, list) else [path]:
            if value_at(self.plain, place) == old:
                self.assign(place, new)

    def rename_in_expressions(self, below: Path, renamer: Renamer) -> None:
        for path, part in self.parts:
            if isinstance(part, ExpressionText) and path[: len(below)] == below:
                # A quantity or a metric may be written as its bare expression.
                place = path if value_at(self.plain, path) is not MISSING else path[:-1]
                if isinstance(text := self._values.get(place, value_at(self.plain, place)), str):
                    self.assign(place, renamed_in(text, renamer))

    def written(self) -> str:
        """Raises PatchError if its anchors do not allow the changes."""
        editor, wanted = TextEditor(self._source, self._limits), self.plain
        for path, value in self._values.items():
            if not is_same(value_at(self.plain, path), value):
                wanted = with_value(wanted, path, value)
                if value_at(editor.meaning, path) is MISSING:
                    editor.assign(path[:1], with_value(editor.meaning, path, value)[path[0]])
                else:
                    # Changed where it stands, it stays shared with its aliases, which mostly want the same.
                    editor.assign(path, value)
        # The deepest first, so that the paths of the others still hold.
        for path, key in sorted(self._keys.items(), key=lambda item: -len(item[0])):
            if value_at(wanted, (*path[:-1], key)) is not MISSING:
                raise PatchError(f"It has {key} already.")
            wanted = values.changed_at(wanted, path[:-1], partial(values.with_key, old=path[-1], new=key))
            # Through an anchor, it may have been done already.
            if value_at(editor.meaning, path) is not MISSING:
                editor.rekey(path, key)
        # An anchor may also have reached a kind that should stay as it was.
        editor.assign((), wanted)
        if not is_same(editor.meaning, wanted):
            raise PatchError("Its anchors tie kinds with different brains together.")
        return editor.source


def renamed_in(expression: str, renamer: Renamer) -> str:
    tokens: list[Any] = [token for token in tokenise(expression) if token.type not in ("NOT", "HEDGE")]
    kinds = ["", *(token.type for token in tokens), ""]
    splices = [
        Splice(token.start_pos, token.end_pos, name)
        for token, before, after in zip(tokens, kinds, kinds[2:], strict=False)
        if token.type in ("NAME", "PART")
        and after != "OPEN"
        and (name := renamer(token.value, before == "IS")) != token.value
    ]
    return spliced(expression, splices)


def _parts(value: Any, path: Path) -> Iterator[tuple[Path, Any]]:
    yield path, value
    if isinstance(value, Definition):
        fields = type(value).__pydantic_fields__
        value = {field.alias or name: getattr(value, name) for name, field in fields.items()}
    for step, part in value.items() if isinstance(value, dict) else enumerate(value) if type(value) is list else ():
        yield from _parts(part, (*path, step))
