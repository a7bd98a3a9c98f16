"""Tags as the bits of a few whole numbers. A name has the same bit in every set of the brain."""

from collections.abc import Iterable, Sequence

from impel.ir.asset_layout import BITS_PER_WORD


class TagBits:
    def __init__(self, names: Iterable[str]) -> None:
        self.names = tuple(dict.fromkeys(names))
        # How many columns one set takes.
        self.width = max(1, -(-len(self.names) // BITS_PER_WORD))
        self._places = {name: divmod(index, BITS_PER_WORD) for index, name in enumerate(self.names)}

    def __eq__(self, other: object) -> bool:
        return isinstance(other, TagBits) and self.names == other.names

    def __hash__(self) -> int:
        return hash(self.names)

    def place(self, name: str) -> tuple[int, int]:
        """Which word holds it, and its value there."""
        word, bit = self._places[name]
        return word, 1 << bit

    def words(self, names: Iterable[str]) -> tuple[float, ...]:
        words = [0] * self.width
        for word, value in map(self.place, names):
            words[word] |= value
        return tuple(map(float, words))

    def held(self, words: Sequence[float], names: Iterable[str]) -> list[str]:
        """Those of the names that the words hold, in their order."""
        return [name for name in names for word, value in [self.place(name)] if int(words[word]) & value]


NO_TAGS = TagBits(())
