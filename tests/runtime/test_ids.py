"""A batch keys its ids a column at a time, and must agree with the one-by-one definition."""

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from impel.engine.text_keys import text_keys
from impel.ir.keys import WHOLE_LIMIT, key_of
from impel.runtime.requests.members import Ids, Members

INTEGERS = st.integers(-(2**63), 2**63 - 1) | st.integers(WHOLE_LIMIT - 2, WHOLE_LIMIT + 2) | st.integers(-2, 12)
TEXTS = st.text() | st.text("0123456789", max_size=20) | INTEGERS.map(str)


@given(st.lists(TEXTS, min_size=1))
@example(["", "0", "00", "07", "7", "-7", "٧", "7 ", "9" * 16, str(WHOLE_LIMIT - 1), str(WHOLE_LIMIT), ""])
@example(["a\0b", "c"])
def test_text_ids(ids):
    read = Ids.if_plain(ids)
    if any("\0" in each for each in ids):
        assert read is None
    else:
        assert read.keys.tolist() == list(map(key_of, ids))


@given(st.lists(INTEGERS, min_size=1))
def test_integer_ids(ids):
    assert Ids.if_plain(ids).keys.tolist() == list(map(key_of, ids))


def test_the_largest_unsigned_id():
    assert Ids.of_integers(np.array([2**64 - 1, 3], np.uint64)).keys.tolist() == [key_of(2**64 - 1), 3]


@pytest.mark.parametrize("ids", [["a", 1], [1, "a"], [True, 2], [1.5], [None], ["\ud800"], [2**64]])
def test_other_lists_are_left_to_the_validator(ids):
    assert Ids.if_plain(ids) is None


@pytest.mark.parametrize("count", [0, 1, 3])
def test_the_count_must_match_the_text(count):
    assert text_keys(b"a\0b", count) is None


@given(st.lists(st.lists(st.sampled_from([*range(30), "7", "07", "a", "b"]), max_size=12)))
def test_the_first_repeated_id(agents):
    ids = [each for own in agents for each in own]
    repeated = [str(each) in map(str, own[:place]) for own in agents for place, each in enumerate(own)]
    members = Members(np.array(list(map(len, agents)), np.int64), Ids.of_valid(ids))
    assert members.first_repeat() == (repeated.index(True) if any(repeated) else None)


def test_different_ids_with_one_key_are_no_repeat():
    twin = int(key_of("a"))
    assert key_of(twin) == key_of("a")
    assert Members(np.array([2]), Ids.of_valid(["a", twin])).first_repeat() is None
