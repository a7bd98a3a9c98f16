"""Follows a rename into the worlds in which the renamed brains play, so that each plays as before.

A world's new text is a draft named as its file is, such as `meadow.world`, which is saved with the brain's.
"""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from pydantic import ValidationError

from impel.compiler.compiled import CompiledBrain
from impel.editor.drafts.folder import DraftFolder
from impel.editor.drafts.patches import source_in
from impel.editor.drafts.world_text import WorldText, renamed_in
from impel.errors import ContentError
from impel.schema.base import ExpressionText
from impel.schema.world import AgentKind, Emission, Quantity, Sense
from impel.syntax.expressions.tokens import LanguageError
from impel.syntax.patching.values import PatchError
from impel.syntax.yaml.nodes import Path
from impel.tools.simulation.loading import world_from
from impel.tools.simulation.world import BODY, MOTION
from impel.wording import listed, quoted

_EFFECTS = ("effects", "during", "each_tick", "set")


class Versions(NamedTuple):
    """A brain before the rename, and after it."""

    before: CompiledBrain
    after: CompiledBrain


class Followed(NamedTuple):
    sources: dict[str, str]
    warnings: list[str]


class _CannotFollowError(Exception):
    pass


def worlds_followed(
    before: DraftFolder, after: DraftFolder, brains: Mapping[str, Versions], old: str, new: str
) -> Followed:
    """A world that cannot follow is left as it is, and named in a warning."""
    followed = Followed({}, [])
    changed = [name for name, each in brains.items() if _outside(each.before) != _outside(each.after)]
    for name, (file, *_) in before.worlds.items() if changed else ():
        try:
            if not any(brain.encode() in before.read(file).replace(b"\0", b"") for brain in changed):
                continue
            if (text := _followed(before, after, name, brains, old, new)) != source_in(before, file):
                followed.sources[f"{name}.world"] = text
        except _CannotFollowError as error:
            followed.warnings.append(f"The world {name} still uses {quoted(old)}, so fix it by hand. {error}")
        except (ContentError, PatchError, ValidationError, LanguageError):
            followed.warnings.append(f"The world {name} has mistakes, so the rename has not reached it.")
    return followed


def _followed(
    before: DraftFolder, after: DraftFolder, name: str, brains: Mapping[str, Versions], old: str, new: str
) -> str:
    file = before.only_world(name)
    source, faults = source_in(before, file), list[str]()
    if not any(agent.brain in brains for agent in WorldText(source, before.limits).definition.agents.values()):
        return source
    try:
        warnings = len(world_from(before, file, source.encode()).compiled.warnings)
    except ContentError:
        # As when the draft has an input that the world does not supply yet.
        warnings = None
    for is_thorough in (True, False):
        plan = _Plan(WorldText(source, before.limits), after, brains, old, new)
        try:
            text = plan.written(is_thorough)
            if warnings is None or len(found := world_from(after, file, text.encode()).compiled.warnings) <= warnings:
                return text
            faults.append(found[-1].message)
        except PatchError as error:
            faults.append(str(error))
        except ContentError as error:
            faults.append(error.problems[0].message)
    raise _CannotFollowError(faults[-1])


def _variables(brain: CompiledBrain) -> list[str]:
    members = (f"{group.name}.{each.name}" for group in brain.groups for each in group.inputs)
    return [*(each.name for each in brain.inputs), *members]


def _outside(brain: CompiledBrain) -> set[Path]:
    """The names by which a world knows a brain."""
    return {
        *(("variable", *name.split(".")) for name in _variables(brain)),
        *(("group", each.name) for each in brain.groups),
        *(("action", each.name) for each in brain.actions),
        *(("output", each.name) for each in brain.outputs),
        *(("event", name) for name in brain.handlers),
        *(("field", name, each.name) for name, handler in brain.handlers.items() for each in handler.fields),
        *(("value", name) for name in brain.enum_names),
        *(("value", row) for table in brain.tables for row in table.names),
        *(("tag", name) for name in brain.tag_bits.names),
        *(("chosen", name) for name in brain.group_names),
        *(("chosen", table.name, each.name) for table in brain.tables for each in table.columns),
    }


