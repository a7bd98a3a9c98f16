"""Whatever a file holds, it loads and decides, or is refused in plain words at a real place."""

import json
import math
import re
from pathlib import Path

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

import impel
from impel.compiler.variables import Kind
from impel.content.folder import ContentFolder
from impel.limits import Limits
from impel.runtime.brain import blueprint_of
from impel.syntax.expressions.ast import KEYWORDS
from impel.syntax.expressions.parser import canonical, parse_expression, parse_rule
from impel.syntax.expressions.tokens import LanguageError
from impel.tools.simulation.loading import world_from
from impel.tools.simulation.runs import run_world
from tests import mutations
from tests.compatibility.samples import FOLDER
from tests.mutations import places
from tests.syntax.yaml.marked import VARIABLES

CONTENT = Path(__file__).parents[2] / "content"
EVERY_KEY = """
impel: 1
inputs:
  x: {range: [0, 9], sets: [low, high], partition: {weights: [1, 2], overlap: 0.2}, clamp: false, default: 1}
  armed: {type: bool, default: true}
  weather: {values: [sunny, rain], default: rain}
  home: {type: vector, default: [1, 2]}
targets:
  ally: {description: Friends., hp: {sets: {low: {gaussian: [0, 2], height: 0.5}, high: {points: [[0, 0], [9, 1]]}}}}
curves:
  drawn: {keys: [{time: 0, value: 0, out_slope: 1}, {time: 1, value: 1}], after: loop}
  soft: logistic
values: {far: length(home) > 2, worst: {value: "lowest(ally.hp where armed, 9)", range: [0, 9]}}
fuzzy:
  mind:
    and: product
    outputs:
      mood: {values: [calm, angry], default: calm}
      pace: {sets: {slow: {expression: x + 1}, fast: {singleton: 9}}, defuzzify: weighted_average}
    rules: [if x is very low and far then mood is angry and pace is slow with 0.5]
actions:
  heal:
    for: ally
    combine: mean
    consider: {hurt: {input: ally.hp is low, curve: drawn, weight: 2}, near: {input: x, range: [9, 0], invert: true}}
    outputs: {dose: ally.hp}
  wait: {when: mood == calm, score: soft(random()), priority: 1, effects: {weather: sunny}, cost: 2}
outputs: {sky: weather, speed: pace}
decide: {utility: [heal], select: weighted, top: 2, within: 0.5, else: wait}
"""
TEXTS = [EVERY_KEY] + [
    (CONTENT / f"{name}.yaml").read_text(encoding="utf-8")
    for name in ("commuter", "forager", "healer", "weapon_choice")
]
WHOLE_FORMAT = [(FOLDER / f"{name}.yaml").read_text("utf-8") for name in ("ranger", "shapes", "operators", "functions")]
TREES = [json.dumps(yaml.safe_load(text)) for text in TEXTS]
WORDS = sorted({word for text in TEXTS for word in re.findall(r"[a-z_][\w.]*", text)} | {"extends", "base", "[key]"})
NUMBERS = [0, 1, -1, 2, 0.5, 1e-320, 1e100, -1e100, 1e308, 10**40, math.inf, math.nan]
JARGON = re.compile(r"Input should|pydantic|Unreadable|valid (string|number|list|dict)|instance of|\bNone\b|<\w+>")

words = st.sampled_from(WORDS)
snippets = words | st.sampled_from(mutations.SYMBOLS) | st.sampled_from(NUMBERS).map(str)
values = st.recursive(
    st.none() | st.booleans() | st.sampled_from(NUMBERS) | words | st.text(max_size=3),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(words, inner, max_size=3),
    max_leaves=5,
)
expressions = st.recursive(
    st.sampled_from(
        ["x", "health", "armed", "weather", "rain", "home", "home.x", "ally", "ally.hp", "enemy.range", "v"]
    )
    | st.sampled_from(["0", "2", "1e308", "true", "random()", "health is very low", "weather is rain"]),
    lambda inner: st.builds(
        str.format,
        st.sampled_from(
            [f"({{}} {operator} {{}})" for operator in ["+", "-", "*", "/", "%", "^", "<", "==", "and", "or"]]
            + [f"{name}({{}})" for name in ["-", "not ", "log", "exp", "length", "count", "sum", "any", "all"]]
            + [f"{name}({{}}, {{}})" for name in ["min", "distance", "lowest", "mean"]]
            + ["({} if {} else {})", "lerp({}, {}, {})", "highest({} where {}, {})", "({} is rain)", "({} is any)"]
        ),
        inner,
        inner,
        inner,
    ),
    max_leaves=6,
)


