"""Writes out each use of a named consideration or decider, so that the rest of the compiler meets none.

A copy has the path that it would have if it were written in place. So it has its own sites, draws and machines'
states, and giving a part a name changes none of them. `Document.written` leads from that path to its text.
"""

from collections.abc import Callable, Mapping
from functools import partial
from typing import NamedTuple, TypeVar

from impel.compiler.references import Place
from impel.compiler.symbols.context import Context
from impel.compiler.symbols.ordering import Deferred
from impel.schema.actions import Action, Consideration
from impel.schema.base import ExpressionText
from impel.schema.brain import BrainDefinition
from impel.schema.deciders import AnyDecider, Utility, with_inner_deciders
from impel.schema.uses import considerations_of
from impel.syntax.yaml.nodes import Path, node_at
from impel.wording import quoted, suggest_or_list

_Part = TypeVar("_Part")

# Each use is a copy, so thirty deciders that each use the last one twice would never finish compiling.
_MOST_COPIED = 5_000
# What stands for an invalid part, so that checking goes on.
_NO_CONSIDERATION = Consideration.model_construct(input=ExpressionText("0"), range=[0.0, 1.0])


class _Expanded(NamedTuple):
    decider: AnyDecider
    depth: int = 1
    # How many deciders it holds, itself included, and how many of them are copies.
    size: int = 1
    copied: int = 0


_NO_DECIDER = _Expanded(Utility.model_construct(utility=[]))


def expanded(context: Context, brain: BrainDefinition) -> BrainDefinition:
    """A consideration keeps its `use`, beside all the keys that it takes from there."""
    return _Expansion(context, brain).brain()


class _Expansion:
    def __init__(self, context: Context, brain: BrainDefinition) -> None:
        self._context, self._document = context, context.document
        self._brain = brain
        self._considerations = self._deferred("considerations", brain.considerations, self._consideration)
        self._deciders = self._deferred("deciders", brain.deciders, self._whole_decider)

    def _deferred(
        self, section: str, parts: Mapping[str, object], expand: Callable[..., _Part]
    ) -> dict[str, Deferred[_Part]]:
        return {
            name: Deferred(name, self._document.key_span((section, name)), partial(expand, (section, name), part))
            for name, part in parts.items()
        }

    def brain(self) -> BrainDefinition:
        brain, context = self._brain, self._context
        for name in (name for name in brain.deciders if name in brain.actions):
            where = self._document.key_span(("actions", name)).seen_from(self._document.key_span(("deciders", name)))
            message = f"{quoted(name)} is already an action ({where}). Rename one of them."
            context.report_at_name(("deciders", name), message)
        for consideration in self._considerations.values():
            context.ordering.resolve(consideration)
        for decider in self._deciders.values():
            context.ordering.resolve(decider)
        sections: dict[str, object] = {
            "considerations": {name: each.result for name, each in self._considerations.items()},
            "actions": {name: self._action(name, action) for name, action in brain.actions.items()},
        }
        if brain.deciders:
            sections["deciders"] = {name: (each.result or _NO_DECIDER).decider for name, each in self._deciders.items()}
            roots = {root.layer: self._whole_decider(root.path, root.decider).decider for root in brain.roots}
            sections["decide"] = roots.get("")
            sections["layers"] = {
                name: layer.model_copy(update={"decide": roots[name]}) for name, layer in brain.layers.items()
            }
        return brain.model_copy(update=sections)

    def _action(self, name: str, action: Action) -> Action:
        if all(each.use is None for _, each in considerations_of(name, action)):
            return action
        held = {path[-1]: self._consideration(path, each) for path, each in considerations_of(name, action)}
        return action.model_copy(update={"consider": held if isinstance(action.consider, dict) else [*held.values()]})

    def _consideration(self, path: Path, written: Consideration) -> Consideration:
        context, name = self._context, written.use
        if name is None:
            return written
        place = (*path, "use") if node_at(self._document.root, (*path, "use")) else path
        context.references.targets[Place(place)] = ("considerations", name)
        if name not in self._considerations:
            self._report_unknown(name, place)
        elif (named := context.ordering.need(self._considerations[name])) and named is not _NO_CONSIDERATION:
            return named.model_copy(update=written.overrides | {"use": name})
        return _NO_CONSIDERATION

    def _report_unknown(self, name: str, place: Path) -> None:
        lost: list[Path] = [("considerations", name), ("extends",)]
        if name in self._document.stray_names or any(map(self._document.is_lost, lost)):
            return
        hint = suggest_or_list(name, self._considerations) if name.isidentifier() else ""
        if place[-1] != "use" and (name in self._brain.inputs or name in self._brain.values or not hint):
            hint = f" To consider an expression, write {quoted(f'{{input: {name}}}')}."
        self._context.report(place, f"There is no consideration {quoted(name)}.{hint}")

    def _whole_decider(self, path: Path, decider: AnyDecider) -> _Expanded:
        whole, limits = self._decider(path, decider), self._context.limits
        if whole.copied and whole.depth > limits.nesting:
            cause = f"is nested deeper than {limits.exceeded('nesting', 'levels')}"
        elif whole.copied > _MOST_COPIED:
            cause = f"has over {_MOST_COPIED:,} deciders. Each use is a copy, so use fewer."
        else:
            return whole
        self._context.report_at_name(path, f"With the deciders that it uses written out, this {cause}")
        return _NO_DECIDER

    def _decider(self, path: Path, decider: AnyDecider) -> _Expanded:
        if used := self._document.uses.get(path):
            self._context.references.targets[Place(path)] = used
            named = self._context.ordering.need(self._deciders[str(used[1])]) or _NO_DECIDER
            return named._replace(copied=named.size)
        parts: list[_Expanded] = []

        def replaced(way: Path, inner: AnyDecider) -> AnyDecider:
            parts.append(self._decider((*path, *way), inner))
            return parts[-1].decider

        return _Expanded(
            with_inner_deciders(decider, replaced),
            1 + max((each.depth for each in parts), default=0),
            1 + sum(each.size for each in parts),
            sum(each.copied for each in parts),
        )
