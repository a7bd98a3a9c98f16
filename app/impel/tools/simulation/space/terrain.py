"""A world's map."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from impel.tools.simulation.space.routes import CLEARANCE
from impel.wording import counted, odd_character

WALL, FLOOR = "#", "."
_HAIR = 1e-7


@dataclass(frozen=True, eq=False)
class Terrain:
    """x counts the columns from the left, and y the rows from the top."""

    cells: NDArray[np.str_]
    has_diagonals: bool

    @classmethod
    def drawn(cls, text: str, has_diagonals: bool, report: Callable[[int, str], None]) -> "Terrain":
        """`report` takes a mistake's place in the text."""
        rows = list(_rows(text)) or [(0, "")]
        widths = [len(row) for _, row in rows]
        width = max(widths, key=widths.count)
        for start, row in rows:
            if odd := next((place for place, cell in enumerate(row, 1) if not cell.isprintable()), 0):
                cause = "A tab has no width in cells." if row[odd - 1] == "\t" else odd_character(row[odd - 1])
                report(start + odd - 1, cause or "A map cannot hold this character.")
            elif not row and width:
                # A blank has no place of its own in a file, so this points at the next row.
                report(len(text) - len(text[start:].lstrip()), f'The row above is blank. Draw floor as "{FLOOR}".')
            elif len(row) != width or not row:
                others = f", but the others have {width}" if width else ""
                report(start, f'This row of the map has {counted(len(row), "cell")}{others}. Draw floor as "{FLOOR}".')
        grid = [list(row.replace(" ", FLOOR).ljust(width or 1, FLOOR)[: width or 1]) for _, row in rows]
        return cls(np.array(grid), has_diagonals)

    @cached_property
    def walls(self) -> NDArray[np.bool_]:
        return np.asarray(self.cells == WALL)

    def centres(self, marks: str | None) -> NDArray[np.float64]:
        """Of the cells that bear any of the marks, or of all the floor, with a row for each."""
        chosen = ~self.walls if marks is None else np.isin(self.cells, list(marks))
        return np.asarray(np.argwhere(chosen)[:, ::-1] + 0.5, np.float64)

    @cached_property
    def posts(self) -> NDArray[np.float64]:
        """A row for each outer corner of a wall: where a path passes it, then a hair nearer. They go by the last y."""
        height, width = self.walls.shape
        padded, posts = np.pad(self.walls, 1, constant_values=True), []
        for across, down in ((-1, -1), (1, -1), (-1, 1), (1, 1)):
            steps = ((across, 0), (0, down), (across, down))
            beside = [padded[1 + y : 1 + y + height, 1 + x : 1 + x + width] for x, y in steps]
            y, x = np.nonzero(self.walls & ~np.any(beside, axis=0))
            reaches = (0.5 + CLEARANCE, 0.5 + CLEARANCE - _HAIR)
            posts.append([axis + 0.5 + way * reach for reach in reaches for axis, way in ((x, across), (y, down))])
        table: NDArray[np.float64] = np.concatenate(posts, axis=1)
        return np.ascontiguousarray(table[:, np.argsort(table[3], kind="stable")].T)


def _rows(text: str) -> Iterator[tuple[int, str]]:
    """Each with its place. Blank lines around them, and blanks at a row's end, are what editors add unasked."""
    start, first_cell = 0, len(text) - len(text.lstrip())
    for line in text.rstrip().split("\n"):
        if start + len(line) > first_cell:
            yield start, line.rstrip()
        start += len(line) + 1