@st.composite
def restructured(draw):
    tree = json.loads(draw(st.sampled_from(TREES)))
    tree.pop("scenarios", None)
    # Hypothesis favours the first of a list, and every node deserves the same chance.
    chance = draw(st.randoms(use_true_random=True))
    for _ in range(draw(st.integers(1, 3))):
        parent, step = chance.choice(places(tree) or [({"impel": 1}, "impel")])
        change = draw(st.sampled_from(["replace", "renumber", "graft", "delete", "null", "rename"]))
        if change in ("delete", "rename"):
            removed = parent.pop(step)
            if change == "rename" and isinstance(parent, dict):
                parent[draw(words)] = removed
        elif change == "graft":
            donor, part = chance.choice(places(json.loads(chance.choice(TREES))))
            parent[step] = donor[part]
        else:
            parent[step] = None if change == "null" else draw(values) if change == "replace" else chance.choice(NUMBERS)
    return tree


def sample(variables):
    samples = {Kind.NUMBER: 1.5, Kind.TRUTH: True, Kind.VECTOR: [1, 2]}
    return {each.name: each.choices[0] if each.choices else samples[each.kind] for each in variables}


def assert_is_plain(error):
    assert error.problems
    assert str(error).encode()
    for problem in error.problems:
        assert 1 <= problem.column <= len(problem.source_line) + 1
        assert not JARGON.search(problem.message)


def with_typos(text, random):
    for _ in range(random.choice([1, 1, 2, 3])):
        text = mutations.retyped(text, random)
    return text


@pytest.fixture
def check(content):
    def check(data):
        file = content / "brain.yaml"
        file.write_bytes(data if isinstance(data, bytes) else data.encode())
        try:
            brain = impel.load(file)
        except impel.ContentError as error:
            assert_is_plain(error)
            return
        compiled = blueprint_of(brain).compiled
        for count in (0, 2):
            targets = {each.name: [{"id": n, **sample(each.inputs)} for n in range(count)] for each in compiled.groups}
            decision = brain.decide(sample(compiled.inputs), targets, time=0, explain=True, ranked=3)
            json.dumps(decision.to_dict(), allow_nan=False)

    return check


def test_the_brains_that_are_mutated_are_sound(content):
    for text in TEXTS:
        (content / "brain.yaml").write_text(text, encoding="utf-8")
        assert impel.load(content / "brain.yaml").revision


@given(data=st.binary() | st.text() | st.lists(snippets).map(lambda parts: "impel: 1\n" + "".join(parts)))
def test_any_text_loads_or_is_refused(check, data):
    check(data)


@given(random=st.randoms(use_true_random=True))
def test_an_example_with_any_typo_loads_or_is_refused(check, random):
    check(with_typos(random.choice([*TEXTS, *WHOLE_FORMAT]), random))


@given(random=st.randoms(use_true_random=True))
@settings(max_examples=settings().max_examples // 3)
def test_a_world_with_any_typo_plays_or_is_refused(random):
    text = with_typos((FOLDER / "yard.world.yaml").read_text("utf-8"), random)
    try:
        world = world_from(ContentFolder(FOLDER, Limits(agents=200)), FOLDER / "typo.world.yaml", text.encode())
        run = run_world(world, 0, 6 * world.compiled.definition.tick)
    except impel.ContentError as error:
        assert_is_plain(error)
    else:
        assert json.dumps(run.metrics, allow_nan=False)


@given(text=st.text() | st.lists(snippets | st.sampled_from(sorted(KEYWORDS)) | expressions).map(" ".join))
def test_any_text_parses_or_is_refused_at_a_place_in_it(text):
    for parse, source in ((parse_expression, text), (parse_rule, text), (parse_rule, f"if x then {text}")):
        try:
            parse(source, Limits())
        except LanguageError as error:
            assert 0 <= error.start <= error.end <= len(source) + 1
        else:
            assert canonical(source)


@given(tree=restructured(), is_flow=st.booleans())
def test_an_example_with_any_node_changed_loads_or_is_refused(check, tree, is_flow):
    check(yaml.safe_dump(tree, default_flow_style=is_flow, sort_keys=False))


@given(tree=restructured())
def test_any_child_of_an_example_loads_or_is_refused(check, content, tree):
    (content / "base.yaml").write_text(EVERY_KEY, encoding="utf-8")
    check(yaml.safe_dump({"extends": "base", **tree}, sort_keys=False))


@given(value=expressions, output=expressions)
def test_any_expression_loads_or_is_refused(check, value, output):
    action = f"actions:\n  act:\n    for: ally\n    outputs:\n      out: {output}"
    check(f"impel: 1\n{VARIABLES}values:\n  v: {value}\n{action}")
    check(f"impel: 1\n{VARIABLES}values:\n  v: x\n{action}")
