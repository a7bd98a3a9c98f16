"""Checks that the events which a world raises are ones that its brains can read."""

from collections.abc import Mapping

from impel.compiler.compiled import CompiledBrain
from impel.syntax.yaml.nodes import Path
from impel.tools.simulation.compiling.brain_bindings import misfit
from impel.tools.simulation.compiling.scope import Shared
from impel.tools.simulation.world import Holder, ThingKind, Variable
from impel.wording import did_you_mean, quoted

_OF_MEMBERS = (Holder.MEMBERS, Holder.CHOSEN)


def check_events(shared: Shared, kinds: Mapping[str, ThingKind], brains: Mapping[str, CompiledBrain]) -> None:
    emitted = {emission.type for _, emission in shared.emissions}
    for path, emission in shared.emissions:
        for name in brains:
            _check_fields(shared, path, emission.type, emission.fields, name, brains[name])
    for kind in kinds.values():
        for sense in kind.senses.values():
            path = (*kind.path, "senses", sense.name)
            raised = {key: type_ for key in ("on_enter", "on_leave") if (type_ := getattr(sense.definition, key))}
            handlers = brains[kind.binding.brain].handlers if kind.binding else {}
            for key, type_ in [*raised.items(), *(("events", each) for each in sense.definition.events)]:
                if not kind.binding or type_ not in handlers:
                    hearer = f"The brain {kind.binding.brain}" if kind.binding else "An object"
                    message = f"{hearer} has no handler for {quoted(type_)}.{did_you_mean(type_, handlers)}"
                    shared.warn_at_name((*path, key), message)
                elif key in raised:
                    _check_fields(
                        shared, (*path, key), type_, sense.variables, kind.binding.brain, brains[kind.binding.brain]
                    )
                elif type_ not in emitted:
                    shared.warn_at_name((*path, key), f"Nothing emits {quoted(type_)}.{did_you_mean(type_, emitted)}")


def _check_fields(
    shared: Shared, path: Path, type_: str, given: Mapping[str, Variable], name: str, brain: CompiledBrain
) -> None:
    for field in brain.handlers[type_].fields if type_ in brain.handlers else ():
        if field.name in given:
            fault = misfit(given[field.name], Variable.of(field))
        else:
            fault = None if not field.is_required else f"is not sent.{did_you_mean(field.name, given)}"
        if fault:
            shared.report_at_name(path, f"In the brain {name}, {type_} has the field {field.name}, which {fault}")


def note_sensed_columns(shared: Shared, kinds: Mapping[str, ThingKind], brains: Mapping[str, CompiledBrain]) -> None:
    """A sense copies only what some expression or event reads."""
    read = {each for formula in shared.formulas for each in formula.sources.values() if each.holder in _OF_MEMBERS}
    for kind in kinds.values():
        handlers = brains[kind.binding.brain].handlers if kind.binding else {}
        for sense in kind.senses.values():
            sense.keys.update(source.key for source in read if source.group == sense.name)
            for type_ in handlers.keys() & {sense.definition.on_enter, sense.definition.on_leave}:
                for field in handlers[str(type_)].fields:
                    sense.keys.update(
                        sense.variables[field.name].keys(field.name) if field.name in sense.variables else ()
                    )
