"""Pairs the names that only one version has with those that only the other has.

A name that both have stands for itself, so two that changed places are a change and no rename.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from typing import NamedTuple

from impel.schema.variables import Variable
from impel.tools.analysis.comparing.renames.outline import Leaf, Name, Outline, Text, tokens_of
from impel.tools.analysis.comparing.renames.structure import exact_pairs

_NUMBER = re.compile(r"\d[\d.]*")
_WORD = re.compile(r"[A-Z]?[^\W_A-Z]+|[A-Z]+")
_SELF, _UNKNOWN = "<self>", "<unknown>"
_SAME_USES, _SAME_BODY, _SAME_CELLS = 0.4, 0.5, 0.75
# Where very many names change at once, each is only looked for this near to its place.
_REACH = 40


class _Traits(NamedTuple):
    name: Name
    variable: Variable | None
    # What its definition says.
    body: set[Hashable]
    # The same, with every number as 0.
    shape: set[Hashable]
    # Where it is mentioned, and between what.
    uses: set[Hashable]
    words: set[Hashable]


def matches(old: Outline, new: Outline) -> dict[Name, Name]:
    """Each renamed definition of the old version, with what it has become."""
    found: dict[Name, Name] = {}
    while True:
        now = {name: _counterpart(name, found) for name in old.definitions}
        gone = [name for name in old.definitions if now[name] not in new.definitions]
        kept = set(now.values())
        came = [name for name in new.definitions if name not in kept]
        if not gone or not came:
            return found
        if not found and (exact := exact_pairs(old, gone, new, came)):
            return exact
        before = _traits(old, gone, {(each.kind, each.text) for each in came}, now)
        after = _traits(new, came, {(each.kind, each.text) for each in gone}, {})
        # What lies in a renamed definition waits until that is paired.
        fresh = {a: b for scope in before if scope in after for a, b in _paired(before[scope], after[scope])}
        if not fresh:
            return found
        found |= fresh


def _counterpart(name: Name, found: Mapping[Name, Name]) -> Name:
    return found.get(name) or name._replace(owner=name.owner and _counterpart(name.owner, found))


def _traits(
    outline: Outline, unpaired: Sequence[Name], others: set[tuple[str, str]], now: Mapping[Name, Name]
) -> dict[tuple[str, Name | None], list[_Traits]]:
    """By the scope in which each is unique, as the new version calls that."""
    words = {name: set[Hashable](map(str.lower, _WORD.findall(name.text))) for name in unpaired}
    traits = {name: _Traits(name, outline.variable(name), set(), set(), set(), words[name]) for name in unpaired}

    def speller(own: Name) -> Callable[[Name], str]:
        def spelt(name: Name) -> str:
            if name == own:
                return _SELF
            return _UNKNOWN if name in traits and (name.kind, name.text) not in others else now.get(name, name).text

        return spelt

    for leaf in outline.leaves():
        mentioned = [part for text in (*leaf.keys, leaf.text) if not isinstance(text, int) for part in text]
        for name in {each for each in (*mentioned, *leaf.within) if isinstance(each, Name) and each in traits}:
            traits[name].uses.update(_uses(leaf, name, speller(name)))
            traits[name].body.update(_body(leaf, name, speller(name)))
            blurred = tuple(_NUMBER.sub("0", part) if isinstance(part, str) else part for part in leaf.text)
            traits[name].shape.update(_body(leaf._replace(text=blurred), name, speller(name)))
    scopes = defaultdict(list)
    for name, each in traits.items():
        scopes[name.kind, now.get(name, name).owner].append(each)
    return scopes


def _tokens(text: Text, spelt: Callable[[Name], str]) -> tuple[str, ...]:
    return tuple(spelt(each) if isinstance(each, Name) else each for each in tokens_of(text))


def _place(keys: Sequence[Text | int], spelt: Callable[[Name], str]) -> tuple[Hashable, Hashable]:
    """Without the positions in lists, which an insertion shifts, and with them."""
    steps = tuple(key if isinstance(key, int) else _tokens(key, spelt) for key in keys)
    return tuple(step for step in steps if not isinstance(step, int)), steps


def _body(leaf: Leaf, name: Name, spelt: Callable[[Name], str]) -> Iterator[Hashable]:
    if name in leaf.within and leaf.text not in ((), (name,)):
        own = next((index for index, key in enumerate(leaf.keys) if not isinstance(key, int) and name in key), 0)
        place, tokens = _place(leaf.keys[own + 1 :], spelt)[0], _tokens(leaf.text, spelt)
        yield place
        yield from ((place, pair) for pair in zip(("", *tokens), (*tokens, ""), strict=True))


def _uses(leaf: Leaf, name: Name, spelt: Callable[[Name], str]) -> Iterator[Hashable]:
    """A use that is negated, or compared the other way, has nothing in common with one that is not."""
    if name in leaf.within and (leaf.text == (name,) or name not in leaf.text):
        return
    (place, exact), tokens = _place(leaf.keys, spelt), _tokens(leaf.text, spelt)
    yield exact, tokens
    if name not in leaf.text:
        yield place
    for at in (index for index, token in enumerate(tokens) if token == _SELF):
        start = at - 2 if tokens[at - 1 : at] == (".",) else at
        before, after = tokens[:start][-1:], tokens[at + 1 : at + 3]
        sense = before == ("not",), *("".join(near)[:1] == sign for near in (before, after) for sign in "<>")
        yield from ((sense, place), (sense, place, "after", before), (sense, place, after[:1], None))
        yield from ((sense, place, after), (sense, before, after))


def _paired(gone: Sequence[_Traits], came: Sequence[_Traits]) -> Iterator[tuple[Name, Name]]:
    near = [(i, j) for i in range(len(gone)) for j in range(max(i - _REACH, 0), min(i + _REACH, len(came)))]
    alike = {(i, j) for i, j in near if _is_alike(gone[i], came[j], is_in_place=i == j)}
    ranks = [{index: rank for rank, index in enumerate(sorted({pair[side] for pair in alike}))} for side in (0, 1)]

    def likeness(pair: tuple[int, int]) -> tuple[float, float, bool]:
        old, new = gone[pair[0]], came[pair[1]]
        structure = _shared(old.body, new.body, 1) + _shared(old.uses, new.uses)
        return structure, _shared(old.words, new.words), ranks[0][pair[0]] == ranks[1][pair[1]]

    twins = {(i, j) for i, j in near if i in ranks[0] and j in ranks[1] and gone[i].body == came[j].body}
    taken: tuple[set[int], set[int]] = set(), set()
    for i, j in sorted(sorted(alike | twins), key=likeness, reverse=True):
        if i not in taken[0] and j not in taken[1]:
            taken[0].add(i)
            taken[1].add(j)
            yield gone[i].name, came[j].name


def _is_alike(old: _Traits, new: _Traits, is_in_place: bool) -> bool:
    """Whether the one may have become the other, with or without a change besides."""
    fewest = min(len(old.uses), len(new.uses))
    uses = len(old.uses & new.uses) / fewest if fewest else float(old.uses == new.uses)
    if old.name.kind == "row":
        # All rows have one shape, so only their cells and their names can tell.
        return old.body == new.body or (bool(old.words & new.words) and _shared(old.body, new.body) >= _SAME_CELLS)
    if not old.variable or not new.variable:
        is_same = old.body == new.body and (
            bool(old.body) or (is_in_place and old.name.kind in ("enum value", "tag", "set"))
        )
        is_named_alike = bool(old.words & new.words) and old.uses == new.uses
        is_retuned = is_in_place and bool(old.shape) and (old.shape, old.uses) == (new.shape, new.uses)
        is_similar = _shared(old.body, new.body, 1) >= _SAME_BODY and uses >= _SAME_USES / 2
        return is_same or is_named_alike or is_retuned or is_similar
    if _type_of(old.variable) != _type_of(new.variable):
        return False
    if old.variable.type == "bool" and {old.variable.default, new.variable.default} == {True, False}:
        return False
    # With another range and other thresholds, it is in another unit.
    if old.variable.range != new.variable.range:
        return bool(old.uses) and old.uses == new.uses
    return uses + 0.4 * _shared(old.words, new.words) + 0.15 * is_in_place >= _SAME_USES


def _type_of(variable: Variable) -> str:
    if variable.tags or variable.of:
        return "tags" if variable.tags else "reference"
    return "enum" if variable.values else variable.type or "number"


def _shared(some: set[Hashable], others: set[Hashable], if_none: float = 0) -> float:
    """Dice's coefficient."""
    return 2 * len(some & others) / (len(some) + len(others)) if some or others else if_none
