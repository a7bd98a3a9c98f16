import copy
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

import impel
from impel.content.folder import ContentFolder
from impel.limits import Limits
from impel.syntax.yaml.nodes import to_plain
from impel.tools.simulation.loading import load_world, world_from
from impel.tools.simulation.runs import run_world
from tests.brains import CONTENT

BRAIN = """
inputs: {health: {}}
targets: {foe: {distance: {}}}
events: {hit: {fields: {damage: {}}}}
values: {half: health / 2}
actions: {fight: {for: foe}, rest: {effects: {health: half}}}
"""
SOUND = """\
map: |
  #####
  #A..#
  #####
agents:
  hero:
    brain: mind
    at: A
    speed: 1
    quantities: {health: 9}
    senses: {foe: {of: hero}}
    actions:
      rest: {effects: {health: 9}}
      fight: {takes: 1}
metrics: {left: count(hero)}
"""


@pytest.mark.parametrize(
    ("old", "new", "line", "message"),
    [
        ("#A..#", "#A.#", 3, "This row of the map has 4 cells, but the others have 5."),
        ("#A..#", "#A\t.#", 3, "tab"),
        ("#A..#", "#A..#\n       ", 5, "The row above is blank."),
        ("takes: 1", "spawn: {kind: hero, set: {helth: 1}}", 14, 'Did you mean "health"?'),
        ("at: A", "at: A\n    colour: #00ff00", 9, '"#rrggbb" in quotes, since # starts a comment.'),
        ("at: A", "at: A\n    colour: sky blue", 9, "A colour is a CSS name such as skyblue"),
        ("map: |", "map:", 1, 'Write "map: |"'),
        ("map: |\n  #####\n  #A..#\n  #####", "map:\n  A..\n  ...", 1, "YAML joins these rows into one."),
        ("at: A", "at: B", 8, 'The map has no mark "B". Its marks are: A'),
        ("at: A", "at: [0, 0]", 8, "This is inside a wall."),
        ("at: A", "at: [7, 1]", 8, "This is off the map"),
        ("brain: mind", "brain: mnid", 7, 'There is no brain "mnid" in the content folder. Did you mean "mind"?'),
        (
            "{health: 9}\n    senses",
            "{health: 9}\n    inputs: {health: position}\n    senses",
            11,
            "a number is needed",
        ),
        ("{foe: {of: hero}}", "{foes: {of: hero}}", 7, 'needs a sense of that name. Did you mean "foes"?'),
        ("of: hero", "of: heor", 11, 'There is no kind "heor". Did you mean "hero"?'),
        ("of: hero", "of: hero, fov: 90", 11, 'There is no key "fov" here.'),
        ("quantities: {health: 9}", "quantities: {health: 9, age: 1}", 10, '"age" is built in.'),
        ("rest: {effects: {health: 9}}", "rest: {takes: 1}", 7, "gives rest effects that read more than quantities."),
        ("rest: {effects: {health: 9}}", "rest: {effects: {helth: 9}}", 13, 'Did you mean "health"?'),
        ("rest: {effects: {health: 9}}", "rest: {effects: {age: 9}}", 13, "An effect changes a quantity"),
        (
            "rest: {effects: {health: 9}}",
            "rest: {effects: {}, go: target.position}",
            13,
            "Only an action with a target",
        ),
        ("takes: 1", "takes: foe.distance", 14, 'This has a value for each member of "foe".'),
        ("takes: 1", "takes: count(hero)", 14, "hero is a kind. Add a sense"),
        ("takes: 1", "go: target", 14, 'Name a part of it, as in "target.position".'),
        ("takes: 1", "emit: {type: hit, fields: {harm: 1}}", 14, "hit has the field damage, which is not sent."),
        ("takes: 1", "emit: {type: hit, fields: {damage: position}}", 14, "is a number, but would get a vector."),
        ("count(hero)", "hero.health", 15, "Wrap it in lowest()"),
    ],
)
def test_a_mistake_is_named_at_its_line(world, old, new, line, message):
    assert old in SOUND
    with pytest.raises(impel.ContentError) as failure:
        world(SOUND.replace(old, new), mind=BRAIN)
    (problem,) = failure.value.problems
    assert (problem.line, message in problem.message) == (line, True), problem


@pytest.mark.parametrize(("version", "message"), [("'1'", 'written "impel: 1"'), ("2", "needs a newer Impel")])
def test_a_wrong_version_is_explained(content, version, message):
    (file := content / "test.world.yaml").write_text(f"impel: {version}\nmap: |\n  ..\n")
    with pytest.raises(impel.ContentError, match=message):
        load_world(ContentFolder(content, Limits()), file)


