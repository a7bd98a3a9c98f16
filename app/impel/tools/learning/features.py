"""Sums up vectors, tags and target groups in numbers that a model can read, and finds ways to pick a target."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np

from impel.compiler.variables import Kind
from impel.schema.brain import FORMAT_VERSION
from impel.syntax.yaml.nodes import Path
from impel.tools.importers.drafting import claimed
from impel.tools.importers.writing import rendered
from impel.tools.learning.brains import decided, declarations, evaluated
from impel.tools.learning.examples import Aim, Column, Sent
from impel.tools.learning.rounding import range_around


class _Derived(NamedTuple):
    name: str
    text: str
    sources: tuple[Path, ...]


def features_of(sent: Sent, taken: set[str]) -> list[Column]:
    derived = [*_of_vectors(sent), *(each for group in sent.groups for each in _of_group(sent, group))]
    values = evaluated(sent, [each.text for each in derived]) if derived else []
    return [
        *(each for each in sent.inputs if each.kind not in (Kind.VECTOR, Kind.TAGS)),
        *(truth for each in sent.inputs if each.kind is Kind.TAGS for truth in _of_tags(each, taken)),
        *(
            Column(claimed(name, taken), Kind.NUMBER, column, expression=text, sources=sources)
            for (name, text, sources), column in zip(derived, values, strict=True)
        ),
    ]


def _of_tags(tags: Column, taken: set[str]) -> Iterator[Column]:
    for tag, held in zip(tags.choices, tags.values.T, strict=True):
        name, text = claimed(f"{tags.name}_{tag}", taken), f"{tags.name} is {tag}"
        yield Column(name, Kind.TRUTH, held.astype(float), expression=text, sources=(("inputs", tags.name),))


def _vectors(columns: list[Column]) -> list[str]:
    return [each.name for each in columns if each.kind is Kind.VECTOR]


def _of_vectors(sent: Sent) -> Iterator[_Derived]:
    for name in _vectors(sent.inputs):
        yield from (_Derived(f"{name}_{axis}", f"{name}.{axis}", (("inputs", name),)) for axis in "xyz")
        yield _Derived(f"{name}_length", f"length({name})", (("inputs", name),))
    for a, b in combinations(_vectors(sent.inputs), 2):
        yield _Derived(f"{a}_to_{b}", f"distance({a}, {b})", (("inputs", a), ("inputs", b)))


def _measures(sent: Sent, group: str) -> Iterator[_Derived]:
    """The numbers that each member has."""
    for column in sent.groups[group].columns:
        name, text, own = f"{group}_{column.name}", f"{group}.{column.name}", ("targets", group, column.name)
        if column.kind is Kind.NUMBER:
            yield _Derived(name, text, (own,))
        elif column.kind is Kind.VECTOR:
            yield _Derived(f"{name}_length", f"length({text})", (own,))
            for other in _vectors(sent.inputs):
                yield _Derived(f"{other}_to_{name}", f"distance({other}, {text})", (own, ("inputs", other)))


def _tests(sent: Sent, group: str) -> Iterator[_Derived]:
    """The truths that each member has."""
    for column in sent.groups[group].columns:
        text, sources = f"{group}.{column.name}", (("targets", group, column.name),)
        if column.kind is Kind.TRUTH:
            yield _Derived(f"{group}_{column.name}", text, sources)
            yield _Derived(f"{group}_not_{column.name}", f"not {text}", sources)
        yield from (_Derived(f"{group}_{choice}", f"{text} is {choice}", sources) for choice in column.choices)


def _of_group(sent: Sent, group: str) -> Iterator[_Derived]:
    yield _Derived(f"{group}_count", f"count({group})", (("targets", group),))
    yield from (_Derived(f"{name}_count", f"count({text})", sources) for name, text, sources in _tests(sent, group))
    has_members = sent.groups[group].counts > 0
    for name, text, sources in _measures(sent, group):
        least, greatest = (each[has_members] for each in evaluated(sent, [f"lowest({text}, 0)", f"highest({text}, 0)"]))
        # With no member, it is as if the nearest were as far as any has been.
        low, high = range_around(least.min(), greatest.max())
        yield _Derived(f"lowest_{name}", f"lowest({text}, {high})", sources)
        yield _Derived(f"highest_{name}", f"highest({text}, {low})", sources)


def aims_at(sent: Sent, group: str, positions: Sequence[int | None]) -> Iterator[Aim]:
    """The first member, or the lowest or highest by a measure: of all, then of those that pass each test."""
    if all(each is None for each in positions):
        return
    wanted = np.array([np.nan if each is None else each for each in positions])
    for _, test, tested in [_Derived("", "", (("targets", group),)), *_tests(sent, group)]:
        gates = [(test, tested)]
        for _, measure, sources in _measures(sent, group):
            first, among = (f"{test} and ", f" where {test}") if test else ("", "")
            ends = (f"{first}{measure} == {end}({measure}{among}, 0)" for end in ("lowest", "highest"))
            gates += [(gate, tested + sources) for gate in ends]
        for gate, sources in gates:
            actions = {"aim": {"for": group, "when": gate or True}}
            text = rendered({"impel": FORMAT_VERSION, **declarations(sent, sources), "actions": actions})
            yield Aim(group, gate, sources, decided(text, sent).target_index == wanted)
