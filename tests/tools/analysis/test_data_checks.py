"""`impel check` on tables, tags, references and several groups."""

import json

import numpy as np
import pytest

from impel.runtime.brain import blueprint_of
from impel.tools.analysis.checks.checking import warnings_of
from impel.tools.analysis.sampling.generation import Sampler
from impel.tools.analysis.sampling.playing import Player
from impel.tools.analysis.sampling.space import Space
from tests.brains import CONTENT
from tests.processes import impel_command

MANY_TAGS = [f"t{n}" for n in range(70)]
ITEMS = "tables: {item: {columns: {worth: {}}, rows: {" + ", ".join(f"i{n}: {{worth: {n}}}" for n in range(60)) + "}}}"
EVERYTHING = """
inputs:
  status: &tags {tags: [wet, oiled], default: [oiled]}
  weapon: {of: ability, default: slash}
  foe: {of: enemy}
targets:
  enemy: {health: {range: [1, 9]}, status: *tags, victim: {of: ally}, weapon: {of: ability}}
  ally: {health: {range: [1, 9]}}
tables:
  ability: {columns: {damage: {}, exploits: *tags}, rows: {slash: {damage: 2}, bolt: {damage: 1, exploits: [wet]}}}
actions:
  cast:
    for: [enemy, ability, ally]
    score: ability.damage * (1 + 2 * overlap(ability.exploits, enemy.status)) * enemy.health + (enemy.victim == ally)
  rest: {when: status is wet, score: 9 + foe.health * weapon.damage + sum(enemy.weapon.damage)}
"""


def said(brain):
    return [(each.code, each.message) for each in warnings_of(brain)]


def checked(path):
    return json.loads(impel_command("check", path, "--json").stdout)["problems"]


def test_a_sample_decides_as_its_own_requests_do(load):
    blueprint = blueprint_of(brain := load(EVERYTHING))
    player = Player(blueprint, space := Space([blueprint]))
    run = player.play(Sampler(space, np.random.default_rng(0), is_even=False).first(200))
    requests = [json.loads(json.dumps(run.request(agent))) for agent in range(len(run))]
    for agent, request in enumerate(requests):
        reply, again = brain.decide(**request), player.ask(request)
        members = {group: int(own[agent]) for group, own in run.members(0).items() if own[agent] >= 0}
        members |= {"ability": ("slash", "bolt")[members["ability"]]} if members else {}
        assert (reply.action, reply.targets or {}) == ([*brain.actions, None][run.actions(0)[agent]], members)
        assert [each[0] for each in again.head] == [each[agent] for each in run.head]
    assert {each["inputs"]["weapon"] for each in requests} == {None, "slash", "bolt"}
    assert {each["inputs"]["foe"] for each in requests} >= {None, 0, 1, 2}
    assert {tuple(each["inputs"]["status"]) for each in requests} == {(), ("wet",), ("oiled",), ("wet", "oiled")}


@pytest.mark.parametrize(
    ("parts", "gate"),
    [
        (
            f"inputs: {{s: {{tags: {MANY_TAGS}}}}}",
            " and ".join(f"s is {'not ' * (n % 2)}{tag}" for n, tag in enumerate(MANY_TAGS)),
        ),
        (
            f"{ITEMS}\ninputs: {{p: {{of: item}}, q: {{of: item}}, r: {{of: item}}, x: {{}}}}",
            "p.worth == 17 and q is i41 and not exists(r) and x == 4711",
        ),
        (
            "inputs: {foe: {of: e}}\ntargets: {e: {code: {}, friend: {of: f}}, f: {code: {}}}",
            "foe.code == 4711 and foe.friend.code - 2 * foe.code == 13",
        ),
        ("targets: {e: {d: {range: [0, 100]}}}", "best(e.d where e.d < 1).d * 7 == 3.5 and count(e) > 6"),
        (
            "targets: {e: {d: {range: [0, 100]}}}",
            "any(count(o.d < 2 for o in e where o != e) >= 8 for e)",
        ),
        (
            ITEMS + "\nmemory: {item.uses: {}}\nevents: {used: {do: [{set: {source.uses: source.uses + 1}}]}}",
            "any(item.uses > 500 and item.worth == 7)",
        ),
    ],
    ids=["tags", "rows", "members", "best", "others", "memory"],
)
def test_a_gate_that_chance_alone_would_not_open_is_not_called_shut(load, parts, gate):
    assert said(load(f"{parts}\nactions: {{a: {{when: '{gate}'}}, b: {{weight: 0.5}}}}")) == []


def test_each_of_many_rows_is_searched_for(load):
    action = "{for: [item, e], when: code == 1000 * item.worth + 17 and e.d == 3.25 and item.worth != 5}"
    text = (
        f"{ITEMS}\ninputs: {{code: {{}}}}\ntargets: {{e: {{d: {{}}}}}}\nactions: {{use: {action}, b: {{weight: 0.5}}}}"
    )
    assert said(load(text)) == [("never_wins", "The item i5 never wins: its cells never pass the when of use.")]


@pytest.mark.slow
def test_a_row_that_wins_only_while_all_others_cool_down_wins(load):
    action = (
        "actions: {use: {for: item, score: 1 + item.worth, cooldown: COOLDOWN, cooldown_per: item}, b: {weight: 0.5}}"
    )
    assert said(load(f"{ITEMS}\n{action.replace('COOLDOWN', '100')}")) == []
    found = said(load(f"{ITEMS}\n{action.replace('COOLDOWN', '100 * (item.worth != 2)')}"))
    assert [message.split(" never")[0] for _, message in found] == ["The item i0", "The item i1", "b"]


