"""The keys of a column of text ids."""

from ctypes import c_char_p, c_int64, c_void_p

import numpy as np

from impel.engine.core import function
from impel.engine.vm import Column

_text_keys = function("impel_text_keys", c_int64, c_char_p, c_int64, c_void_p, c_int64)


def text_keys(text: bytes, count: int) -> Column | None:
    """`key_of` each id in UTF-8 text, where zero bytes part them. None unless there are `count`."""
    keys = np.empty(count)
    return keys if _text_keys(text, len(text), keys.ctypes.data, count) == count else None
