from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from impel.decoding import EncodingError, decode
from impel.errors import RequestError
from impel.formats.csv_requests import read_csv
from impel.runtime.brain import blueprint_of
from impel.syntax.yaml.source import Source
from tests.brains import brain_from

DECLARED = {
    "hit_points": {},
    "armed": {"type": "bool", "default": False},
    "sky": {"values": ["sunny", "été"], "default": "sunny"},
    "at": {"type": "vector", "default": [0, 0]},
}
BRAIN = blueprint_of(brain_from({"inputs": DECLARED})).compiled
TIMED = blueprint_of(brain_from({"inputs": DECLARED, "outputs": {"luck": "time * random()"}})).compiled
CLEAN = "hit_points,armed,sky\n1250.5,true,été\n-3,false,sunny\n"
EXPECTED = [{"hit_points": 1250.5, "armed": True, "sky": "été"}, {"hit_points": -3, "armed": False, "sky": "sunny"}]


def read(data, brain=BRAIN, encoding=None, note=print):
    return read_csv(Source("a.csv", decode(data, encoding)), brain, encoding, note)


def entries(text, saved_as="utf-8", encoding=None, note=print):
    return [
        (line, str(each) if isinstance(each, RequestError) else each["inputs"])
        for line, each in read(text.encode(saved_as), BRAIN, encoding, note)
    ]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (CLEAN, "utf-8"),
        (CLEAN.replace("\n", "\r\n"), "utf-8-sig"),
        (CLEAN.replace("\n", "\r"), "utf-8"),
        (CLEAN.replace(",", "\t"), "utf-16"),
        ("hit_points;armed;sky\n1250,5;WAHR;été\n-3;FALSCH;sunny", "utf-8"),
        ("hit_points;armed;sky\n1.250,50;1;été\n−3,00;0;sunny", "utf-8"),
        ("hit_points;armed;sky\n1\xa0250,5;VRAI;été\n-3;FAUX;sunny", "utf-8"),
        ('"hit_points","armed","sky"\n"1,250.5","TRUE","été"\n"-3.0E+00","FALSE","sunny"', "utf-8"),
        ("sep=;\nhit_points;armed;sky\n1250.5;TRUE;été\n-3;FALSE;sunny", "utf-8"),
        ("Balance, pass 3,,\n,,\n Hit Points , ARMED,Sky,,\n\n1250.5 , True, ÉTÉ,,\n,,\n-3,FALSE,Sunny\n\n", "utf-8"),
        ("Sky\n,sky,armed,hit_points\n,été,true,1250.5\n,sky,armed,hit_points\n,sunny,false,-3", "utf-8"),
    ],
)
def test_a_file_as_people_save_it_reads_as_a_clean_one(text, encoding):
    assert [inputs for _, inputs in entries(text, encoding)] == EXPECTED


def test_one_column_keeps_its_decimal_commas():
    assert entries("hit_points\n0,5\n2") == [(2, {"hit_points": 0.5}), (3, {"hit_points": 2})]


@pytest.mark.parametrize(
    ("text", "first"),
    [
        ("hit_points,armed\n1.234,1", 1.234),
        ("hit_points;armed\n1,234;1", 1.234),
        ("hit_points;armed\n1.234;1\n0,5;1", 1234),
        ("hit_points;armed\n1.234;1\n0.5;1", 1.234),
        ('hit_points,armed\n"1,234",1\n0.5,1', 1234),
    ],
)
def test_the_rest_of_the_file_settles_a_separator(text, first):
    assert entries(text)[0][1]["hit_points"] == first


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        ("hit_points;armed\n1.234;1", 2, "could be 1.234 or 1234"),
        ('hit_points,armed\n"1,234",1', 2, "could be 1.234 or 1234"),
        ("Title\n\nhit_points,armed\n1,1\n\nlots,1", 6, 'inputs.hit_points: "lots" is not a number.'),
        ("hit_points,armed\n#DIV/0!,1", 2, "not a number"),
        ("hit_points,armed\nnan,1", 2, "not a number"),
        ("hit_points,armed\n50%,1", 2, "plain number"),
        ("hit_points,armed\n1,maybe", 2, "neither TRUE nor FALSE"),
        ("hit_points,armed\n0,1,1", 2, "decimal comma"),
        ('hit_points,armed\n"1,1\n2,1\n', 2, "quote"),
        ('hit_points,note\n1,"oops\n2,fine\n', 2, "quote"),
        ("hit_points,at\n1,north", 2, "vector"),
        ("hit_pionts,armed\n1,1", 1, 'Is "hit_pionts" meant'),
        ("HIT POINTS,Hit Points\n1,1", 1, "Columns 1 and 2"),
        ('hit_points,note\n1,"oops\n2,"fine"\n', 2, "quote"),
        ('hit_points,armed\n"1\n2",1', 2, "not a number"),
        ("hit_points,amred\n1,1", 1, 'Is "amred" meant to be it? Correct that, or add an empty column'),
        ("hit_points,Skye\n1,été", 1, 'Is "Skye" meant'),
        ("hit_points,Armed (y/n)\n1,yes", 1, 'Is "Armed (y/n)" meant'),
        ("hit_points,at.x,at.y,att.z\n1,1,2,3", 1, 'Is "att.z" meant'),
        ("hit_points,at.x,at.y\n1,2,far", 2, 'inputs.at.y: "far" is not a number'),
        ("1,2\n3,4", 1, "No row is a header"),
    ],
)
def test_a_bad_line_is_reported_by_its_number(text, line, words):
    assert [(at, words in each) for at, each in entries(text) if isinstance(each, str)] == [(line, True)]


