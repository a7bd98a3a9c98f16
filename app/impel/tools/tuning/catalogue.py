"""Finds every number of a brain that can be tuned, with bounds to suit its sort."""

from collections.abc import Hashable, Iterator
from dataclasses import replace
from typing import Any

from impel.compiler.compiled import CompiledBrain
from impel.compiler.reuse.copies import Copies
from impel.ir.graph import UNIT
from impel.runtime.brain import Blueprint
from impel.runtime.requests.fields import path_text
from impel.schema.actions import Action, Consideration
from impel.schema.base import Definition, ExpressionText, ends_of
from impel.schema.deciders import Transition, Utility
from impel.schema.fuzzy import RuleSet
from impel.schema.lookups import Lookup
from impel.schema.memory import Memory
from impel.schema.networks import NetworkLayer
from impel.schema.tables import Table
from impel.schema.variables import Quantity
from impel.syntax.expressions.parser import parse_rule
from impel.syntax.expressions.tokens import tokenise
from impel.syntax.yaml.nodes import Document, Node, Path, Scalar, child
from impel.tools.tuning.shapes import Bounds, around, in_curve, in_order, in_sets, tunable
from impel.tools.tuning.tunables import Place, Tunable

_NEURON = (-5.0, 5.0)
# These describe the game, or test the brain. Tuning them would change the question rather than the answer.
_FACTS = frozenset({"scenarios", "effects", "each_step"})
_ARITHMETIC = ("PLUS", "MINUS", "TIMES", "POWER")


def tunables_of(blueprint: Blueprint) -> list[Tunable]:
    found: dict[Hashable, Tunable] = {}
    for each in _Catalogue(blueprint).below(blueprint.definition, ()):
        each = _as_written(blueprint.document, each)
        first = found.setdefault(key := _identity(blueprint.document, each.places[0]), each)
        if first is not each:
            found[key] = replace(first, places=first.places + each.places)
    unlisted, copies = _unlisted_actions(blueprint.compiled), Copies(blueprint.document, blueprint.compiled)
    return [
        each
        for each in found.values()
        if any(copy[:2] not in unlisted for place in each.places for copy in copies.of(place.path))
    ]


def _unlisted_actions(compiled: CompiledBrain) -> set[Path]:
    """No decider can choose these, so their numbers change nothing."""
    listed = {position for step in compiled.deciders for position in step.actions}
    return {("actions", each.name) for position, each in enumerate(compiled.actions) if position not in listed}


def _as_written(document: Document, number: Tunable) -> Tunable:
    """The model has a `discrete` set in pairs, even where it is written as one flat list."""
    match number.places[0].path:
        case (*above, "discrete", int(pair), int(side)) if isinstance(document.node((*above, "discrete", 0)), Scalar):
            path = (*above, "discrete", 2 * pair + side)
            return replace(number, name=path_text(path), places=(Place(path, path),))
    return number


def _identity(document: Document, place: Place) -> Hashable:
    """The same for all the places that an alias leads to."""
    node: Node = document.root
    for depth, step in enumerate(place.path):
        if (below := child(node, step)) is None:
            return node, place.path[depth:]
        node = below
    return node, place.within


def _cells(table: Table, path: Path) -> Iterator[Tunable]:
    """Those that are left to the default too. With no range, a cell may take any value of its column."""
    for name, column in table.columns.items():
        if column.values or column.tags or column.of or column.type not in (None, "number"):
            continue
        cells = {row: held.get(name, column.default) for row, held in table.rows.items()}
        ends = column.range or [end for cell in cells.values() for end in around(cell)]
        low, high = min(ends, default=0), max(ends, default=0)
        for row, cell in cells.items():
            yield tunable((*path, "rows", row, name), cell, (min(low, cell), max(high, cell)))


