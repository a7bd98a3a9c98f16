"""Warnings about a state that takes an ending from its last visit for one of this visit.

Written in a state's own transition, `done(a)` counts only what ended since the state was entered. In a value, or in a
condition under the state's `do`, it also holds for the last visit.
"""

import re
from collections import defaultdict
from collections.abc import Iterator

from impel.compiler.references import Place
from impel.compiler.reuse.copies import Copies
from impel.compiler.state_table import STATUSES
from impel.runtime.brain import Blueprint
from impel.syntax.yaml.nodes import Node, Path, Scalar, node_at
from impel.tools.analysis.checks.findings import Finding

_CALL = re.compile(rf"\b({'|'.join(STATUSES)})[\s(]*$")
_NAMED = ("values", "fuzzy", "networks", "functions")


def findings(blueprint: Blueprint) -> Iterator[Finding]:
    compiled, yields = blueprint.compiled, defaultdict[Path, set[str]](set)
    for step in compiled.deciders:
        for end in (position for position, key in enumerate(step.path) if key == "do"):
            yields[step.path[:end]].update(compiled.actions[each].name for each in step.actions)
    if not yields:
        return
    targets, endings = compiled.references.targets, _endings(blueprint)
    # A function is computed where it is called, so in a transition only what it reads through a value is stale.
    through_values = _endings(blueprint, through_values=True)
    entered = {target for place, target in targets.items() if "to" in place.path[-2:]}
    told: set[Path] = set()
    for place, target in Copies(blueprint.document, compiled).references():
        path, node = place.path, blueprint.document.node(place.path)
        if path[-1] != "if" or not isinstance(node, Scalar) or path in told:
            continue
        if path[-3:-2] == ("transitions",):
            state, read = path[:-3], through_values.get(target[:2], set())
        else:
            state = next((path[:end] for end in range(len(path), 0, -1) if path[: end + 1][end:] == ("do",)), ())
            if blueprint.document.written(state) not in entered or not _can_be_left(blueprint, state):
                continue
            read = endings.get(target[:2], set()) | _ending_at(node, place, target)
        for status, action in sorted(each for each in read if each[1] in yields[state])[:1]:
            span, call = node.part(place.start, place.end or 0), f"{status}({action})"
            subject = f"{call} here" if target[0] == "actions" else f"{span.text} reads {call}, which there"
            message = f"{subject} still holds from the last time that {action} ran. Write {call} in a transition of"
            told.add(path)
            yield Finding("stale_ending", path, f"{message} {state[-1]}, where only this visit counts.", span=span)


def _can_be_left(blueprint: Blueprint, state: Path) -> bool:
    state = blueprint.document.written(state)
    return any(node_at(blueprint.document.root, each) for each in ((*state, "transitions"), (*state[:-2], "any")))


def _ending_at(node: Node, place: Place, target: Path) -> set[tuple[str, str]]:
    call = target[0] == "actions" and isinstance(node, Scalar) and _CALL.search(node.text[: place.start])
    return {(call[1], str(target[1]))} if call else set()


def _endings(blueprint: Blueprint, through_values: bool = False) -> dict[Path, set[tuple[str, str]]]:
    """For each value, rule set, network and function, the statuses and actions that it reads, however indirectly."""
    readers, found = defaultdict[Path, set[Path]](set), list[tuple[Path, tuple[str, str]]]()
    for place, target in blueprint.compiled.references.targets.items():
        if place.path[0] in _NAMED and target[0] in _NAMED:
            readers[target[:2]].add(place.path[:2])
        elif place.path[0] in _NAMED:
            found += [(place.path[:2], each) for each in _ending_at(blueprint.document.node(place.path), place, target)]
    if through_values:
        found = [(path, each) for path, read in _endings(blueprint).items() if path[0] != "functions" for each in read]
    endings: dict[Path, set[tuple[str, str]]] = defaultdict(set)
    for definition, ending in found:
        if ending not in endings[definition]:
            endings[definition].add(ending)
            found += [(reader, ending) for reader in readers[definition]]
    return endings
