"""Tags, references, cells, and actions over several groups."""

import pytest

from impel import ContentError
from tests.tools.simulation.playing import Play

ROOM = """
map: |
  .....
  .W#..
  .O...
objects: {post: {at: [4.5, 0.5]}}
agents:
  idler: {brain: idler, at: O}
  watcher: {brain: watcher, at: W, senses: {tile: {cells: true, %s}}}
"""
TILES = "targets: {tile: {position: {type: vector}, distance: {}, walls: {}, is_taken: {type: bool}}}"
CASTER = """
inputs:
  mana: {}
  status: {tags: [wet, oiled]}
  weapon: {of: spell}
  rival: {of: foe}
targets:
  foe: {health: {}, status: {tags: [oiled, wet, frozen]}}
  tile: {position: {type: vector}}
tables:
  spell:
    columns: {damage: {}, cost: {}, gives: {tags: [wet, oiled]}}
    rows: {spark: {damage: 1, cost: 0}, flood: {damage: 7, cost: 4, gives: [wet]}}
events:
  hit: {fields: {by: {of: spell}, left: {tags: [wet, oiled]}}}
outputs: {weakest: best(-foe.health), dearest: best(spell.cost), status: status}
actions:
  cast:
    for: [spell, tile, foe]
    when: mana >= spell.cost
    score: spell.damage * tile.position.x / foe.health
    effects: {mana: mana - spell.cost, foe.health: foe.health - spell.damage}
"""
DUEL = """
tick: 1
objects:
  foe:
    at: [9.5, 9.5]
    count: 2
    quantities: {health: 50 - 10 * id, status: {tags: [wet, oiled], start: [oiled]}}
agents:
  caster:
    brain: caster
    at: [3.5, 3.5]
    quantities: {mana: 5, status: {tags: [wet]}, weapon: {values: [none, flood]}, rival: 0}
    senses: {foe: , tile: {cells: true, range: 1}}
    %s
"""


def tiles(play, sense):
    run = play(ROOM % sense, watcher=TILES, idler="actions: {idle: }").run(0.1)
    return next(request["targets"]["tile"] for request, _ in run.decisions if request["targets"])


@pytest.mark.parametrize(
    ("sense", "ids"),
    [
        ("range: 1", [7, 2, 6, 12]),
        ("range: 1, where: not tile.is_taken", [7, 2, 6]),
        ("range: 2, field_of_view: 20", [7, 9]),
        ("range: 2, field_of_view: 20, line_of_sight: true", [7]),
        ("nearest: 2", [7, 2]),
    ],
)
def test_a_sense_offers_the_cells_round_an_agent(play, sense, ids):
    assert [tile["id"] for tile in tiles(play, sense)] == ids


def test_a_cell_tells_where_it_is_and_what_is_there(play):
    own, *_, below = tiles(play, "range: 1")
    assert own == {"id": 7, "position": [1.5, 1.5, 0], "distance": 0, "walls": 1, "is_taken": False}
    assert below == {"id": 12, "position": [1.5, 2.5, 0], "distance": 1, "walls": 1, "is_taken": True}


def test_quantities_fill_tags_and_references(play):
    more = """inputs: {status.oiled: mana > 1, foe.status.frozen: foe.id == 2}
    each_tick: {status.wet: true, weapon: flood, rival: output.weakest}"""
    (first, _), (second, reply) = play(DUEL % more, caster=CASTER).run(2).decisions
    assert first["inputs"] == {"mana": 5, "status": ["oiled"], "weapon": None, "rival": None}
    assert [each["status"] for each in first["targets"]["foe"]] == [["oiled"], ["oiled", "frozen"]]
    assert second["inputs"] == {"mana": 1, "status": ["wet"], "weapon": "flood", "rival": 2}
    assert reply["outputs"] == {"weakest": 2, "dearest": "flood", "status": ["wet"]}


def test_a_brains_effects_read_the_chosen_row_and_change_the_target(play):
    run = play(DUEL % "", caster=CASTER).run(2)
    assert [reply["target"] for _, reply in run.decisions] == ["flood", "spark"]
    assert (run.column("caster", "mana"), run.column("foe", "health")) == ([1], [40, 22])


