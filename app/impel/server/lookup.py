"""Finds the brain that a request names."""

from collections.abc import Mapping
from typing import Any

from impel.content.extends.abstract import abstract_notice
from impel.runtime.brain import Brain
from impel.server.auth import Right
from impel.server.problems import HttpProblem
from impel.server.registry import RegistryEntry
from impel.wording import did_you_mean, normalised, quoted


def find_brain(entries: Mapping[str, RegistryEntry], name: str, right: Right) -> Brain:
    return loaded_brain(name, find_entry(entries, name), right)


def find_entry(entries: Mapping[str, RegistryEntry], name: str) -> RegistryEntry:
    if (entry := entries.get(normalised(name))) is None:
        raise HttpProblem(404, f"There is no brain {quoted(name)}.{did_you_mean(name, entries)}")
    if entry.descendants is not None:
        raise HttpProblem(404, abstract_notice(normalised(name), entry.descendants))
    return entry


def loaded_brain(name: str, entry: RegistryEntry, right: Right) -> Brain:
    if entry.brain is None:
        detail = f"The brain {quoted(name)} has mistakes, and no version of it has loaded."
        raise HttpProblem(422, detail, problems_shown(entry, right))
    return entry.brain


def problems_shown(entry: RegistryEntry, right: Right) -> list[dict[str, Any]]:
    """A file's text is shown only to those who may edit it."""
    return [
        {key: value for key, value in problem.to_dict().items() if key != "source_line" or right is Right.EDIT}
        for problem in entry.problems
    ]
