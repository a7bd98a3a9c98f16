"""The keys of a whole column of text ids. `key_of` defines them, and a test holds the two together."""

import numpy as np
from numpy.typing import NDArray

from impel.engine.kernels.native import Floats, kernel
from impel.engine.keys import FNV_OFFSET, FNV_PRIME, WHOLE_LIMIT

_ZERO = ord("0")
_MOST_DIGITS = len(str(WHOLE_LIMIT))


@kernel
def fill_keys(text: NDArray[np.uint8], keys: Floats) -> bool:
    """Zero bytes part the ids. Gives False unless there is an id for each key."""
    row = first = 0
    state = np.uint64(FNV_OFFSET)
    for at in range(len(text) + 1):
        if at < len(text) and text[at]:
            state = (state ^ np.uint64(text[at])) * np.uint64(FNV_PRIME)
        elif row == len(keys):
            return False
        else:
            number = _whole_number(text, first, at)
            keys[row] = number if number >= 0 else np.int64(state >> np.uint64(11))
            row, first, state = row + 1, at + 1, np.uint64(FNV_OFFSET)
    return row == len(keys)


@kernel
def _whole_number(text: NDArray[np.uint8], first: int, end: int) -> int:
    """-1 unless the text is a number below the limit, written as an integer id would be."""
    if not 0 < end - first <= _MOST_DIGITS or (text[first] == _ZERO and end - first > 1):
        return -1
    number = 0
    for at in range(first, end):
        if not _ZERO <= text[at] <= _ZERO + 9:
            return -1
        number = 10 * number + int(text[at]) - _ZERO
    return number if number < WHOLE_LIMIT else -1