def test_an_input_that_nothing_fills_is_a_mistake(world):
    with pytest.raises(impel.ContentError, match="reads health, which hero does not supply"):
        world(SOUND.replace("health", "life"), mind=BRAIN)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("fight:", "fihgt:", 'has no action "fihgt", so this is never used. Did you mean "fight"?'),
        ("of: hero", "of: hero, events: hit", 'Nothing emits "hit".'),
        ("of: hero", "of: hero, on_enter: hti", 'has no handler for "hti". Did you mean "hit"?'),
        ("    at: A\n", "", "No hero ever appears."),
        ("at: A", "at: A\n    colour: gren", 'is not the name of a CSS colour. Did you mean "green"?'),
        ("at: A", "at: A\n    colour: '#00ff0'", 'is not a colour. Write "#rrggbb".'),
    ],
)
def test_what_has_no_effect_is_warned_of(world, old, new, message):
    assert world(SOUND, mind=BRAIN).compiled.warnings == ()
    (warning,) = world(SOUND.replace(old, new), mind=BRAIN).compiled.warnings
    assert message in warning.message


@pytest.mark.parametrize("colour", ["SkyBlue", "rebeccapurple", "'#0f0'", "'#00FF0080'"])
def test_a_colour_that_browsers_know_is_not_warned_of(world, colour):
    assert world(SOUND.replace("at: A", f"at: A\n    colour: {colour}"), mind=BRAIN).compiled.warnings == ()


def test_a_near_miss_of_an_input_that_has_a_default_is_warned_of(world):
    brain = BRAIN.replace("{health: {}}", "{health: {}, is_enraged: {default: 0}, luck: {default: 0}}")
    (warning,) = world(SOUND.replace("quantities: {", "quantities: {is_enrage: 1, "), mind=brain).compiled.warnings
    assert warning.message.endswith('Is "is_enrage" meant to be it?')


def test_work_that_its_brain_would_drop_at_once_is_warned_of(world):
    (warning,) = world(SOUND, mind=BRAIN.replace("for: foe", "for: foe, cooldown: 5")).compiled.warnings
    assert (warning.line, warning.message[:37]) == (14, "In the brain, fight has a cooldown an")


@pytest.mark.parametrize(
    ("text", "limit", "message"),
    [
        ("objects: {dot: }\nspawners: {more: {kind: dot, every: 1, count: 30}}", {"agents": 100}, "At 3 s, the count"),
        ("objects: {dot: {count: 1e300}}", {}, "IMPEL_MAX_AGENTS"),
        ("objects: {dot: {count: 30, senses: {dot: }}}", {"members": 20}, "IMPEL_MAX_MEMBERS"),
        ("objects: {dot: {count: 30, senses: {dot: }}}", {"batch_members": 500}, "IMPEL_MAX_BATCH_MEMBERS"),
    ],
)
def test_a_world_that_outgrows_a_limit_is_stopped(world, text, limit, message):
    with pytest.raises(impel.ContentError, match=message):
        run_world(world(text, limit), 0)


def _places(value, path=()):
    for step, part in value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ():
        yield (*path, step)
        yield from _places(part, (*path, step))


FOLDER = ContentFolder(CONTENT, Limits(agents=300))
DOCUMENTS = [to_plain(FOLDER.parse(files[0], files[0].read_bytes(), [])) for files in FOLDER.worlds.values()]
ODD = [
    None,
    {},
    [],
    "",
    0,
    -1,
    1e300,
    -1e300,
    1e-300,
    True,
    "x",
    "position",
    "vector(1e308, -1e308)",
    "random()",
    [1, 2],
]
ODD += ["target.position", "time", "speed", "#", ["x"], {"x": 1}, "count(enemy)", "velocity * 1e300"]


def test_the_worlds_to_garble_begin_sound():
    for document in DOCUMENTS:
        assert world_from(FOLDER, CONTENT / "sound.world.yaml", json.dumps(document).encode()).metrics


@given(st.sampled_from(DOCUMENTS), st.randoms(use_true_random=True))
def test_a_garbled_world_runs_or_is_refused_with_a_cause(document, random):
    document = copy.deepcopy(document)
    *path, last = random.choice(list(_places(document)))
    holder = document
    for step in path:
        holder = holder[step]
    if random.random() < 0.2:
        del holder[last]
    else:
        holder[last] = random.choice(ODD)
    try:
        world = world_from(FOLDER, CONTENT / "garbled.world.yaml", json.dumps(document).encode())
        run = run_world(world, 0, 15 * world.compiled.definition.tick)
    except impel.ContentError as error:
        assert all(problem.message and problem.line for problem in error.problems)
    else:
        assert json.dumps(run.metrics, allow_nan=False)
