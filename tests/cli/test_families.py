import json
import subprocess

import pytest
from typer.testing import CliRunner

import impel
from impel.cli.commands import app
from tests.families import COWARD, FIGHTER, HERO, write_family

NOTICE = (
    "fighter is abstract, so it is not run, served, exported or tuned by itself. "
    "Use a brain that extends it: coward or hero."
)


@pytest.fixture
def run(content, monkeypatch):
    write_family(content)
    monkeypatch.chdir(content)
    return lambda *arguments: CliRunner().invoke(app, arguments, catch_exceptions=False)


@pytest.fixture
def check(run):
    def check(*paths):
        found = json.loads(run("check", "--json", *(paths or ["."])).stdout)["problems"]
        return [(each["file"].removesuffix(".yaml"), each["line"], each["code"], each["message"]) for each in found]

    return check


def places(found):
    return [each[:3] for each in found]


def test_loading_it_names_the_descendants_to_load(content, write):
    write_family(content, middle="impel: 1\nabstract: true\nextends: fighter\n")
    with pytest.raises(impel.ContentError) as refusal:
        impel.load(content / "fighter.yaml")
    assert [(each.line, each.message) for each in refusal.value.problems] == [(2, NOTICE)]
    with pytest.raises(impel.ContentError, match=r'Write a brain with "extends: \[middle\]"'):
        impel.load(content / "middle.yaml")


@pytest.mark.parametrize("command", [["decide", "fighter.yaml", "-"], ["tune", "fighter.yaml", "--list"]])
def test_it_neither_decides_nor_is_tuned(run, command):
    with pytest.raises(impel.ContentError, match=NOTICE):
        run(*command)


def test_a_world_cannot_use_it(run, content):
    world = "impel: 1\nmap: G.\nagents:\n  grunt:\n    brain: fighter\n"
    (content / "pit.world.yaml").write_text(world)
    with pytest.raises(impel.ContentError) as refusal:
        run("simulate", "pit.world.yaml")
    assert ("pit.world.yaml", 5, NOTICE) in [(each.file, each.line, each.message) for each in refusal.value.problems]


def test_an_export_of_the_folder_passes_over_it_and_one_of_it_alone_fails(run, tmp_path):
    done = run("export", ".", "-o", str(tmp_path / "out"))
    assert (done.exit_code, NOTICE in done.stderr) == (0, True)
    assert sorted(each.name for each in (tmp_path / "out").glob("*.impel")) == ["Coward.impel", "Hero.impel"]
    done = run("export", "fighter.yaml", "-o", str(tmp_path / "alone"))
    assert (done.exit_code, NOTICE in done.stderr, (tmp_path / "alone").exists()) == (1, True, False)


def test_its_scenarios_run_in_each_descendant_and_theirs_only_if_asked_for(run):
    alone, folder = run("test", "fighter.yaml"), run("test", ".")
    assert "It is abstract, so its scenarios run in coward and hero." in alone.stdout
    assert "ok    flees at the end (from fighter)" in alone.stdout
    assert (alone.stdout.splitlines()[-1], folder.stdout.splitlines()[-1]) == (
        "4 passed, 0 failed",
        "5 passed, 0 failed",
    )


def test_a_failure_names_the_descendant_and_the_line_that_wrote_the_scenario(run, content):
    write_family(content, hero=HERO.replace("hurt: {range: [50, 0]}", "hurt: {range: [50, 0]}\n    weight: 0"))
    done = run("test", "fighter.yaml")
    assert done.exit_code == 1
    assert "fighter.yaml:14:22: In hero: " in done.stdout
    assert "In coward" not in done.stdout


def test_an_archetype_need_not_use_all_that_it_inherits(check):
    assert check() == check("coward.yaml") == check("fighter.yaml") == []


def test_what_no_descendant_uses_is_reported_once_where_it_was_written(check, content):
    write_family(content, hero=HERO.replace("health > 20", "health > 20 and false"))
    [found] = check()
    assert found[:3] == ("fighter", 6, "never_wins")
    assert found[3].startswith("In coward and hero: attack never wins")
    assert places(check("fighter.yaml")) == places(check("coward.yaml")) == [found[:3]]


def test_a_descendant_that_removes_an_action_is_no_use_of_it(check, content):
    write_family(content, hero="impel: 1\nextends: fighter\nactions: {attack: null}\nscenarios: null\n")
    assert places(check()) == [("fighter", 6, "never_wins")]


def test_a_parent_that_is_not_abstract_may_hold_what_only_a_child_uses(check, content):
    parent = FIGHTER.replace("abstract: true", "values: {brave: false}").replace(
        "inputs:\n", "inputs:\n  rage: {}\n", 1
    )
    hero = HERO.replace("health > 20", "rage > 0.5").partition("scenarios")[0]
    write_family(content, fighter=parent.partition("scenarios")[0], hero=hero)
    assert check() == []
    (content / "hero.yaml").unlink()
    assert places(check()) == [("fighter", 4, "unused_input"), ("fighter", 7, "never_wins")]


RULES = """\
impel: 1
abstract: true
inputs: {x: {range: [0, 1]}}
actions: {a: {}, b: {}, c: {}}
%s
    rules:
      - {if: x > 0.9, then: c}
      - {if: x > limit, then: a}
      - {then: b}
"""


