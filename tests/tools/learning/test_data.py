import json
import re

import pytest
import yaml

from impel.errors import ImpelError
from impel.tools.learning import columns
from tests.tools.learning.lessons import KINDS, MEDIC, TENNIS, Lesson, medic_requests, recording_of

RECORDING = recording_of(MEDIC, medic_requests(240))


def inputs_of(lesson):
    return {each.name: (each.kind.value, each.values.tolist(), each.default) for each in lesson.examples.features}


def test_a_spreadsheet_from_another_locale_gives_the_same_brain():
    plain = "speed,armed,go\n0.5,true,walk\n1.5,false,walk\n1200.5,true,run\n1300,false,hide\n"
    saved = "Test run;;\r\n\r\nspeed;armed;go\r\n0,5;WAHR;walk\r\n1,5;FALSCH; Walk\r\n;;\r\n1.200,5;WAHR;run\r\n"
    saved += "1300;FALSCH;hide\r\nTotal;2;4\r\n"
    assert Lesson("tree", saved, "Go").learned.text == Lesson("tree", plain, "go").learned.text


def test_gaps_become_defaults_and_rows_with_no_answer_are_left_out():
    lesson = Lesson("tree", "hp,armed,foe,go\n1,TRUE,orc,a\nN/A,,orc,a\n9,TRUE,,b\n5,,elf,b\n7,TRUE,elf,\n", "go")
    assert inputs_of(lesson) == {
        "hp": ("number", [1, 5, 9, 5], 5),
        "armed": ("bool", [1, 0, 1, 0], False),
        "foe": ("enum", [0, 0, 2, 1], "unknown"),
    }
    assert 'Left out 1 row with no "go", from line 6 on.' in lesson.notes
    assert lesson.brain.decide().action == "b"


def test_ids_clocks_and_texts_are_left_out_unless_they_are_asked_for():
    rows = [f"{n + 1},{90 - n * 7},{n / 2},said {n},same,{n % 2},{'ab'[n % 2]}" for n in range(12)]
    text = "\n".join(["case,player_id,time,remark,map,odd,go", *rows])
    assert list(inputs_of(lesson := Lesson("tree", text, "go"))) == ["odd"]
    assert len(lesson.notes) == 5
    assert list(inputs_of(Lesson("tree", text, "go", use=["time", "case"]))) == ["case", "time"]


@pytest.mark.parametrize("kind", KINDS)
def test_any_titles_and_labels_become_names(kind):
    text = "hit points (%),if,体力,p_yes,Is it?\n1,very low,2,3,TRUE\n2,very low,1,3,TRUE\n"
    text += "8,2nd,2,4,FALSE\n9,not,5,4,FALSE"
    lesson = Lesson(kind, text, "Is it?")
    assert list(inputs_of(lesson)) == ["hit_points", "if_", "体力", "p_yes"]
    assert lesson.examples.features[1].choices == ("very_low", "_2nd", "not_")
    assert (lesson.brain.actions, lesson.learned.fitted) == (("yes", "no"), 1)
    assert '"hit points (%)" is called hit_points in the brain.' in lesson.notes


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "No row is a header"),
        ("x,goes\n1,a\n2,b", 'There is no column "go". Did you mean "goes"?'),
        ("x,go\n1,a", "This has 1 row to learn from"),
        ("x,go\n1,\n2,\n3,N/A", 'The column "go" has no value in any row'),
        ("x,go\n1,a\n2,a", '"go" is "a" in every row'),
        ("x,go\n1,a\n1,b", "No column is left to learn from."),
        ("x,x,go\n1,2,a\n2,1,b", 'data:1: Two columns are called "x".'),
        ("x,go\n1,a\n2,b\n3 m,a", 'data:4: In the column "x", "3 m" is not a number.'),
        ("x,go\n10%,a\n20%,b", "Format the column as a plain number."),
        ("x,go\n1e999,a\n2,b", "too large"),
        ("x,go\n1,a\n2,5,b", "data:3: This row has 3 cells"),
        ('x,go\n1,a\n2,"b\n3,a', "data:3: A quote in this row is not closed"),
        ('{"inputs": {}}', "This holds no recorded decision."),
        (RECORDING, 'There is no column "go". Choose from action or homesickness.'),
    ],
    ids=range(14),
)
def test_what_cannot_be_learned_from_is_refused_with_its_cause(text, message):
    with pytest.raises(ImpelError) as refusal:
        Lesson("tree", text, "go")
    assert message in str(refusal.value)


