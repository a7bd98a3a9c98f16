"""Which numbers are tuned, and that the brain which is scored is the one that is written."""

import difflib
import re

import numpy as np
import pytest

import impel
from impel.content.loader import folder_of, load_blueprint
from impel.content.refusals import ConflictError
from impel.editor.drafts.folder import DraftFolder
from impel.editor.schemas.drafts import Draft
from impel.editor.tuning.rewriting import rewritten
from impel.errors import SettingError
from impel.limits import Limits
from impel.tools.tuning.evolution import founders
from tests.brains import CONCRETE, ROOT
from tests.tools.tuning.subjects import candidates_of

MIXED = """
inputs:
  health:
    range: [0, 100]
    sets: {low: {ramp: [60, 20]}, fair: {triangle: [20, 50, 80]}, odd: {discrete: [0, 0, 9, 1]}}
  ammo: {range: [0, 30], sets: [few, many]}
curves:
  urge: logistic
  drawn: {points: [[0, 0], [0.5, 0.2], [1, 1]]}
fuzzy:
  mood:
    outputs:
      fear: {range: [0, 1], sets: {calm: {gaussian: [0, 0.2]}, wild: {trapezoid: [0.5, 0.8, 1, 1]}}}
    rules:
      - if health is low then fear is wild  # the main one
      - if ammo is many then fear is calm with 0.5
networks:
  net: {inputs: [health / 100], layers: [{weights: [[0.5]], biases: [0]}], outputs: [hunch]}
actions:
  flee:
    when: ammo < 5 or health * 2 < 30
    combine: mean
    consider:
      - {input: fear, curve: urge}
      - {input: health, range: [80, 10], curve: polynomial}
    effects: {health: health + 10}
  wait:
"""
EXAMPLES = [*CONCRETE, ROOT / "tests" / "browser" / "everything.yaml"]


def text_with(file, candidates, values):
    numbers = zip(candidates.numbers, values, strict=True)
    changes = [{"name": each.name, "old": each.value, "new": value} for each, value in numbers if value != each.value]
    draft = Draft(name=file.stem, source=file.read_text("utf-8"))
    return rewritten(folder_of(file, Limits()), file, draft, candidates.blueprint, changes)


def added_lines(file, *selectors_and_values):
    candidates = candidates_of(file, *selectors_and_values[::2])
    new = text_with(file, candidates, selectors_and_values[1::2]).source
    lines = difflib.ndiff(file.read_text("utf-8").splitlines(), new.splitlines())
    return [line[1:].strip() for line in lines if line[0] == "+"]


def bounds(file, *selectors):
    return {each.name: (each.low, each.high) for each in candidates_of(file, *selectors).numbers}


def test_an_action_that_no_decider_lists_has_only_the_numbers_that_it_shares(write):
    file = write("""
actions:
  unlisted: {weight: &shared 0.5, cooldown: 3}
  forgotten:
  listed: {weight: *shared}
  fallback:
decide: {utility: [listed], else: fallback}
""")
    assert list(bounds(file, "actions")) == ["actions.unlisted.weight", "actions.fallback.weight"]
    assert list(bounds(file, "actions.listed")) == ["actions.unlisted.weight"]


def test_a_prefix_takes_all_below_it_with_bounds_to_suit_each_sort(write):
    assert bounds(write(MIXED), "actions.flee") == {
        "actions.flee.weight": (0, 2),
        "actions.flee.when[0]": (0, 30),
        "actions.flee.when[1]": (0, 4),
        "actions.flee.when[2]": (0, 60),
        "actions.flee.consider[0].weight": (0, 2),
        "actions.flee.consider[1].range[0]": (0, 100),
        "actions.flee.consider[1].range[1]": (0, 100),
        "actions.flee.consider[1].curve.slope": (-2, 2),
        "actions.flee.consider[1].curve.exponent": (0.1, 6),
        "actions.flee.consider[1].curve.x_shift": (-1, 1),
        "actions.flee.consider[1].curve.y_shift": (-1, 1),
        "actions.flee.consider[1].weight": (0, 2),
    }


def test_wildcards_bounds_and_neighbours(write):
    file = write(MIXED)
    assert bounds(file, "actions.*.weight=0:3", "actions.wait=1:2", "actions.flee.weight") == {
        "actions.flee.weight": (0, 3),
        "actions.wait.weight": (1, 2),
    }
    assert list(bounds(file, "**.exponent")) == ["curves.urge.exponent", "actions.flee.consider[1].curve.exponent"]
    assert bounds(file, "inputs.health.sets.fair.triangle.1") == {"inputs.health.sets.fair.triangle[1]": (20, 80)}
    assert list(bounds(file, "networks")) == [
        "networks.net.layers[0].weights[0][0]",
        "networks.net.layers[0].biases[0]",
    ]


@pytest.mark.parametrize(
    ("selector", "message"),
    [
        ("actions.flea.weight", 'Did you mean "actions.flee.weight"?'),
        ("actions.flee.effects", "There is no number to tune"),
        *((f"actions={ends}", "as in =0:2") for ends in ("2:1", "1", "a:b", "0:inf", "nan:1", "1:1")),
        ("inputs.health.sets.fair.triangle[0]=60:70", "would pass inputs.health.sets.fair.triangle[1], which is 50"),
    ],
)
def test_a_bad_selector_is_explained(write, selector, message):
    with pytest.raises(SettingError, match=re.escape(message)):
        candidates_of(write(MIXED), selector)


