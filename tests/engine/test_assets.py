"""The core's loader, on what `impel export` writes."""

import struct
from ctypes import c_char_p, c_int32, c_uint64

import pytest

import impel
from impel.engine.core import function
from impel.ir.asset_layout import ASSET_MAGIC, ASSET_VERSION, AssetCheck, ValueKind
from impel.ir.packing import packed
from impel.runtime.brain import blueprint_of
from impel.tools.exporting.asset import asset_header, asset_of, sealed
from tests.brains import CONCRETE, ROOT
from tests.compatibility import samples
from tests.engine.digest import assets

check_asset = function("impel_check_asset", c_int32, c_char_p, c_uint64)
RANGER = blueprint_of(samples.brain("ranger"))
ASSET, HEADER = asset_of(RANGER), asset_header(RANGER)
WARLOCK = asset_header(blueprint_of(impel.load(ROOT / "tests" / "csharp" / "warlock.yaml")))


def verdict(data):
    return AssetCheck(check_asset(data, len(data)))


def of_version(version):
    return sealed(ASSET_MAGIC + struct.pack("<i", version) + ASSET[len(ASSET_MAGIC) + 4 :])


def test_whatever_is_exported_is_sound():
    examples = [asset_of(blueprint_of(impel.load(file))) for file in CONCRETE]
    assert set(map(verdict, [*examples, *assets()])) == {AssetCheck.SOUND}


def test_each_fault_of_a_file_is_told_apart():
    faults = {
        b"": AssetCheck.NOT_AN_ASSET,
        b"impel: 1\n": AssetCheck.NOT_AN_ASSET,
        ASSET.replace(b"\r\n", b"\n"): AssetCheck.TREATED_AS_TEXT,
        ASSET[:-8]: AssetCheck.DAMAGED,
        ASSET[:-9] + b"\xff" + ASSET[-8:]: AssetCheck.DAMAGED,
        of_version(1): AssetCheck.TOO_OLD,
        of_version(ASSET_VERSION + 1): AssetCheck.TOO_NEW,
    }
    assert list(map(verdict, faults)) == list(faults.values())


def test_no_part_of_an_asset_is_sound():
    assert {verdict(sealed(ASSET[:size])) for size in range(16, len(ASSET) - 7, 37)} == {AssetCheck.DAMAGED}


def with_last(header, part, **fields):
    *others, last = getattr(header, part)
    return header._replace(**{part: [*others, last._replace(**fields)]})


def verdict_on(header):
    return verdict(sealed(ASSET[:16] + packed(header)))


@pytest.mark.parametrize(
    ("part", "field"),
    [
        ("inputs", "column"),
        ("inputs", "kind"),
        ("groups", "key_column"),
        ("inputs", "group"),
        ("outputs", "group"),
        ("layers", "first"),
        ("layers", "held"),
        ("layers", "plan"),
        ("layers", "depth"),
        ("outputs", "position"),
        ("give_ups", "position"),
        ("slots", "column"),
        ("slots", "position"),
        ("target_memories", "domain"),
    ],
)
def test_a_position_outside_its_routine_is_refused(part, field):
    for position in (-2, 10_000, 2**31 - 1):
        assert verdict_on(with_last(HEADER, part, **{field: position})) == AssetCheck.DAMAGED


@pytest.mark.parametrize(
    ("part", "fields"),
    [
        ("inputs", {"kind": ValueKind.ROW, "group": -1}),
        ("inputs", {"kind": ValueKind.ROW, "group": 0}),
        ("inputs", {"kind": ValueKind.MEMBER, "group": 2}),
        ("inputs", {"kind": ValueKind.TAGS, "group": -1, "choices": [5]}),
        ("groups", {"is_table": False}),
        ("groups", {"key_column": 0}),
        ("combinations", {"groups": [0, 3]}),
        ("actions", {"groups": [-1]}),
        ("actions", {"groups": [0] * 9}),
        ("outputs", {"tags": [5]}),
        ("outputs", {"kind": ValueKind.ROW, "group": 1}),
    ],
    ids=str,
)
def test_a_tag_or_a_group_that_the_brain_lacks_is_refused(part, fields):
    assert (verdict_on(WARLOCK), verdict_on(with_last(WARLOCK, part, **fields))) == (
        AssetCheck.SOUND,
        AssetCheck.DAMAGED,
    )


def test_more_tags_than_the_columns_hold_are_refused():
    verdicts = [verdict_on(WARLOCK._replace(tag_names=["tag"] * count)) for count in (52, 53)]
    assert verdicts == [AssetCheck.SOUND, AssetCheck.DAMAGED]