def test_where_the_action_never_wins_its_rows_are_not_listed(load):
    (found,) = said(load(f"{ITEMS}\nactions: {{use: {{for: item, score: item.worth}}, b: {{weight: 99}}}}"))
    assert found[1].startswith("use never wins")


def test_a_row_of_a_csv_is_told_at_its_line_if_no_archetype_chooses_it(write, content):
    rows = ["name,school,power,notes", "slash,arms,2,", "poke,arms,1,", "bolt,magic,1,", "bite,beast,1,"]
    (content / "abilities.csv").write_text("\n".join(rows))
    base = """abstract: true
inputs: {threat: {of: ability}}
tables: {ability: {from: abilities.csv, columns: {school: {values: [arms, magic, beast]}, power: {}}}}
actions: {use: {for: ability, when: knows, score: ability.power}, flee: {when: threat.power > 1, weight: 3}}"""
    write(base, "base")
    write("extends: base\nvalues: {knows: ability.school is arms}", "fighter")
    write("extends: base\nvalues: {knows: ability.school is magic}", "mage")
    (problem,) = checked(content)
    assert (problem["file"].endswith("abilities.csv"), problem["line"], problem["code"]) == (True, 3, "never_wins")
    assert "The ability poke never wins" in problem["message"]
    assert problem["message"].endswith("It scored 1 at best. Where it was available, it lost most often to slash.")

    (content / "abilities.csv").write_text(
        "\n".join(rows).replace("poke,arms,1,", "poke,arms,1,# silence never_wins: DLC")
    )
    write(base.replace("threat.power > 1", "threat > 1").replace("{of: ability}", "{}"), "base")
    assert [each["line"] for each in checked(content)] == [5]


def test_made_up_groups_stay_within_the_limit_on_combinations(write, monkeypatch):
    monkeypatch.setenv("IMPEL_MAX_COMBINATIONS", "130")
    action = "{for: [item, e, f], when: item.worth == e.d + f.d}"
    file = write(f"{ITEMS}\ntargets: {{e: {{d: {{}}}}, f: {{d: {{}}}}}}\nactions: {{a: {action}, b: {{weight: 0.5}}}}")
    assert checked(file) == []


@pytest.mark.parametrize(
    ("expression", "codes"),
    [
        ("best(e.a).a - best(e.a).b", []),
        ("best(e.a).a - best(e.a).a + sum(e.b)", ["self_comparison"]),
        ("highest(sum(e.a * f.a for e) for f, 0) - highest(sum(e.a * f.a for f) for e, 0) + sum(e.b)", []),
        ("sum(count(o.a < e.b for o in e where o != e) for e)", []),
        ("sum(count(o.a < e.b for o in e where o != o) for e)", ["self_comparison"]),
        ("sum(e.b) / best(e.a).a", []),
        ("none == best(e.a + e.b)", ["compared_with_none"]),
    ],
)
def test_expressions_over_members_are_read_as_they_are_meant(load, expression, codes):
    groups = "e: {a: {range: [1, 2]}, b: {range: [1, 2]}}" + ", f: {a: {}}" * ("f.a" in expression)
    assert [code for code, _ in said(load(f"targets: {{{groups}}}\noutputs: {{o: '{expression}'}}"))] == codes


def test_a_comparison_with_none_says_what_to_write_but_an_enum_may_have_that_value(load):
    text = (
        "inputs: {r: {of: g}, mood: {values: [none, glad]}}\ntargets: {g: {}}\noutputs: {o: mood == none or r == none}"
    )
    (warning,) = warnings_of(load(text))
    assert (warning.column, warning.message[-23:]) == (30, ' Write "not exists(r)".')


def test_one_members_zero_is_found_among_its_combinations(load):
    text = """targets: {e: {d: {range: [0, 9]}}}
tables: {t: {columns: {p: {}}, rows: {weak: {p: 1}, strong: {p: 2}}}}
actions: {a: {for: [t, e], score: t.p / e.d}, b: {weight: 0.01}}"""
    (warning,) = warnings_of(brain := load(text))
    assert (warning.code, brain.decide(**warning.witness).target) == ("division_by_zero", "weak")


def test_a_tag_counts_as_used_by_an_overlap_or_an_output(load):
    text = "inputs: {s: {tags: [a, b, c]}, t: {tags: [b, d]}, u: {tags: [c]}}\noutputs: {o: 'overlap(s, t)', u: u}"
    assert [message.split('"')[1] for _, message in said(load(text))] == ["s is a", "t is d"]


def test_a_scenario_that_sends_a_table_is_told_so(load):
    text = ITEMS + "\noutputs: {o: sum(item.worth)}\nscenarios: {s: {targets: {item: []}, expect: {score: null}}}"
    assert said(load(text)) == [("faulty_scenario", "item is a table, so its members are not sent. Remove it here.")]


@pytest.mark.slow
def test_an_ability_that_nobody_can_afford_is_the_tacticians_only_fault(content):
    for name in ("tactician.yaml", "knight.yaml", "pyromancer.yaml", "abilities.csv"):
        (content / name).write_bytes((CONTENT / name).read_bytes())
    with (content / "abilities.csv").open("a") as file:
        file.write("meteor,flame,fire,50,9,,101,,,Nobody has the mana\n")
    assert [(each["line"], each["code"]) for each in checked(content)] == [(14, "never_wins")]