def test_corners_are_repaired_and_what_cannot_be_is_discarded(write):
    candidates = candidates_of(write(MIXED), "inputs.health.sets.low", "inputs.health.sets.fair")
    assert candidates.repaired([10, 70.04, 90, -5, 33.333]) == (70, 10, 0, 33.3, 90)
    assert candidates.lowered((70, 10, 0, 33.3, 90)) is not None
    assert candidates.lowered((40, 40, 0, 33.3, 90)) is None
    assert candidates_of(write(MIXED), "inputs.ammo.partition.overlap=0:9").lowered((9,)) is None


@pytest.mark.parametrize(
    ("selector", "value", "line"),
    [
        ("fuzzy.mood.rules[0]", 0.25, "- if health is low then fear is wild with 0.25  # the main one"),
        ("fuzzy.mood.rules[1]", 0.75, "- if ammo is many then fear is calm with 0.75"),
        ("curves.urge.x_shift", -0.2, "urge: {formula: logistic, x_shift: -0.2}"),
        ("curves.drawn.points[1][1]", 0.4, "drawn: {points: [[0, 0], [0.5, 0.4], [1, 1]]}"),
        ("actions.flee.when[2]", 45.0, "when: ammo < 5 or health * 2 < 45"),
        (
            "inputs.ammo.partition.weights[1]",
            2.0,
            "ammo: {range: [0, 30], sets: [few, many], partition: {weights: [1, 2]}}",
        ),
    ],
)
def test_one_number_is_one_line(write, selector, value, line):
    assert added_lines(write(MIXED), selector, value) == [line]


def test_an_inherited_number_becomes_an_override(write):
    write(MIXED, "base")
    child = write("extends: [base]  # stays", "child")
    assert added_lines(child, "actions.flee.weight", 1.5) == ["", "actions:", "flee: {weight: 1.5}"]


def test_an_alias_is_the_same_number_and_a_merge_is_not_dragged_along(write):
    file = write(
        """
        actions:
          a: &usual {weight: &keen 0.5}
          b: {weight: *keen}
          c: &plain {when: true}
          d: {<<: *plain}
        """
    )
    assert list(bounds(file, "actions")) == ["actions.a.weight", "actions.c.weight", "actions.d.weight"]
    assert added_lines(file, "actions.b", 0.7) == ["a: &usual {weight: &keen 0.7}"]
    assert added_lines(file, "actions.c", 0.7) == ["c: &plain {when: true, weight: 0.7}", "d: {when: true}"]


def test_a_number_that_was_edited_meanwhile_is_not_overwritten(write):
    candidates = candidates_of(write(MIXED), "fuzzy.mood.rules[1]")
    with pytest.raises(ConflictError, match=r"rules\[1\].weight changed after"):
        text_with(write(MIXED.replace("with 0.5", "with 0.6")), candidates, [0.1])


@pytest.mark.parametrize("file", [None, *EXAMPLES], ids=lambda file: file.stem if file else "mixed")
def test_any_candidate_is_the_brain_that_its_text_loads_as(write, file):
    file = file or write(MIXED)
    candidates = candidates_of(file, "**")
    assert candidates.lowered(candidates.original).revision == impel.load(file).revision
    rows = founders(candidates, 40, 0, is_random=False)[1:]
    assert all(candidates.repaired(row) == row for row in rows)
    values, scored = next((row, lowered) for row in rows if (lowered := candidates.lowered(row)))
    assert not np.array_equal(values, candidates.original)
    source, _, _, sheets = text_with(file, candidates, values)
    loaded = load_blueprint(DraftFolder.of_texts(folder_of(file, Limits()), sheets), file, source.encode())
    assert (loaded.revision, repr(loaded.compiled.program)) == (scored.revision, repr(scored.compiled.program))
    assert source.count("#") == file.read_text("utf-8").count("#")


def test_a_lookups_cells_share_their_bounds_and_are_written_in_place(write):
    file = write("""
inputs: {sky: {values: [dry, wet, ice]}}
lookups:
  grip: {default: 1, cells: {wet: 0, ice: -3}}
  pace: {values: [run, walk], cells: {ice: walk}}
outputs: {a: grip(sky), b: pace(sky)}
""")
    names = ["lookups.grip.default", "lookups.grip.cells.wet", "lookups.grip.cells.ice"]
    assert bounds(file, "lookups") == dict.fromkeys(names, (-6, 2))
    assert added_lines(file, names[1], 0.5) == ["grip: {default: 1, cells: {wet: 0.5, ice: -3}}"]


def test_a_named_part_is_tuned_once_and_a_use_in_what_it_writes(write):
    file = write("""
inputs: {gap: {range: [0, 50]}}
considerations:
  near: {input: gap, range: [20, 0]}
  unused: {input: gap, range: [0, 9]}
actions:
  stab: {weight: 1, combine: mean, consider: [near, {use: near, range: [5, 0], weight: 2}]}
deciders: {melee: {utility: all, inertia: 0.2}}
decide: {if: gap < 3, then: melee, else: melee}
""")
    assert bounds(file, "considerations", "deciders", "actions.stab.consider") == {
        **{f"considerations.near.range[{end}]": (0, 50) for end in (0, 1)},
        "deciders.melee.inertia": (0, 1),
        "actions.stab.consider[0].weight": (0, 2),
        **{f"actions.stab.consider[1].range[{end}]": (0, 50) for end in (0, 1)},
        "actions.stab.consider[1].weight": (0, 4),
    }
    assert added_lines(file, "considerations.near.range[0]", 30) == ["near: {input: gap, range: [30, 0]}"]
    assert "[{use: near, weight: 0.5}, {use" in added_lines(file, "actions.stab.consider[0].weight", 0.5)[0]
