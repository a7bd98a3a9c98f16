"""Merges a brain's ancestors and its own file into one document, keeping where each part was written."""

from impel.content.extends.removed_actions import decider_without, without_actions
from impel.errors import Problem
from impel.syntax.yaml.nodes import Mapping, Node, Path, Scalar, Sequence, Unreadable, child, node_at
from impel.wording import did_you_mean, listed, normalised, quoted

# The mappings that merge. The entries of the first kind are names, and those of the second are keys.
SECTIONS = (
    "inputs",
    "targets",
    "tables",
    "memory",
    "events",
    "curves",
    "functions",
    "lookups",
    "values",
    "fuzzy",
    "networks",
    "considerations",
    "actions",
    "outputs",
    "deciders",
    "layers",
)
# These merge once every file is in, since the last columns say how to read the first CSV.
_ROWS = ("tables", "*", "rows")
_OF_NAMES = [
    *((section,) for section in SECTIONS),
    # These merge apart from the rest, since only some are inherited.
    ("scenarios",),
    ("targets", "*"),
    ("tables", "*", "columns"),
    _ROWS,
    ("actions", "*", "consider"),
    ("lookups", "*", "cells"),
    ("lookups", "*", "cells", "*"),
]
_OF_KEYS = [
    (),
    *((section, "*") for section in ("inputs", "memory", "events", "lookups", "actions", "layers")),
    ("considerations", "*"),
    ("targets", "*", "*"),
    ("tables", "*"),
    ("tables", "*", "columns", "*"),
    (*_ROWS, "*"),
    ("actions", "*", "consider", "*"),
]
# Keys that replace each other, by where they stand.
_RIVALS: dict[Path, dict[str, str]] = {
    (): {"decide": "layers", "layers": "decide"},
    ("actions", "*"): {"score": "consider", "consider": "score"},
}
_CONSIDERATIONS = (("considerations", "*"), ("actions", "*", "consider", "*"))
# What a consideration that was written out keeps, when an heir makes it a use.
KEPT_UNDER_USE = frozenset({"weight"})
_GATES = {"for", "when", "cooldown", "abort_if"}


def merges(path: Path) -> bool:
    """Whether a mapping at `path` merges with the inherited one, rather than replacing it."""
    return (pattern := _pattern_of(path)) in _OF_NAMES or pattern in _OF_KEYS


def is_merging_consideration(path: Path) -> bool:
    return _pattern_of(path) in _CONSIDERATIONS


def merges_by_name(path: Path) -> bool:
    """Whether it merges, and its entries are definitions rather than the format's keys."""
    return _pattern_of(path) in _OF_NAMES


def _pattern_of(path: Path) -> Path:
    pattern: Path = ()
    for step in path:
        pattern = (*pattern, "*" if pattern in _OF_NAMES else step)
    return pattern


