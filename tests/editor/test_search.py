import pytest

from impel.content.folder import ServedFolder
from impel.editor.drafts.folder import DraftFolder
from impel.editor.drafts.mentions import mentions_in
from impel.editor.drafts.table_mentions import own_sheets
from impel.editor.schemas.folders import SearchRequest
from impel.editor.search import searching
from impel.editor.search.names import names_in
from impel.editor.search.sheets import names_in_sheet
from impel.limits import Limits
from tests.brains import CONTENT

EXAMPLES = ServedFolder(CONTENT, Limits())


def found(query, is_whole=True, **drafts):
    reply = searching.search(EXAMPLES, SearchRequest(query=query, is_whole=is_whole, drafts=drafts))
    return {
        each["sheet"] or each["name"]: [(hit["role"], *hit["path"]) for hit in each["hits"]] for each in reply["files"]
    }


def test_definitions_come_first_and_are_told_from_overrides_and_uses():
    chat = found("CHAT")
    assert next(iter(chat)) in ("resident", "townsperson", "villager")
    assert ("definition", "actions", "chat") in chat["resident"]
    assert chat["homebody"] == [("override", "actions", "chat")]
    assert ("use", "scenarios", "would rather talk than play", "expect", "action") in chat["socialite"]
    assert found("argue")["homebody"] == [("removal", "actions", "argue")]
    assert ("definition", "targets", "person", "friendship") in found("person.friendship")["resident"]
    assert "socialite" in found("friendsh", is_whole=False)
    assert not found("friendsh")


def test_a_brain_is_found_in_worlds_and_in_what_extends_it():
    assert found("watchman")["stealth"] == [("use", "agents", "guard", "brain")]
    assert found("resident") == {"resident": [("definition",)]} | {
        name: [("use", "extends", 0)] for name in ("homebody", "socialite")
    }


def test_notes_comments_and_the_formats_keys_are_no_names():
    draft = "impel: 1\n# weight\ninputs: {weight: {description: weight}}\nactions: {rest: {weight: weight / 2}}"
    assert found("weight", dog=draft)["dog"] == [
        ("definition", "inputs", "weight"),
        ("use", "actions", "rest", "weight"),
    ]


@pytest.mark.parametrize("draft", ["impel: 1\r\nvalues: {a: 2 * 体力 + oops(}", "impel: 1\n<<<<<<< HEAD\n  a: [体力"])
def test_a_draft_with_mistakes_is_searched_too(draft):
    (file,) = searching.search(EXAMPLES, SearchRequest(query="体力", drafts={"dog": draft}))["files"]
    (hit,) = file["hits"]
    assert draft.splitlines()[hit["line"] - 1][hit["column"] - 1 :].startswith(hit["excerpt"][1])
    assert hit["excerpt"][1] == "体力"


def test_a_list_that_is_cut_short_says_how_long_it_was(monkeypatch):
    whole = searching.search(EXAMPLES, SearchRequest(query="health"))
    monkeypatch.setattr(searching, "_MOST_HITS", 7)
    short = searching.search(EXAMPLES, SearchRequest(query="health"))
    assert sum(len(each["hits"]) for each in short["files"]) == 7
    assert short["hit_count"] == sum(len(each["hits"]) for each in whole["files"])


def test_every_use_that_the_compiler_knows_is_found():
    folder = DraftFolder(EXAMPLES, {})
    sheets = {
        folder.label(file): names_in_sheet(folder, name, table, file)
        for name in folder.files
        for table, file in own_sheets(folder, name)
    }
    for name in folder.files:
        for mention in mentions_in(folder.editable(name)):
            span = mention.span
            names = sheets.get(span.source.file) or names_in(span.source.text, False, folder.limits).occurrences
            places = [each for group in names.values() for each in group]
            if span.source.file in sheets and mention.is_key:
                # A CSV names a column once, in its header.
                assert mention.target in [each.path for each in places], (name, mention.path)
            else:
                spans = [each.span for each in places]
                assert any(each.start <= span.start and span.end <= each.end for each in spans), (name, mention.path)


def test_a_csv_is_searched_by_what_its_cells_mean_and_in_its_draft():
    sheet, row = "/abilities.csv", ("tables", "ability", "rows", "fireball")
    fireball = found("fireball")
    assert fireball[sheet] == [("definition", *row)]
    assert fireball["pyromancer"][0] == ("override", *row)
    assert ("use", *row, "exploits") in found("oiled")[sheet]
    recharge = found("ability.recharge")
    assert recharge["tactician"][0] == ("definition", "tables", "ability", "columns", "recharge")
    assert recharge[sheet] == [("use", "tables", "ability", "columns", "recharge")]
    assert recharge["pyromancer"] == [("use", *row, "recharge")]
    assert sheet not in found("outranges")
    draft = {sheet: "Name;School;Tip\r\nfireball;Flame;hot\r\n"}
    assert found("flame", **draft)[sheet] == [("use", *row, "school")]
    assert not found("blizzard", **draft)


def test_named_parts_are_found_with_their_uses():
    assert found("winnable")["commander"][0] == ("definition", "considerations", "winnable")
    assert ("use", "actions", "defend", "consider", "winnable", "use") in found("winnable")["commander"]
    text = "deciders: {beat: {machine: m, states: {strolling: {}}}}\ndecide: beat"
    assert found("beat", guard=text)["guard"] == [("definition", "deciders", "beat"), ("use", "decide")]
    assert found("strolling", guard=text)["guard"] == [("definition", "deciders", "beat", "states", "strolling")]