class _Plan:
    def __init__(self, text: WorldText, after: DraftFolder, brains: Mapping[str, Versions], old: str, new: str) -> None:
        self._text, self._world, self._old, self._new = text, text.definition, old, new
        self._brains = {}
        for kind, agent in self._world.agents.items():
            if agent.brain in brains:
                self._brains[kind] = brains[agent.brain]
            elif agent.brain in after.files:
                with suppress(ContentError):
                    self._brains[kind] = Versions(*[after.blueprint(agent.brain).compiled] * 2)

    def written(self, is_thorough: bool) -> str:
        """If `is_thorough`, the world's own quantity, enum value or tag of the same name is renamed too."""
        lost = {kind: _outside(before) - _outside(after) for kind, (before, after) in self._brains.items()}
        unfilled = [
            (kind, ".".join(map(str, name[1:])))
            for kind, names in lost.items()
            for name in sorted(names)
            if self._follow(kind, name)
        ]
        if is_thorough and unfilled and self._can_rename_quantity():
            self._rename_quantity()
        else:
            for kind, variable in unfilled:
                self._fill(kind, variable)
        if is_thorough and any(("value", self._old) in names for names in lost.values()):
            self._rename_enum_value()
        if is_thorough and any(("tag", self._old) in names for names in lost.values()):
            self._rename_tag()
        return self._text.written()

    def _follow(self, kind: str, name: Path) -> bool:
        """Whether it is a variable that the world filled by its name, which is left to do."""
        text, agent, path, old, new = self._text, self._world.agents[kind], ("agents", kind), self._old, self._new
        match name:
            case ("variable", *group, last) if last == old and ("group", *group) not in self._lost_groups(kind):
                variable = ".".join(map(str, name[1:]))
                text.rekey((*path, "inputs", variable), _with_last(variable, new))
                return variable not in agent.inputs and variable in self._readable(agent)
            case ("group", _):
                self._rename_sense(agent, path)
            case ("action", _):
                text.rekey((*path, "actions", old), new)
            case ("output", _):
                text.rename_in_expressions(path, lambda word, _: _with_start(word, f"output.{old}", f"output.{new}"))
            case ("chosen", *_, last) if last == old:
                written = ".".join(map(str, name))
                text.rename_in_expressions(path, lambda word, _: _with_start(word, written, _with_last(written, new)))
            case ("event", _):
                self._rename_event(agent, path)
            case ("field", str(event), last) if last == old and event in self._brains[kind].after.handlers:
                self._rename_field(agent, event)
        return False

    def _lost_groups(self, kind: str) -> set[Path]:
        before, after = self._brains[kind]
        return {each for each in _outside(before) - _outside(after) if each[0] == "group"}

    def _sensed(self, name: str, sense: Sense) -> set[str]:
        """The quantities that all of its kinds have."""
        kinds = [self._world.kinds[kind] for kind in sense.of or [name] if kind in self._world.kinds]
        return set.intersection(*(set(kind.quantities) for kind in kinds)) if kinds else set()

    def _readable(self, agent: AgentKind) -> set[str]:
        own = [*agent.quantities, *agent.values, *self._world.quantities, *self._world.values, *BODY, "tick"]
        sensed = [
            f"{name}.{each}"
            for name, sense in agent.senses.items()
            for each in (*BODY, "distance", *self._sensed(name, sense))
        ]
        return {*own, *sensed, *["speed"] * bool(agent.speed)}

    def _users_of(self, name: Path) -> list[str]:
        """The brains of this world that still have a name after the rename."""
        kinds = (kind for kind, (_, after) in self._brains.items() if name in _outside(after))
        return sorted({self._world.agents[kind].brain for kind in kinds})

    def _can_rename_quantity(self) -> bool:
        """Whether the name means only quantities and values in this world, and no other brain goes by it."""
        world, old, kinds = self._world, self._old, self._world.kinds.values()
        declared = {*world.quantities, *world.values}
        declared |= {name for kind in kinds for name in (*kind.quantities, *kind.values)}
        others = {*world.kinds, *world.curves, "x", "y", "z", *(name for kind in kinds for name in kind.senses)}
        others |= {
            value
            for _, part in self._text.parts
            if isinstance(part, Quantity)
            for value in part.values or part.tags or ()
        }
        kept = {
            name[-1]
            for before, after in self._brains.values()
            for name in _outside(before) & _outside(after)
            if name[0] in ("variable", "field", "value")
        }
        return old in declared - others - kept and self._new not in declared | others | kept

    def _rename_quantity(self) -> None:
        def renamed(word: str, is_term: bool = False) -> str:
            parts = [self._new if part == self._old else part for part in word.split(".")]
            return word if is_term or word.startswith(brains_own) else ".".join(parts)

        tables = (table for _, after in self._brains.values() for table in after.tables)
        brains_own = ("output.", *(f"chosen.{table.name}." for table in tables))
        self._text.rename_in_expressions((), renamed)
        for path, part in self._text.parts:
            is_declaration = path[-2:-1] in (("quantities",), ("values",)) and (
                len(path) == 2 or (len(path) == 4 and path[0] in ("objects", "agents"))
            )
            if is_declaration or (isinstance(part, ExpressionText) and path[-2:-1] and path[-2] in _EFFECTS):
                self._text.rekey(path, renamed(str(path[-1])))
            elif len(path) == 3 and path[-1] == "gauge":
                self._text.replace(path, self._old, self._new)

    def _rename_enum_value(self) -> None:
        if self._users_of(("value", self._old)):
            return
        self._text.rename_in_expressions((), lambda word, _: self._new if word == self._old else word)
        for path, part in self._text.parts:
            if isinstance(part, Quantity):
                self._text.replace((*path, "values"), self._old, self._new)

    def _rename_tag(self) -> None:
        text, old, new = self._text, self._old, self._new
        if self._users_of(("tag", old)):
            return
        text.rename_in_expressions((), lambda word, is_term: new if is_term and word == old else word)
        for path, part in text.parts:
            if isinstance(part, Quantity) and part.tags:
                text.replace((*path, "tags"), old, new)
                text.replace((*path, "start"), old, new)
            elif path[-2:-1] and path[-2] in (*_EFFECTS, "inputs") and str(path[-1]).endswith(f".{old}"):
                text.rekey(path, _with_last(str(path[-1]), new))

    def _fill(self, kind: str, variable: str) -> None:
        """Maps the renamed variable to what filled it. The brain's effects then pass it by, so they are written out."""
        agent, path = self._world.agents[kind], ("agents", kind)
        self._text.assign((*path, "inputs", _with_last(variable, self._new)), variable)
        for action in self._brains[kind].before.actions:
            act, groups, effects = agent.actions.get(action.name), action.definition.groups, action.definition.effects
            group = target if (target := agent.target_sense(action.name, groups)) in groups else None
            is_affected = any(
                name == variable or renamed_in(text, lambda word, _: _with_start(word, variable, "")) != text
                for name, text in effects.items()
            )
            if not is_affected or (act and "effects" in act.model_fields_set):
                continue
            sensed = self._sensed(group, agent.senses[group]) if group and group in agent.senses else ()
            writable = {*agent.quantities, *self._world.quantities, *MOTION}
            writable |= {f"{group}.{name}" for name in (*sensed, *MOTION)}
            ours = partial(_in_action, group, groups)
            written = {
                ours(name): renamed_in(text, ours)
                for name, text in effects.items()
                if name in writable and name not in agent.inputs
            }
            if written:
                self._text.assign((*path, "actions", action.name, "effects"), written)

    def _rename_sense(self, agent: AgentKind, path: Path) -> None:
        text, old, new = self._text, self._old, self._new
        if old not in agent.senses:
            return
        text.rekey((*path, "senses", old), new)
        if agent.senses[old].of is None and old in self._world.kinds:
            text.assign((*path, "senses", old, "of"), old)
        # Where it begins and how many are the world's expressions, in which a kind is a group.
        for key in agent.model_fields_set - {"count"}:
            text.rename_in_expressions(
                (*path, key), lambda word, is_term: word if is_term else _with_start(word, old, new)
            )
        for name in agent.inputs:
            text.rekey((*path, "inputs", name), _with_start(name, old, new) if "." in name else name)
        for name in agent.actions:
            text.replace((*path, "actions", name, "target"), old, new)

    def _emissions(self, event: str) -> Iterator[tuple[Path, Emission]]:
        return ((path, part) for path, part in self._text.parts if isinstance(part, Emission) and part.type == event)

    def _rename_event(self, agent: AgentKind, path: Path) -> None:
        for sense in agent.senses:
            for key in ("on_enter", "on_leave", "events"):
                self._text.replace((*path, "senses", sense, key), self._old, self._new)
        for place, _ in self._emissions(self._old):
            if others := self._users_of(("event", self._old)):
                raise PatchError(f"It emits {quoted(self._old)} for {listed(others)} too.")
            self._text.assign((*place, "type"), self._new)

    def _rename_field(self, agent: AgentKind, event: str) -> None:
        for name, sense in agent.senses.items():
            if event in (sense.on_enter, sense.on_leave) and f"{name}.{self._old}" in self._readable(agent):
                raise PatchError(f"Its sense {name} fills the field {quoted(self._old)} by that name.")
        for place, emission in self._emissions(event):
            if self._old in emission.fields and self._users_of(("field", event, self._old)):
                self._text.assign((*place, "fields", self._new), str(emission.fields[self._old]))
            else:
                self._text.rekey((*place, "fields", self._old), self._new)


def _with_last(name: str, last: str) -> str:
    return ".".join([*name.split(".")[:-1], last])


def _with_start(name: str, old: str, new: str) -> str:
    return new + name.removeprefix(old) if f"{name}.".startswith(f"{old}.") else name


def _in_action(target: str | None, groups: tuple[str, ...], name: str, _: bool = False) -> str:
    group = name.partition(".")[0]
    return _with_start(name, group, "target") if group == target else f"chosen.{name}" if group in groups else name
