"""A flat JSON list, straight into a column. Whatever is unusual is given up on, and left to a whole parser."""

import numpy as np

from impel.engine import tables as t
from impel.engine.kernels.native import Bytes, Floats, bits_of, from_bits, inlined, kernel
from impel.engine.kernels.text_keys import NO_BYTES, hashed, key_between
from impel.engine.keys import WHOLE_LIMIT

_GIVEN_UP = -1
_ZERO, _MINUS, _PLUS, _POINT, _COMMA, _QUOTE, _SPACE, _TAB, _FEED, _RETURN, _BACKSLASH = b'0-+.," \t\n\r\\'
_SMALL_E, _CAPITAL_E = b"eE"
# So many digits fit an int64, and float64 holds every power of ten up to this one.
_DIGITS_LIMIT, _LAST_POWER = 10**18, 22
_TENS = np.array([float(10**power) for power in range(_LAST_POWER + 1)])
_FIVES = np.array([5**power for power in range(_LAST_POWER + 1)], np.int64)
_FRACTION_BITS, _EXPONENT_BIAS = 52, 1023
_LEADING_ONE = 1 << _FRACTION_BITS


@kernel
def fill_items(text: Bytes, form: int, column: Floats) -> int:
    """`text` runs from the first item to the closing bracket, which stops every scan. Gives the count, or -1."""
    at = 0
    for row in range(len(column)):
        at = _after_space(text, at)
        if form == t.TEXT_KEYS:
            column[row], at = _key_at(text, at)
        else:
            column[row], at = _number_at(text, at, form == t.WHOLE_NUMBERS)
        if at == _GIVEN_UP:
            break
        at = _after_space(text, at)
        if text[at] != _COMMA:
            return row + 1 if at == len(text) - 1 else _GIVEN_UP
        at += 1
    return _GIVEN_UP


@inlined
def _byte(text: Bytes, at: int) -> int:
    """An unsigned index spares the test for a negative one."""
    return np.int64(text[np.uint64(at)])  # type: ignore[return-value]


@inlined
def _after_space(text: Bytes, at: int) -> int:
    while _byte(text, at) <= _SPACE and _byte(text, at) in (_SPACE, _FEED, _RETURN, _TAB):
        at += 1
    return at


@inlined
def _key_at(text: Bytes, at: int) -> tuple[float, int]:
    if _byte(text, at) != _QUOTE:
        return 0.0, _GIVEN_UP
    end, state = at + 1, NO_BYTES
    while _byte(text, end) != _QUOTE:
        if _byte(text, end) < _SPACE or _byte(text, end) == _BACKSLASH or end == len(text) - 1:
            return 0.0, _GIVEN_UP
        end, state = end + 1, hashed(state, _byte(text, end))
    return key_between(text, at + 1, end, state), end + 1


@inlined
def _digits_at(text: Bytes, at: int, digits: int) -> tuple[int, int]:
    """Appends them to `digits`. It stops at a digit that might not fit, which then fails to be a comma."""
    while _ZERO <= _byte(text, at) <= _ZERO + 9 and digits < _DIGITS_LIMIT // 10:
        digits, at = 10 * digits + _byte(text, at) - _ZERO, at + 1
    return digits, at


@inlined
def _number_at(text: Bytes, at: int, is_whole: bool) -> tuple[float, int]:
    is_negative = _byte(text, at) == _MINUS
    first = at + is_negative
    digits, at = _digits_at(text, first, 0)
    if at == first or (at > first + 1 and _byte(text, first) == _ZERO):
        return 0.0, _GIVEN_UP
    if is_whole or _byte(text, at) not in (_POINT, _SMALL_E, _CAPITAL_E):
        return float(-digits if is_negative else digits), at if digits < WHOLE_LIMIT else _GIVEN_UP
    power = 0
    if _byte(text, at) == _POINT:
        first = at + 1
        digits, at = _digits_at(text, first, digits)
        if at == first:
            return 0.0, _GIVEN_UP
        power = first - at
    if _byte(text, at) in (_SMALL_E, _CAPITAL_E):
        sign = _byte(text, at + 1)
        first = at + 1 + (sign in (_MINUS, _PLUS))
        exponent, at = _digits_at(text, first, 0)
        if at == first:
            return 0.0, _GIVEN_UP
        power += -exponent if sign == _MINUS else exponent
    size = _nearest_float(digits, power)
    return -size if is_negative else size, at if size >= 0 else _GIVEN_UP


@inlined
def _nearest_float(digits: int, power: int) -> float:
    """To `digits` times ten to the `power`, or -1."""
    if abs(power) > _LAST_POWER:
        return -1.0
    if digits < WHOLE_LIMIT:
        # Both operands are exact, so the one rounding is the right one.
        return digits * _TENS[power] if power > 0 else digits / _TENS[-power]  # type: ignore[no-any-return]
    return _nearest_quotient(digits, -power) if power < 0 else -1.0


@kernel
def _nearest_quotient(digits: int, places: int) -> float:
    """Too many digits for a float, so the quotient may be off by a step or two. Its remainder tells how many."""
    bits = bits_of(digits / _TENS[places])
    fraction = bits & (_LEADING_ONE - 1)
    shift = _FRACTION_BITS + _EXPONENT_BIAS - (bits >> _FRACTION_BITS) - places
    if shift < 0:
        return -1.0
    # Both terms wrap around, but their difference is small. `step` is odd, so there are no ties.
    step = _FIVES[places]
    scaled = np.uint64(digits) << np.uint64(shift)
    remainder = np.int64(scaled - np.uint64(_LEADING_ONE + fraction) * np.uint64(step))
    steps = (2 * remainder + step) // (2 * step)
    # At a power of two, the steps change their size.
    return from_bits(bits + steps) if 0 < fraction + steps < _LEADING_ONE else -1.0
