"""One edit's operation, made on a text or on a plain document."""

from collections.abc import Callable
from typing import Any

from impel.runtime.requests.fields import path_text
from impel.syntax.patching import values
from impel.syntax.patching.plain_editor import PlainEditor
from impel.syntax.patching.text_editor import TextEditor
from impel.syntax.patching.values import MISSING, PatchError, value_at
from impel.syntax.yaml.nodes import Path
from impel.wording import normalised, quoted


def _located(document: Any, op: str, path: Path, value: Any) -> tuple[str, Path, Any]:
    """The same edit, checked, and with its missing parents moved from its path into its value."""
    reach = next((n for n in range(len(path)) if value_at(document, path[: n + 1]) in (MISSING, None)), len(path))
    holder = value_at(document, path[: min(reach, len(path) - 1)])
    step = path[min(reach, len(path) - 1)]
    if op == "insert" and (reach < len(path) - 1 or holder == {}) and len(path) > 1:
        return _located(document, "set", path[:-1], [value])
    is_there = value_at(document, path) is not MISSING
    if op == "set" and (is_there or (isinstance(holder, dict) and all(isinstance(s, str) for s in path[reach:]))):
        return op, path[: reach + 1], values.nested(path[reach + 1 :], value)
    if op == "insert" and isinstance(holder, list) and isinstance(step, int) and 0 <= step <= len(holder):
        return op, path, value
    if op == "remove":
        return op if is_there else "skip", path, None
    if op == "move" and is_there and type(value) is int and 0 <= value < len(holder):
        return op, path, value
    if op == "rekey" and is_there and isinstance(holder, dict) and isinstance(value, str):
        if normalised(value) != step and normalised(value) in holder:
            raise PatchError(f"{quoted(value)} is taken here. Choose another name.")
        return op, path, normalised(value)
    raise PatchError(f"The brain has no {path_text(path)} to {op}. It may just have been changed.")


def apply_to_text(editor: TextEditor | PlainEditor, op: str, path: Path, value: Any) -> None:
    op, path, value = _located(editor.meaning, op, path, value)
    if op == "remove":
        editor.remove(path)
    elif op == "set" and value_at(editor.meaning, path) is not MISSING:
        editor.assign(path, value)
    elif op == "set":
        editor.assign(path[:-1], values.with_entry(value_at(editor.meaning, path[:-1]), path[-1], value))
    elif op != "skip":
        change: Any = {"move": editor.reorder, "rekey": editor.rekey}.get(op, editor.insert)
        change(path, value)


def edited_document(document: Any, op: str, path: Path, value: Any) -> Any:
    op, path, value = _located(document, op, path, value)
    step = path[-1]
    changes: dict[str, Callable[[Any], Any]] = {
        "set": lambda held: values.with_entry(
            values.without_entry(held, step) if type(held) is list else held, step, value
        ),
        "insert": lambda held: values.with_entry(held, step, value),
        "remove": lambda held: values.without_entry(held, step),
        "move": lambda held: values.reordered(held, step, value),
        "rekey": lambda held: values.with_key(held, step, value),
    }
    return values.changed_at(document, path[:-1], changes[op]) if op in changes else document