class _Catalogue:
    def __init__(self, blueprint: Blueprint) -> None:
        self._blueprint = blueprint
        brain = blueprint.definition
        members = {f"{group}.{name}": each for group, held in brain.targets.items() for name, each in held.items()}
        members |= {f"{name}.{key}": each for name, held in brain.tables.items() for key, each in held.columns.items()}
        outputs = {name: each for rules in brain.fuzzy.values() for name, each in rules.outputs.items()}
        named = {**brain.inputs, **members, **brain.values, **brain.memory, **outputs}
        self._ranges = {
            name: ends for name, each in named.items() if isinstance(each, Quantity) and (ends := ends_of(each.range))
        }

    def below(self, value: Any, path: Path) -> Iterator[Tunable]:
        if isinstance(value, ExpressionText):
            yield from self._in_expression(value, path)
        elif isinstance(value, Definition):
            yield from self._own(value, path)
            for name, field in type(value).__pydantic_fields__.items():
                if name in value.model_fields_set and name not in _FACTS:
                    yield from self.below(getattr(value, name), (*path, field.alias or name))
        elif len(path) == 2 and path[0] == "curves":
            yield from in_curve(value, path)
        elif isinstance(value, dict | list):
            for step, part in value.items() if isinstance(value, dict) else enumerate(value):
                yield from self.below(part, (*path, step))

    def _own(self, part: Definition, path: Path) -> Iterator[Tunable]:
        """What is not an expression, and the weights that are left out."""
        if isinstance(part, Quantity):
            yield from in_sets(part, path)
        match part:
            case Action():
                if part.weight is None:
                    yield tunable((*path, "weight"), 1.0, (0.0, 2.0))
            case Consideration():
                yield from self._in_consideration(part, path)
            case Lookup():
                numbers = {place: cell for place, cell in part.written if not isinstance(cell, str)}
                # A cell may take any other's value, so one of 0 is not held within 0 and 1.
                ends = [end for cell in numbers.values() for end in around(cell)]
                yield from (tunable((*path, *place), cell, (min(ends), max(ends))) for place, cell in numbers.items())
            case Table():
                yield from _cells(part, path)
            case NetworkLayer():
                for neuron, row in enumerate(part.weights):
                    yield from (tunable((*path, "weights", neuron, i), each, _NEURON) for i, each in enumerate(row))
                yield from (tunable((*path, "biases", i), each, _NEURON) for i, each in enumerate(part.biases))
            case Memory(half_life=float(seconds)):
                yield tunable((*path, "half_life"), seconds, (seconds / 4, seconds * 4))
            case Utility():
                settings = {"inertia": part.inertia, "within": part.within}
                yield from (tunable((*path, key), each, UNIT) for key, each in settings.items() if type(each) is float)
            case Transition(to=dict(weights)):
                yield from (tunable((*path, "to", name), each, around(each)) for name, each in weights.items())
            case RuleSet():
                yield from (self._rule_weight(text, (*path, "rules", i)) for i, text in enumerate(part.rules))
            case _ if len(path) == 2 and path[0] == "curves":
                yield from in_curve(part, path)

    def _in_consideration(self, part: Consideration, path: Path) -> Iterator[Tunable]:
        brain = self._blueprint.definition
        whole = (
            self._blueprint.compiled.considerations[part.use].model_copy(update=part.overrides) if part.use else part
        )
        if ends := {index: each for index, each in enumerate(part.range or ()) if not isinstance(each, str)}:
            low, high = min(ends.values()), max(ends.values())
            usual = (low - (high - low) / 2, high + (high - low) / 2) if low < high else around(low)
            reach = self._ranges.get(whole.input.strip(), usual)
            yield from in_order([tunable((*path, "range", index), each, reach) for index, each in ends.items()])
        if part.curve is not None and not (isinstance(part.curve, str) and part.curve in brain.curves):
            yield from in_curve(part.curve, (*path, "curve"))
        if whole.weight is None and path[0] == "actions" and brain.actions[str(path[1])].combine in ("mean", "sum"):
            weight = (*path, "weight")
            yield tunable(Place(weight, weight, holder={"use": part.use} if part.use else None), 1.0, (0.0, 2.0))

    def _rule_weight(self, text: str, path: Path) -> Tunable:
        weight, end = parse_rule(text, self._blueprint.limits).weight, len(text.rstrip())
        within = (weight.start, weight.end, "") if weight else (end, end, " with ")
        return tunable(Place((*path, "weight"), path, within), weight.value if weight else 1.0, UNIT)

    def _in_expression(self, text: str, path: Path) -> Iterator[Tunable]:
        # A rule has only its weight, and the scale of a network's inputs is in its weights already.
        if path[0] == "networks" or (path[0], *path[2:3]) == ("fuzzy", "rules"):
            return
        node = self._blueprint.document.node(path)
        if isinstance(node, Scalar) and type(node.value) in (int, float):
            value = float(text)
            yield tunable(path, value, (0.0, max(2 * value, 1.0)) if path[-1] == "weight" else around(value))
            return
        tokens: list[Any] = list(tokenise(text))
        for count, index in enumerate(i for i, token in enumerate(tokens) if token.type == "NUMBER"):
            token = tokens[index]
            # A 0 or a power gives an expression its form.
            if float(token) and not (index and tokens[index - 1].type == "POWER"):
                place = Place((*path, count), path, (token.start_pos, token.end_pos, ""))
                yield tunable(place, float(token), self._compared_range(tokens, index) or around(float(token)))

    def _compared_range(self, tokens: list[Any], index: int) -> Bounds | None:
        """In `mana >= 10`, the range of mana."""
        padded = [None, None, None, *tokens, None, None, None]
        for side in (-1, 1):
            behind, sign, name, beyond = (padded[index + 3 + side * step] for step in (-1, 1, 2, 3))
            is_alone = not any(each and each.type in _ARITHMETIC for each in (behind, beyond))
            if is_alone and sign and sign.type == "COMPARE" and name in self._ranges:
                return self._ranges[name]
        return None
