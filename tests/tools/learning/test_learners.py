from itertools import product
from random import Random

import numpy as np
import pytest
import yaml

import impel
from tests.brains import CONTENT
from tests.tools.learning.lessons import KINDS, KINDS_WITH_SLOW_NETWORK, TENNIS, Lesson, csv_of, fights

XOR = [{"a": a, "b": b, "out": a ^ b} for a, b in product((0, 1), repeat=2)]


def document(lesson):
    return yaml.safe_load(lesson.learned.text)


def test_the_fourteen_days_give_the_textbook_tree():
    lesson = Lesson("tree", TENNIS.read_text(), "play")
    assert document(lesson)["decide"] == {
        "switch": "outlook",
        "cases": {
            "sunny": {"switch": "humidity", "cases": {"high": "no", "normal": "yes"}},
            "overcast": "yes",
            "rain": {"switch": "wind", "cases": {"weak": "yes", "strong": "no"}},
        },
    }
    assert list(document(lesson)["inputs"]) == ["outlook", "humidity", "wind"]
    assert (lesson.learned.fitted, lesson.learned.baseline) == (1, 9 / 14)


def test_a_tree_finds_the_rule_behind_noise_and_nothing_in_noise_alone():
    random, rows = (
        Random(1),
        [{"luck": n * 7919 % 997, **inputs, **answers} for n, (inputs, answers) in enumerate(fights(900))],
    )
    for row in random.sample(rows, 60):
        row["move"] = random.choice(["flee", "hide", "shoot", "charge"])
    assert document(Lesson("tree", csv_of(rows), "move", ignore=["pace"]))["decide"] == {
        "if": "health < 38",
        "then": "flee",
        "else": {
            "if": "armed",
            "then": {"switch": "weapon", "cases": {"bow": "shoot", "axe": "charge", "staff": "charge"}},
            "else": "hide",
        },
    }
    assert document(Lesson("tree", csv_of(rows), "move", use=["luck"]))["decide"] == "flee"


def test_a_tree_stops_at_its_depth_and_covers_values_that_a_branch_never_saw():
    text = (
        "sky,land,go\nsun,hill,walk\nsun,hill,walk\nsun,lake,swim\n" + "rain,hill,stay\nrain,lake,stay\nrain,bog,stay\n"
    )
    assert Lesson("tree", text, "go").brain.decide(inputs={"sky": "sun", "land": "bog"}).action == "walk"
    assert document(Lesson("tree", text, "go", depth=1))["decide"]["cases"] == {"sun": "walk", "rain": "stay"}


def test_a_whole_table_of_cases_keeps_its_one_exception():
    rows = [
        {**dict(zip("abcdef", bits, strict=True)), "go": "all" if all(bits) else "some"}
        for bits in product((0, 1), repeat=6)
    ]
    assert Lesson("tree", csv_of(rows), "go").brain.decide(inputs=dict.fromkeys("abcdef", 1)).action == "all_2"


def test_wang_mendel_gives_the_rules_that_are_worked_out_here():
    # The sets of x peak at 0, 5 and 10, and those of y at 0, 50 and 100.
    #   x = 0:  low 1,      y = 0:   low 1        degree 1
    #   x = 2:  low 0.6,    y = 45:  medium 0.9   degree 0.54, and loses
    #   x = 4:  medium 0.8, y = 70:  medium 0.6   degree 0.48, and loses
    #   x = 6:  medium 0.8, y = 100: high 1       degree 0.8
    #   x = 10: high 1,     y = 60:  medium 0.8   degree 0.8
    lesson = Lesson("rules", "x,y\n0,0\n2,45\n4,70\n6,100\n10,60", "y", sets=3)
    assert document(lesson)["fuzzy"]["learned"]["rules"] == [
        "if x is low then y is low",
        "if x is medium then y is high",
        "if x is high then y is medium",
    ]
    assert lesson.brain.decide(inputs={"x": 7}).outputs == {"y": pytest.approx(0.6 * 100 + 0.4 * 50)}


