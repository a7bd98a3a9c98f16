"""The names in a scenario that its brain lacks. A game may send such names, but a test with one misleads."""

from collections.abc import Collection, Iterable, Iterator
from typing import Any

from impel.compiler.compiled import CompiledBrain
from impel.errors import Problem
from impel.runtime.brain import Blueprint
from impel.schema.scenarios import Step
from impel.syntax.yaml.nodes import Path
from impel.tools.analysis.steps import written_steps
from impel.wording import did_you_mean, normalised, quoted


def unknown_names(blueprint: Blueprint, title: str) -> list[Problem]:
    scenario, path = blueprint.definition.scenarios[title], ("scenarios", title)
    document = blueprint.document
    return [
        document.key_span((*step_path, *place)).problem(message)
        for step, step_path in written_steps(scenario, path)
        for place, message in _in_step(blueprint.compiled, step)
    ]


def _in_step(compiled: CompiledBrain, step: Step) -> Iterator[tuple[Path, str]]:
    groups = {group.name: group for group in compiled.groups}
    yield from _among_keys(("inputs",), step.inputs, [each.name for each in compiled.inputs], "The brain has no input")
    tables = [name for name in step.targets if name in compiled.group_names and name not in groups]
    yield from (
        (("targets", name), f"{name} is a table, so its members are not sent. Remove it here.") for name in tables
    )
    sent = (name for name in step.targets if name not in tables)
    yield from _among_keys(("targets",), sent, groups, "The brain has no target group")
    for name, members in step.targets.items():
        for index, member in enumerate(members if name in groups else ()):
            known = ["id", *(each.name for each in groups[name].inputs)]
            yield from _among_keys(("targets", name, index), member, known, f"{name} has no variable")
    for index, event in enumerate(step.events):
        name = event.get("type", "")
        yield from _unknown(("events", index, "type"), name, compiled.handlers, "The brain has no event")
        if isinstance(name, str) and (handler := compiled.handlers.get(normalised(name))):
            known = ["type", "source", "target", *(each.name for each in handler.fields)]
            yield from _among_keys(("events", index), event, known, f"The event {name} has no field")
    for index, report in enumerate(step.ended):
        actions = [each.name for each in compiled.actions]
        yield from _unknown(("ended", index, "action"), report.get("action"), actions, "The brain has no action")


def _among_keys(path: Path, keys: Iterable[str], known: Collection[str], lack: str) -> Iterator[tuple[Path, str]]:
    for key in keys:
        yield from _unknown((*path, key), key, known, lack)


def _unknown(path: Path, name: Any, known: Collection[str], lack: str) -> Iterator[tuple[Path, str]]:
    """A name that is missing, or is not text, is left for the request's own validation."""
    if name and isinstance(name, str) and normalised(name) not in known:
        yield path, f"{lack} {quoted(name)}.{did_you_mean(name, known) or ' Declare it, or remove it here.'}"