@pytest.mark.parametrize("holder", ["decide:\n  # Inline.", "decide: shared\ndeciders:\n  shared:"])
@pytest.mark.parametrize(
    ("hero", "is_dead"),
    [
        ("values: {limit: 0.5}", False),
        # Its rules have other positions, as the first is gone.
        ("values: {limit: 0.5}\nactions: {c: null}", False),
        ("values: {limit: 2}\nactions: {c: null}", True),
        ("values: {limit: 0.5}\ndecide: {rules: [{if: x > limit, then: b}, {if: x > 0.2, then: a}, {then: c}]}", True),
    ],
)
def test_a_rule_is_followed_into_each_descendant_by_its_text(check, content, holder, hero, is_dead):
    start, base = "impel: 1\nextends: fighter\n", RULES % holder
    write_family(content, fighter=base, hero=start + hero, coward=start + "values: {limit: 2}")
    line = base.splitlines().index("      - {if: x > limit, then: a}") + 1
    assert [each for each in places(check()) if each[2] == "rule_never_fires"] == [
        ("fighter", line, "rule_never_fires")
    ] * is_dead


def test_a_hazard_needs_only_one_descendant_and_is_still_reported_once(check, content):
    risky = FIGHTER.replace("wait: {weight: 0.1}", "wait: {weight: 0.1, when: health < 90 or not brave}")
    risky = risky.replace("when: brave,", "when: brave and health < 80,").partition("scenarios")[0]
    hero = HERO.partition("scenarios")[0]
    write_family(content, fighter=risky, hero=hero, twin=hero, coward=COWARD + "actions: {hide: {weight: 0.2}}\n")
    assert {each[0] for each in check() if each[2] == "nothing_chosen"} == {"hero", "twin"}
    write_family(content, fighter=risky + "decide: {utility: all}\n", hero=hero)
    [found] = [each for each in check() if each[2] == "nothing_chosen"]
    assert (found[0], found[3].partition(":")[0]) == ("fighter", "In hero and twin")


def test_a_bad_cell_of_an_abstract_brain_is_not_put_down_to_its_descendants(check, content):
    write_family(content, fighter=FIGHTER + "tables: {move: {from: moves.csv, columns: {reach: {range: [0, 9]}}}}\n")
    (content / "moves.csv").write_text("name,reach\nslash,far\n")
    assert [each[1:] for each in check()] == [(2, "mistake", '"far" is not a number.')]


def test_a_name_that_descendants_lack_is_one_mistake_that_names_them(check, content):
    write_family(content, fighter=FIGHTER.replace("when: brave", "when: bold"))
    message = 'Nothing is named "bold". This line fails as coward.yaml and hero.yaml inherit it.'
    assert check() == check("fighter.yaml") == [("fighter", 6, "mistake", message)]


def test_a_silence_in_it_serves_its_descendants(check, content):
    silenced = FIGHTER.replace("  attack:", "  # silence never_wins: for bosses to come\n  attack:")
    write_family(content, fighter=silenced, hero=COWARD)
    assert check() == []
    write_family(content, fighter=silenced, hero=HERO, coward=HERO)
    assert ("fighter", 6, "unused_silence") in places(check())


def test_one_that_nothing_extends_is_checked_as_far_as_it_can_be(run, check, content):
    for name in ("hero", "coward"):
        (content / f"{name}.yaml").unlink()
    done = run("check", "--strict", ".")
    assert (done.exit_code, "nothing extends it yet, so it was checked only in part" in done.stderr) == (0, True)
    assert "will run once a brain extends it" in run("test", ".").stdout
    for old, new in [("weight: 0.1", "wieght: 0.1"), ("weight: 0.1", "weight: 1 +"), ("weight: 0.1", "weight: min()")]:
        (content / "fighter.yaml").write_text(FIGHTER.replace(old, new))
        assert places(check()) == [("fighter", 10, "mistake")]
    # It needs nothing from a descendant, so it can be tried.
    (content / "fighter.yaml").write_text(FIGHTER + "values: {brave: false}\n")
    assert (check(), run("test", ".").stdout.splitlines()[-1]) == ([], "2 passed, 0 failed")


def test_it_cannot_keep_a_scenario_to_itself(check, content):
    write_family(content, fighter=FIGHTER + "    inherit: false\n")
    assert places(check()) == [("fighter", 17, "mistake")]


def changed(done):
    return {each["name"] for entry in json.loads(done.stdout)["brains"] for each in [entry, *entry["alike"]]}


def test_a_diff_is_of_its_descendants(run, content, tmp_path):
    git = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"]
    for arguments in (["init", "-q"], ["add", "."], ["commit", "-qm", "Start"]):
        subprocess.run([*git, *arguments], cwd=tmp_path, check=True)
    (tmp_path / "old.yaml").write_text(FIGHTER)
    write_family(content, fighter=FIGHTER.replace("weight: 0.1", "weight: 0.4"))
    for arguments in (["HEAD", "."], ["HEAD", "fighter.yaml"], ["../old.yaml", "fighter.yaml"]):
        done = run("diff", *arguments, "--json")
        assert changed(done) == {"coward", "hero"}
        assert json.loads(done.stdout)["changed_share"] > 0.05


def test_a_report_is_of_its_descendants(run):
    assert [each["name"] for each in json.loads(run("report", "fighter.yaml", "--json").stdout)["brains"]] == [
        "coward",
        "hero",
    ]