def test_rules_keep_to_the_inputs_that_matter():
    random = Random(0)
    rows = [{f"x{n}": round(random.random(), 3) for n in range(8)} for _ in range(400)]
    lesson = Lesson("rules", csv_of([row | {"y": row["x2"] - row["x5"]} for row in rows]), "y")
    assert list(document(lesson)["inputs"]) == ["x2", "x5"]


@pytest.mark.parametrize("kind", KINDS)
def test_xor_is_learned_and_is_said_not_to_carry_over(kind):
    lesson = Lesson(kind, csv_of(XOR), "out", hidden=(2,))
    outputs = [lesson.brain.decide(inputs=row).outputs["out"] for row in XOR]
    assert outputs == pytest.approx([0, 1, 1, 0], abs=0.02)
    assert lesson.learned.held_out > lesson.learned.baseline == 0.5


@pytest.mark.parametrize("seed", [0, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(1, 10))])
@pytest.mark.slow
def test_two_hidden_neurons_learn_the_bots_sixteen_cases(seed):
    bot = impel.load(CONTENT / "deathmatch_bot.yaml")
    cases = [
        dict(zip(["is_dead", "sees_enemy", "hears_sound", "health"], values, strict=True))
        for values in product((False, True), (False, True), (False, True), (20, 80))
    ]
    rows = [case | {"action": bot.decide(inputs=case).action} for case in cases]
    lesson = Lesson("network", csv_of(rows), "action", hidden=(2,), seed=seed)
    hidden, _ = document(lesson)["networks"]["learned"]["layers"]
    assert (hidden["activation"], len(hidden["weights"])) == ("tanh", 2)
    assert [lesson.brain.decide(inputs=case).action for case in cases] == [row["action"] for row in rows]


@pytest.mark.parametrize("kind", KINDS_WITH_SLOW_NETWORK)
def test_each_kind_predicts_actions_as_well_as_it_reports(kind):
    taught, fresh = list(fights(200)), list(fights(300, seed=1))
    lesson = Lesson(kind, csv_of([inputs | answers for inputs, answers in taught]), "move", ignore=["pace"])

    def accuracy(rows):
        return np.mean([lesson.brain.decide(inputs=inputs).action == answers["move"] for inputs, answers in rows])

    assert lesson.learned.fitted == accuracy(taught)
    assert min(lesson.learned.held_out, accuracy(fresh)) > 0.88


@pytest.mark.parametrize("kind", KINDS_WITH_SLOW_NETWORK)
def test_each_kind_predicts_a_number_as_well_as_it_reports(kind):
    taught, fresh = list(fights(200)), list(fights(300, seed=1))
    lesson = Lesson(kind, csv_of([inputs | answers for inputs, answers in taught]), "pace", ignore=["move"])

    def error(rows):
        misses = [lesson.brain.decide(inputs=inputs).outputs["pace"] - answers["pace"] for inputs, answers in rows]
        return np.sqrt(np.mean(np.square(misses)))

    assert lesson.learned.fitted == pytest.approx(error(taught))
    assert max(lesson.learned.held_out, error(fresh)) < 0.35 * lesson.learned.baseline


def test_the_samples_of_a_log_are_held_out_in_stretches():
    # Each action lasts for 100 rows and follows from nothing, so only a row's neighbours could give it away.
    random, rows = Random(0), []
    for _ in range(20):
        x, y, action = random.random(), random.random(), random.choice(["left", "right"])
        rows += [{"x": x + n / 1e5, "y": y - n / 1e5, "go": action} for n in range(100)]
    in_order, shuffled = (Lesson("tree", csv_of(each), "go").learned for each in (rows, random.sample(rows, 2000)))
    assert in_order.held_out < 0.8 < 0.99 < shuffled.held_out


def test_a_sorted_sheet_is_not_taken_for_a_log_and_signs_stay_in_names():
    rows = [
        {"health": health, "band": "<60" if health < 60 else ">=60" if health < 130 else "A+"} for health in range(200)
    ]
    rows = [{**row, "health": row["health"] ** 1.01} for row in rows]
    lesson = Lesson("tree", csv_of(rows), "band")
    assert lesson.learned.held_out > 0.95
    assert lesson.brain.actions == ("under_60", "at_least_60", "A_plus")
