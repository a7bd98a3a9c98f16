"""Which name in a brain a CSV's header or cell stands for. `impel learn` names by these rules, and `decide` reads."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from difflib import SequenceMatcher
from functools import lru_cache

from impel.syntax.expressions.names import legal
from impel.wording import nearest, normalised

# A break between digits, or a minus at either end, changes the meaning: 1.5 is not 15, nor A- A.
_WORD_BREAK = re.compile(r"(?P<kept>(?<=\d)[\s._-]+(?=\d)|^-|-$)|[\s._-]")
_UNIT = re.compile(r"[(\[].*", re.DOTALL)
_NEAR = 0.75


def loosely(text: str) -> str:
    """Without regard to case, letter width and word breaks."""
    return _WORD_BREAK.sub(r"\g<kept>", unicodedata.normalize("NFKC", text).casefold())


def loose_match(written: str, names: Sequence[str]) -> str | None:
    """The name as written, else the only one that is loosely the same."""
    if normalised(written) in names:
        return normalised(written)
    matches = [name for name in names if loosely(name) == loosely(written)]
    return matches[0] if len(matches) == 1 else None


def spelled_out(text: str) -> str:
    """A name with words for the signs, which `legal` would drop: "hp (%)" is hp_percent."""

    def word(character: str) -> str:
        if f"_{character}".isidentifier() or unicodedata.category(character) in ("Zs", "Cc", "Ps", "Pe"):
            return character
        return f" {unicodedata.name(character, '').lower().removesuffix(' sign')} "

    return legal("".join(map(word, normalised(text))))


def names_for(texts: Iterable[str]) -> dict[str, str]:
    """Signs are spelled out where nothing else tells two texts apart, so that no name depends on their order."""
    plain = {text: legal(text) for text in texts}
    uses = Counter(map(loosely, plain.values()))
    return {text: name if name and uses[loosely(name)] == 1 else spelled_out(text) for text, name in plain.items()}


def titled(header: Sequence[str]) -> list[str]:
    """A column with nothing to name it by goes by its position."""
    return [title if spelled_out(title) else f"column_{number}" for number, title in enumerate(header, 1)]


def _exactly(text: str) -> str:
    return text


# From the closest likeness to the loosest: a text's form, and how that is compared with a name.
_LIKENESSES: tuple[tuple[Callable[[str], str], Callable[[str], str]], ...] = (
    (normalised, _exactly),
    (spelled_out, _exactly),
    (spelled_out, loosely),
    (legal, _exactly),
    (legal, loosely),
    (normalised, loosely),
)


@lru_cache(maxsize=4096)
def _keys(text: str) -> tuple[str, ...]:
    return tuple(compared(form(text)) for form, compared in _LIKENESSES)


@lru_cache(maxsize=256)
def _names_by_key(names: tuple[str, ...]) -> list[dict[str, list[str]]]:
    tables: list[dict[str, list[str]]] = [defaultdict(list) for _ in _LIKENESSES]
    for table, (_, compared) in zip(tables, _LIKENESSES, strict=True):
        for name in names:
            table[compared(name)].append(name)
    return tables


def matched(texts: Sequence[str], names: tuple[str, ...]) -> dict[str, list[int]]:
    """For each name, the positions of the texts that are most like it. More than one is a tie."""
    found: dict[str, list[int]] = {}
    free = dict(enumerate(map(_keys, texts)))
    for likeness, table in enumerate(_names_by_key(names)):
        earlier = set(found)
        for position, keys in list(free.items()):
            candidates = [name for name in table.get(keys[likeness], ()) if name not in earlier]
            if len(candidates) == 1:
                found.setdefault(candidates[0], []).append(position)
                del free[position]
    return found


def near_miss(name: str, titles: Iterable[str]) -> str | None:
    """The title that is the name with a typo or a unit."""
    by_stem = {loosely(_UNIT.sub("", title) or title): title for title in titles}
    wanted = loosely(name)
    if (stem := nearest(wanted, by_stem)) is None:
        return None
    is_near = sorted(stem) == sorted(wanted) or SequenceMatcher(None, stem, wanted).ratio() >= _NEAR
    return by_stem[stem] if is_near else None