def test_an_action_reads_each_member_that_it_was_chosen_for(play):
    more = """actions:
      cast:
        effects:
          position: chosen.tile.position
          target.status: chosen.spell.gives
          mana: 9 * (chosen.spell is flood)"""
    run = play(DUEL % more, caster=CASTER).run(1)
    assert (run.positions("caster"), run.column("caster", "mana")) == ([(4.5, 3.5)], [9])
    assert (run.column("foe", "status.wet"), run.column("foe", "status.oiled")) == ([0, 1], [1, 0])


def test_an_action_for_a_cell_goes_there(play):
    brain = "targets: {tile: {distance: {}}}\nactions: {move: {for: tile, score: tile.distance, duration: until_done}}"
    text = """
        agents:
          walker:
            brain: walker
            at: [0.5, 0.5]
            speed: 2
            senses: {tile: {cells: true, range: 3, field_of_view: 10}}
            actions: {move: {go: target.position, within: 0.01}}
    """
    run = play(text, walker=brain).run(1.7)
    assert [each["status"] for _, _, each in run.told("ended")] == ["done"]
    assert run.decisions[0][1]["target"] == 4


def test_an_event_carries_tags_and_a_row(play):
    more = "actions: {cast: {emit: {type: hit, fields: {by: chosen.spell, left: chosen.spell.gives}}}}"
    text = (
        (DUEL % more)
        .replace("objects:\n  foe:\n", "agents:\n  foe:\n    brain: victim\n")
        .replace("agents:\n  caster", "  caster")
    )
    victim = CASTER[CASTER.index("tables:") : CASTER.index("outputs:")]
    ((_, _, event),) = play(text, caster=CASTER, victim=victim).run(2).told("events")
    assert (event["by"], event["left"]) == ("flood", ["wet"])


def test_a_worlds_expression_combines_groups_within_the_limit(world, play):
    text = "objects: {ball: {count: 4}}\nmetrics: {pairs: 'sum(count(other.id < ball.id for other in ball))'}"
    assert play(text).run(0.1).metrics == {"pairs": 6}
    with pytest.raises(ContentError, match="IMPEL_MAX_COMBINATIONS"):
        Play(world(text, {"combinations": 15}), 0)


@pytest.mark.parametrize(
    ("more", "phrase"),
    [
        ("each_tick: {status.wett: true}", 'status has no tag "wett". Did you mean "wet"?'),
        ("each_tick: {rival: best(foe.health)}", 'Write "best(foe.health).id"'),
        ("each_tick: {mana: chosen.spell.cost}", "An action can read"),
        ("inputs: {weapon: flod}", 'Did you mean "flood"?'),
        ("actions: {cast: {effects: {mana: spell.cost}}}", 'write "chosen.spell"'),
        ("actions: {cast: {target: tile, effects: {mana: target.health}}}", "Its target is a cell"),
        ("actions: {cast: {effects: {mana: tile.position.x}}}", 'each member of "tile"'),
    ],
)
def test_a_mistake_is_explained(world, more, phrase):
    with pytest.raises(ContentError) as caught:
        world(DUEL % more, caster=CASTER)
    (problem,) = caught.value.problems
    assert phrase in problem.message


def test_a_sense_cannot_stand_for_a_table(world):
    text = (DUEL % "").replace("senses: {foe: ,", "senses: {spell: {of: foe}, foe: ,")
    with pytest.raises(ContentError, match="spell is a table, whose rows are not sensed"):
        world(text, caster=CASTER)


def test_a_misused_row_of_an_empty_table_is_explained(world):
    text = "agents: {user: {brain: user, quantities: {n: 0}, actions: {use: {effects: {n: chosen.item}}}}}"
    with pytest.raises(ContentError, match="is an enum, but a number is needed"):
        world(text, user="tables: {item: }\nactions: {use: {for: item}}")


@pytest.mark.parametrize("sense", ["foe", "chosen"])
def test_an_action_can_count_the_sense_that_it_is_for(play, sense):
    text = """
        objects: {foe: {count: 2}}
        agents:
          hero:
            brain: hero
            count: 1
            quantities: {n: 0}
            senses: {SENSE: {of: foe}}
            actions: {hit: {effects: {n: count(SENSE)}}}
    """
    brain = "targets: {SENSE: {}}\nactions: {hit: {for: SENSE}}"
    assert play(text.replace("SENSE", sense), hero=brain.replace("SENSE", sense)).run(0.1).column("hero", "n") == [2]