def test_an_empty_cell_is_left_out_and_an_unknown_column_is_passed_on_to_be_warned_of():
    assert entries('hit_points,armed,note\n1,,"two\nlines"\n2') == [
        (2, {"hit_points": 1, "note": "two\nlines"}),
        (4, {"hit_points": 2}),
    ]


def test_vectors_and_request_keys_have_columns_too():
    ((_, request),) = read(b"ID,seed,Time,hit_points,at.x,At Y\n007,3,1.5,1,4,5", TIMED)
    assert request == {"id": "007", "seed": 3, "time": 1.5, "inputs": {"hit_points": 1, "at": {"x": 4, "y": 5}}}
    assert entries('hit_points,at\n1,"[4, 5, 6]"')[0][1]["at"] == (4, 5, 6)


def test_a_brain_that_only_draws_gets_the_time_too():
    lucky = blueprint_of(brain_from({"inputs": DECLARED, "outputs": {"luck": "random()"}})).compiled
    ((_, request),) = read(b"time,seed,hit_points\n2.5,3,1", lucky)
    assert request == {"time": 2.5, "seed": 3, "inputs": {"hit_points": 1}}


def test_full_width_digits_are_digits_and_a_power_is_not():
    (_, wide), (_, power) = entries("hit_points\n－１２．５\n10²")
    assert (wide, "is not a number" in power) == ({"hit_points": -12.5}, True)


def test_a_time_or_a_seed_that_the_brain_has_no_use_for_may_hold_anything():
    data = b"time,seed,hit_points\n9:10,wheat,1"
    assert list(read(data)) == [(2, {"inputs": {"hit_points": 1}})]
    assert [error.path for _, each in read(data, TIMED) for error in each.errors] == ["time", "seed"]


def test_an_input_takes_the_column_that_is_most_like_it():
    assert entries("Hit Points,hit_points\n1,2") == [(2, {"Hit Points": "1", "hit_points": 2})]


@pytest.mark.parametrize("header", ["hit_points,name,armed", "hit_points,amred,armed", "hit_points,armour class"])
def test_a_header_is_no_typo_if_it_is_unlike_the_input_or_that_has_its_column(header):
    assert entries(f"{header}\n1") == [(2, {"hit_points": 1})]


@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_a_quoted_cell_may_hold_a_line_break(end):
    text = f'"Hit\nPoints",sky,note{end}1,"sun\nny","a\n""b"",\nc"{end}2,"été\n",{end}'
    assert entries(text) == [
        (3, {"hit_points": 1, "sky": "sunny", "note": 'a\n"b",\nc'}),
        (7, {"hit_points": 2, "sky": "été"}),
    ]


def test_gaps_and_totals_are_remarked_on():
    remarks = []
    found = entries("who,hit_points,armed\na,1,N/A\nb,2,?\nTotal,3,", note=remarks.append)
    assert [inputs.keys() for _, inputs in found] == [{"who", "hit_points"}] * 2
    assert remarks == [
        "Line 4 is left out: it looks like a total.",
        '"armed" has 2 gaps, such as "N/A" on line 2, read as its default.',
    ]


@pytest.mark.parametrize(
    ("text", "saved_as", "place"),
    [
        ("note,hit_points,sky\ncafé,1,sunny\ncafé,2,été", "cp1252", (3, 8)),
        ("hit_points\n1\n1\xa0250", "cp1252", (3, 2)),
        ("hit_points °,sky\n1,sunny", "cp1252", (1, 12)),
        ("ｈｉｔ＿ｐｏｉｎｔｓ,sky\n1,sunny", "cp932", (1, 1)),
        ("note|hit_points|armed\nポ|1|", "cp932", (2, 1)),
        ("hit_points,sky\n1,sunny", "utf-16-le", (1, 2)),
    ],
)
def test_another_encoding_is_refused_before_any_row_until_it_is_named(text, saved_as, place):
    with pytest.raises(EncodingError, match="--encoding") as refusal:
        next(read(text.encode(saved_as)))
    assert [(each.line, each.column) for each in refusal.value.problems] == [place]
    assert entries(text, saved_as, saved_as) == entries(text)
    assert entries(text)[0][1]["hit_points"] == 1


def test_another_encoding_is_passed_over_in_a_title_and_in_a_column_that_is_not_read():
    ((line, inputs),) = entries("戦闘\nid,hit_points,備考\n太郎,1,攻撃", "cp932")
    assert (line, inputs["hit_points"]) == (3, 1)


@given(
    st.lists(
        st.sampled_from(
            [b"hit_points", b"at", b"at.x", b"seed", b",", b";", b"\n", b'"', b"1", b".", b"e999", b"[", b"sep="]
        )
        | st.binary(max_size=2)
    )
)
def test_no_text_crashes_the_reader(parts):
    with suppress(EncodingError):
        assert all(entry.line >= 1 for entry in read(b"".join(parts), TIMED))


def test_none_is_no_row_and_no_tags_unless_one_has_that_name():
    inputs = {"held": {"of": "item"}, "worn": {"of": "hat"}, "status": {"tags": ["wet", "oiled"], "default": ["wet"]}}
    tables = {"item": {"rows": {"axe": {}}}, "hat": {"rows": {"None": {}}}}
    brain = blueprint_of(brain_from({"inputs": inputs, "tables": tables})).compiled
    assert [each.request["inputs"] for each in read(b"held,worn,status\nNone,None,none\nAxe,,Wet|oiled", brain)] == [
        {"held": None, "worn": "None", "status": []},
        {"held": "axe", "status": ["wet", "oiled"]},
    ]