class Merger:
    """Folds files in, ancestors first. No node of theirs is changed, since aliases share them."""

    def __init__(self, problems: list[Problem]) -> None:
        self._problems = problems
        self._merged: Mapping | None = None
        self._ever_named: dict[Path, set[str]] = {}
        self._removed_actions: dict[str, Node | None] = {}
        self.warnings: list[Problem] = []

    @property
    def _lacks_ancestor(self) -> bool:
        return self._merged is not None and "extends" in self._merged.lost

    def add(self, own: Mapping) -> Mapping:
        before = self._merged
        self._merged = merged = self._merge(before, own, (), ())
        if before is not None and (removed := _choosable(before) - _choosable(merged)):
            if isinstance(deciders := child(merged, "deciders"), Mapping):
                merged.values["deciders"] = deciders = deciders.copy()
                for name, decider in deciders.values.items():
                    if node_at(own, ("deciders", name)) is None:
                        deciders.values[name] = decider_without(decider, removed)
            if "decide" in merged.values and "decide" not in own.values:
                merged.values["decide"] = without_actions(merged.values["decide"], removed)
            if isinstance(layers := child(merged, "layers"), Mapping):
                merged.values["layers"] = layers = layers.copy()
                for name, layer in layers.values.items():
                    if node_at(own, ("layers", name, "decide")) is None:
                        layers.values[name] = without_actions(layer, removed)
        return merged

    def _merge(self, base: Node | None, own: Mapping, path: Path, pattern: Path) -> Mapping:
        merged = base.copy() if isinstance(base, Mapping) else Mapping(own.span)
        merged.span, merged.lost = own.span, merged.lost | own.lost
        has_names = pattern in _OF_NAMES
        if self._lacks_ancestor and not has_names:
            # What this definition lacks may be in the ancestor that could not be read.
            merged.lost |= {"extends"}
        for key, value in own.values.items():
            below = (*pattern, "*" if has_names else key)
            inherited = merged.values.get(key)
            if below == _ROWS:
                continue
            if isinstance(value, Scalar) and value.is_null:
                if has_names and key not in self._ever_named.get(path, ()):
                    self._report_idle_null(own, key, path, merged)
                if below == ("actions", "*"):
                    self._removed_actions[key] = inherited
                merged.remove(key)
                continue
            if below == ("actions", "*"):
                self._warn_of_lost_gates(own, key, self._removed_actions.pop(key, None))
            if has_names:
                self._ever_named.setdefault(path, set()).add(key)
            if (rival := _RIVALS.get(pattern, {}).get(key)) and rival not in own.values:
                merged.remove(rival)
            if below in _OF_NAMES or below in _OF_KEYS:
                if below == ("outputs",) and inherited is not None:
                    inherited, value = self._outputs_by_name(inherited), self._outputs_by_name(value)
                if below in _CONSIDERATIONS and inherited is not None:
                    inherited, value = _mergeable_considerations(inherited, value)
                if isinstance(value, Mapping):
                    value = self._merge(inherited, value, (*path, key), below)
                elif isinstance(value, Scalar) and value.is_empty and inherited is not None:
                    continue
            merged.put(key, own.keys[key], value)
        return merged

    def _warn_of_lost_gates(self, own: Mapping, action: str, removed: Node | None) -> None:
        """For what reads like a change to one key, but stands for the whole action."""
        value = own.values[action]
        if not isinstance(removed, Mapping) or not isinstance(value, Mapping):
            return
        if lost := sorted((removed.values.keys() & _GATES) - value.values.keys()):
            cause = f"{action} was removed by an earlier brain, and starts afresh here"
            message = f"{cause}, so it has lost its {listed(map(quoted, lost))}. Write what it should have."
            self.warnings.append(own.keys[action].warning(message))

    def _report_idle_null(self, own: Mapping, key: str, path: Path, merged: Mapping) -> None:
        merged.lost |= {key}
        if not self._lacks_ancestor:
            hint = did_you_mean(key, self._ever_named.get(path, ())) or ' For an empty definition, write "{}".'
            message = f"null removes an inherited name, but nothing called {quoted(key)} is inherited."
            self._problems.append(own.keys[key].problem(message + hint))

    def _outputs_by_name(self, outputs: Node) -> Node:
        """`[a, b]` as `{a: a, b: b}`, so that either form merges with the other."""
        if not isinstance(outputs, Sequence):
            return outputs
        named = Mapping(outputs.span)
        for item in outputs.items:
            if not isinstance(item, Unreadable):
                named.put(normalised(item.text if isinstance(item, Scalar) else item.span.text), item.span, item)
        self._ever_named.setdefault(("outputs",), set()).update(named.values)
        return named


def _choosable(root: Mapping) -> set[str]:
    """The names that a decider can hold."""
    sections = (child(root, section) for section in ("actions", "deciders"))
    return {name for section in sections if isinstance(section, Mapping) for name in section.values}


def _mergeable_considerations(inherited: Node, own: Node) -> tuple[Node, Node]:
    """A `use` takes the place of one that was written out, whose keys would else override all that it brings."""
    before, after = _as_use(inherited), _as_use(own)
    if not isinstance(before, Mapping) or not isinstance(after, Mapping):
        return inherited, own
    if "use" not in before.values and isinstance(use := child(after, "use"), Scalar) and not use.is_null:
        before = before.copy()
        for key in before.values.keys() - KEPT_UNDER_USE:
            before.remove(key)
    return before, after if before.values.keys() - {"use"} else own


def _as_use(consideration: Node) -> Node:
    if not isinstance(consideration, Scalar) or not isinstance(consideration.value, str):
        return consideration
    return Mapping(consideration.span, {"use": consideration}, {"use": consideration.span})