def test_a_very_long_file_is_sampled(monkeypatch):
    monkeypatch.setattr(columns, "MOST_ROWS", 10)
    lesson = Lesson("tree", TENNIS.read_text(), "play")
    assert (len(lesson.examples), lesson.notes[0]) == (10, "Of 14 rows, 10 were drawn at random.")


@pytest.mark.parametrize("kind", KINDS)
def test_a_brain_learned_from_a_recording_plays_like_it_on_the_games_own_requests(kind):
    lesson = Lesson(kind, RECORDING, "action")
    ours, theirs = (
        [(each.action, each.target) for request in medic_requests(100, seed=1) for each in [brain.decide(**request)]]
        for brain in (lesson.brain, MEDIC)
    )
    assert ours == theirs
    assert {action for action, _ in ours} == {"heal", "rest", None}
    assert lesson.learned.aims["heal"].share == 1
    assert "consecutive" in lesson.learned.method


def test_a_recorded_output_is_learned_from_a_vector():
    lesson = Lesson("tree", RECORDING, "homesickness")
    assert yaml.safe_load(lesson.learned.text)["inputs"] == {"home": {"type": "vector"}}
    assert lesson.brain.decide(inputs={"home": [3, 4]}).outputs == {"homesickness": pytest.approx(5, abs=0.5)}


def test_a_vector_that_godot_sent_as_text_is_learned_as_a_vector():
    as_text = re.sub(r'"home": \[(.*?)\]', r'"home": "(\1)"', RECORDING)
    assert as_text != RECORDING
    assert (
        Lesson("tree", as_text, "homesickness").learned.text == Lesson("tree", RECORDING, "homesickness").learned.text
    )


def test_a_recording_is_read_past_bad_lines_and_what_no_brain_could_take():
    entries = list(map(json.loads, RECORDING.splitlines()))
    for number, entry in enumerate(entries):
        entry["request"]["inputs"] |= {"zone name": number % 2, "mood": ["so so", "ok"][number % 2], "log": {}}
    lines = [*map(json.dumps, entries), json.dumps(entries[0] | {"brain": "other"}), '{"version": 1, "bra']
    with pytest.raises(ImpelError, match="is of generated and other"):
        Lesson("tree", "\n".join(lines), "action")
    lesson = Lesson("tree", "\n".join(lines), "action", recorded="generated")
    assert lesson.learned.text == Lesson("tree", RECORDING, "action").learned.text
    assert all(any(word in note for note in lesson.notes) for word in ("Line 242", "zone name", "mood", "log"))


def test_a_stray_value_in_a_recording_is_a_gap_and_costs_no_column():
    lesson = Lesson("tree", RECORDING.replace('"mana": 10', '"mana": "n/a"', 1), "action")
    assert any(note.startswith('"mana" has 1 gap') for note in lesson.notes)
    assert "mana" in yaml.safe_load(lesson.learned.text)["inputs"]


def test_a_recording_in_another_encoding_is_refused_until_it_is_named():
    text = RECORDING.replace('"heal"', '"回復"')
    with pytest.raises(ImpelError, match=r"data:\d+:\d+: This line is not UTF-8 text.*--encoding"):
        Lesson("tree", text, "action", saved_as="cp932")
    assert "回復" in Lesson("tree", text, "action", saved_as="cp932", encoding="shift_jis").brain.actions
