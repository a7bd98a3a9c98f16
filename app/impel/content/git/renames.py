"""Which of the files that came are those that went, under another name or in another folder.

git's own guess compares whole lines, so it loses a short brain in which an input was renamed too, and takes one child
of a base for another.
"""

import re
from collections.abc import Callable, Hashable, Iterable
from functools import cache
from itertools import pairwise, product
from pathlib import PurePosixPath

from impel.content.folder import is_sheet_file, is_world_file
from impel.content.texts import source_of
from impel.wording import normalised

# The share of the shorter text's phrases that the other must have.
_LEAST_SHARED = 0.5
_MOST_PAIRS = 100_000
_IN_EVERY_FILE = re.compile(r"^\W*(yaml-language-server|impel):.*", re.MULTILINE)


def renames(
    gone: Iterable[str], come: Iterable[str], old_data: Callable[[str], bytes], new_data: Callable[[str], bytes]
) -> dict[str, str]:
    """Each new path that continues an old one, with that."""
    old, new = dict.fromkeys(gone), dict.fromkeys(come)
    found: dict[str, str] = {}
    old_words, new_words = cache(lambda path: _words(old_data(path))), cache(lambda path: _words(new_data(path)))

    def pair(source: str, target: str) -> None:
        if source in old and target in new and _kind(source) == _kind(target):
            found[target] = source
            del old[source], new[target]

    def pair_equal(old_key: Callable[[str], Hashable], new_key: Callable[[str], Hashable]) -> None:
        sources: dict[Hashable, list[str]] = {}
        for source in old if new else ():
            sources.setdefault(old_key(source), []).append(source)
        for target in [*new] if old else ():
            for source in sources.get(new_key(target), ()):
                pair(source, target)

    pair_equal(_name, _name)
    pair_equal(old_words, new_words)
    if 0 < len(old) * len(new) <= _MOST_PAIRS:
        before, after = (
            {path: _phrases(words(path)) for path in side} for side, words in ((old, old_words), (new, new_words))
        )
        likely = []
        for (source, was), (target, now) in product(before.items(), after.items()):
            if (shared := len(was & now)) and shared >= _LEAST_SHARED * min(len(was), len(now)):
                likely.append((-shared / (len(was) + len(now)), source, target))
        for _, source, target in sorted(likely):
            pair(source, target)
    return found


def _kind(path: str) -> tuple[bool, bool]:
    return is_world_file(file := PurePosixPath(path)), is_sheet_file(PurePosixPath(file.name))


def _name(path: str) -> str:
    return normalised(PurePosixPath(path).stem).casefold()


def _words(data: bytes) -> tuple[str, ...]:
    return tuple(re.findall(r"[\w.]+", _IN_EVERY_FILE.sub("", source_of(data))))


def _phrases(words: tuple[str, ...]) -> set[tuple[str, str]]:
    return set(pairwise(words))
