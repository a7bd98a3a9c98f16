"""Random patches of random brains in random styles."""

import copy
import re

import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from impel.content.folder import brain_files
from impel.limits import Limits
from impel.syntax.patching.json_patch import apply_operation
from impel.syntax.patching.text_editor import TextEditor
from impel.syntax.patching.values import PatchError, is_same, pointer
from impel.syntax.yaml.nodes import to_plain
from impel.syntax.yaml.reader import read_yaml
from impel.syntax.yaml.source import Source
from tests.brains import CONTENT
from tests.syntax.patching.styles import StyledText

EXAMPLES = [file.read_text("utf-8") for file in brain_files(CONTENT)]
TEXTS = [
    "low",
    "hp < 3",
    "min(a, b)",
    "no",
    "1.5",
    "",
    " x",
    "a: b",
    "# c",
    "it's",
    '"',
    "*a",
    "体力",
    "a\nb",
    "-",
    "~/",
]
names = st.sampled_from(["fresh", "a/b", "two words", "é", "null", "7", "x: y", "<<x"])
scalars = st.none() | st.booleans() | st.integers(-9, 9) | st.floats(-1e20, 1e20) | st.sampled_from(TEXTS)
scalars |= st.text(max_size=5)
values = st.recursive(scalars, lambda part: st.lists(part, max_size=3) | st.dictionaries(names, part, max_size=3))


def meaning(text):
    problems = []
    root = read_yaml(Source("", text.lstrip("\ufeff")), Limits(), problems)
    # A description cut by a comma is the reader's own complaint, which generated keys cannot cause.
    assert problems == []
    return to_plain(root)


def places(value, path=()):
    yield path, value
    for step, part in value.items() if isinstance(value, dict) else enumerate(value) if type(value) is list else ():
        yield from places(part, (*path, step))


def holder(document, path):
    for step in path[:-1]:
        document = document[step]
    return document


def draw_operation(data, document):
    """An operation, the document that it should give, and the paths that it touches."""
    result = copy.deepcopy(document)
    random = data.draw(st.randoms(use_true_random=True))
    op = random.choice(["add", "replace", "replace", "remove", "move", "copy"])
    path, old = random.choice(list(places(document))[1:])
    if op == "replace":
        holder(result, path)[path[-1]] = new = data.draw(values)
        return {"op": op, "path": pointer(path), "value": new}, result, [path]
    if op in ("remove", "move"):
        del holder(result, path)[path[-1]]
    if op == "remove":
        return {"op": op, "path": pointer(path)}, result, [path]
    homes = [place for place in places(result) if isinstance(place[1], dict | list)]
    homes = [home for home in homes if op != "move" or home[0][: len(path)] != path]
    above, home = (path[:-1], holder(result, path)) if random.random() < 0.5 else random.choice(homes)
    new = data.draw(values) if op == "add" else copy.deepcopy(old)
    if isinstance(home, dict):
        home[step := data.draw(names)] = new
    else:
        home.insert(step := random.randint(0, len(home)), new)
    operation = {"op": op, "path": pointer((*above, step)), "value": new, "from": pointer(path)}
    return operation, result, [(*above, step), *[path[:-1] if type(path[-1]) is int else path] * (op == "move")]


@given(st.sampled_from(EXAMPLES), st.randoms(use_true_random=True), st.data())
def test_the_result_means_the_patched_document_and_other_lines_stay(example, random, data):
    document = meaning(example)
    styled = StyledText(document, random)
    assert is_same(meaning(styled.text), document)
    for _ in range(5):
        operation, expected, touched = draw_operation(data, document)
        editor = TextEditor(styled.text, Limits())
        apply_operation(editor, operation)
        assert is_same(meaning(editor.source), expected)
        assert editor.source.startswith("\ufeff") == styled.text.startswith("\ufeff")
        assert sorted(re.findall(r"# note \d+", editor.source)) == sorted(re.findall(r"# note \d+", styled.text))

        def is_touched(path, touched=touched):
            return any(path[: len(each)] == each or each[: len(path)] == path for each in touched)

        remaining = iter(editor.source.lstrip("\ufeff").split(styled.newline))
        previous = ()
        for line, path in styled.lines:
            # A comment goes with the part around it, and a list's first key shares its line with the dash.
            is_inside = path is None and any(previous[: len(each)] == each for each in touched)
            follows_dash = path and any(each[:-1] == path[:-1] and type(each[-2:][0]) is int for each in touched)
            if line and not is_inside and not follows_dash and not (path and is_touched(path)):
                assert line in remaining
            previous = path or previous


@given(st.sampled_from(EXAMPLES), st.randoms(use_true_random=True), st.data())
def test_many_changes_at_once_mean_what_was_asked_and_keep_every_comment(example, random, data):
    wanted = meaning(example)
    styled = StyledText(wanted, random)
    for _ in range(20):
        wanted = draw_operation(data, wanted)[1] or wanted
    editor = TextEditor(styled.text, Limits())
    editor.assign((), wanted)
    assert is_same(meaning(editor.source), wanted)
    assert sorted(re.findall(r"# note \d+", editor.source)) == sorted(re.findall(r"# note \d+", styled.text))


@given(st.sampled_from(EXAMPLES), st.data())
@settings(max_examples=settings().max_examples // 2)
def test_patches_in_a_row_on_brains_with_anchors_change_only_what_they_report(example, data):
    editor = TextEditor(example, Limits())
    for _ in range(6):
        operation, expected, _ = draw_operation(data, meaning(editor.source))
        editor = TextEditor(editor.source, Limits())
        try:
            apply_operation(editor, operation)
        except PatchError:
            # A value cannot be moved into an alias of itself, which goes when it does.
            assert operation["op"] == "move" and editor.also_changed
            return
        assert is_same(meaning(editor.source), expected) or editor.also_changed
        assert is_same(meaning(editor.source), editor.meaning)
        yaml.compose(editor.source)
