"""Finds the pairing of names under which two versions read the same, by colour refinement."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Mapping, Sequence
from itertools import count

from impel.tools.analysis.comparing.renames.outline import Name, Outline, tokens_of

# Their order has a meaning, so among those that nothing else tells apart it decides.
_ORDERED = ("action", "state", "layer", "consideration", "set", "row")
# A chain of states would take a round for each.
_ROUNDS_BEFORE_ORDER = 8

_Line = tuple[Hashable, ...]


def exact_pairs(old: Outline, gone: Sequence[Name], new: Outline, came: Sequence[Name]) -> dict[Name, Name]:
    """Empty unless all that mentions these names becomes the same. Where they are declared plays no part."""
    shared = {(each.kind, each.text) for each in gone} & {(each.kind, each.text) for each in came}
    lines = _lines(old, set(gone)), _lines(new, set(came))
    colours = [
        {each: hash((each.kind, (each.kind, each.text) in shared and each.text)) for each in names}
        for names in (gone, came)
    ]
    for rounds in count():
        known = len(set(colours[0].values()))
        colours = list(map(_refined, lines, colours))
        if (sizes := Counter(colours[0].values())) != Counter(colours[1].values()):
            return {}
        if known == len(gone):
            break
        tied = [name for name, colour in colours[0].items() if sizes[colour] > 1]
        ordered = {colours[0][name] for name in tied if name.kind in _ORDERED}
        if len(sizes) == known or (ordered and rounds >= _ROUNDS_BEFORE_ORDER):
            split = ordered or {colours[0][tied[0]]}
            colours = [_numbered(each, split) for each in colours]
    others = {colour: name for name, colour in colours[1].items()}
    return {name: others[colour] for name, colour in colours[0].items() if others[colour].text != name.text}


def _lines(outline: Outline, names: set[Name]) -> list[_Line]:
    """The way to each scalar that has one of the names on it or in it."""
    lines: list[_Line] = [(name.owner, name) for name in names if name.owner]
    for keys, text, within in outline.leaves():
        is_listed_value = bool(within) and within[-1].kind in ("enum value", "tag")
        steps = (*(keys[:-1] if is_listed_value else keys), text)
        lines.append(tuple(part for step in steps for part in ((step,) if isinstance(step, int) else tokens_of(step))))
    return [
        tuple(each.text if isinstance(each, Name) and each not in names else each for each in line)
        for line in lines
        if not names.isdisjoint(line)
    ]


def _refined(lines: Sequence[_Line], colours: Mapping[Name, int]) -> dict[Name, int]:
    places = defaultdict(list)
    for line in lines:
        coloured = hash(tuple(colours[each] if isinstance(each, Name) else each for each in line))
        for position, each in enumerate(line):
            if isinstance(each, Name):
                places[each].append((coloured, position))
    return {name: hash((colour, *sorted(places[name]))) for name, colour in colours.items()}


def _numbered(colours: Mapping[Name, int], split: set[int]) -> dict[Name, int]:
    ranks = {colour: count() for colour in split}
    return {name: hash((each, next(ranks[each]))) if each in split else each for name, each in colours.items()}
