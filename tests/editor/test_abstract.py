import pytest

from tests.families import COWARD, FIGHTER, HERO, write_family

HURT = ["actions", "flee", "consider", "hurt"]


@pytest.fixture
def desk(desk_for):
    desk = desk_for(has_git=False)
    for name, source in {"fighter": FIGHTER, "hero": HERO, "coward": COWARD}.items():
        assert save(desk, name, source, etag=None).status_code == 200
    return desk


def save(desk, name, source, **given):
    etag = given["etag"] if given else desk.etag(name)
    return desk.api.put("/v1/editor/brains", json={"changes": [{"name": name, "source": source, "etag": etag}]})


def test_it_is_listed_for_the_designer_but_not_served(desk):
    served = [each["name"] for each in desk.api.get("/v1/brains").json()["brains"]]
    assert ("hero" in served, "fighter" in served) == (True, False)
    for reply in (desk.api.post("/v1/brains/fighter/decide", json={}), desk.api.get("/v1/brains/fighter")):
        assert reply.status_code == 404
        assert reply.json()["detail"].endswith("Use a brain that extends it: coward or hero.")
    listed = {each["name"]: each for each in desk.api.get("/v1/editor/workspace").json()["brains"]}
    assert (listed["fighter"]["is_abstract"], listed["fighter"]["problems"], listed["hero"]["is_abstract"]) == (
        True,
        [],
        False,
    )
    assert 'impel_brains{state="broken"} 0' in desk.api.get("/metrics").text


def test_a_brain_that_becomes_abstract_stops_serving_and_can_serve_again(desk):
    for source, status in [(HERO + "abstract: true\n", 404), (HERO, 200)]:
        assert save(desk, "hero", source).status_code == 200
        assert desk.api.post("/v1/brains/hero/decide", json={}).status_code == status
        assert ("hero" in desk.api.get("/v1/brains/fighter").json()["detail"]) == (status == 200)


def test_a_save_is_checked_through_its_descendants_and_reaches_them(desk):
    reply = save(desk, "fighter", FIGHTER.replace("when: brave", "when: bold"))
    [error] = reply.json()["errors"]
    assert error["message"].endswith("This line fails as coward.yaml and hero.yaml inherit it.")
    assert desk.read("fighter") == FIGHTER
    assert save(desk, "fighter", FIGHTER.replace("weight: 0.1", "weight: 0.9")).status_code == 200
    assert desk.api.post("/v1/brains/hero/decide", json={}).json()["action"] == "wait"


def test_one_that_nothing_extends_saves_with_names_to_come_but_not_with_mistakes(desk):
    assert save(desk, "lone", FIGHTER.replace("0.1", "1 +"), etag=None).status_code == 422
    assert save(desk, "lone", FIGHTER, etag=None).status_code == 200
    preview = desk.ask("preview", "lone")
    assert ([each["severity"] for each in preview["problems"]], preview["through"]) == (["warning"], None)


@pytest.mark.parametrize(
    ("through", "name", "action"), [(None, "coward", "wait"), ("hero", "hero", "attack"), ("dog", "coward", "wait")]
)
def test_a_preview_decides_as_the_chosen_descendant_or_else_the_first(desk, through, name, action):
    preview = desk.ask("preview", "fighter", through=through, request={})
    assert (preview["through"]["name"], preview["graph_view"]["decision"]["action"], preview["problems"]) == (
        name,
        action,
        [],
    )


def test_the_document_is_its_own_with_the_names_that_the_descendant_supplies(desk):
    preview = desk.ask("preview", "fighter", through="hero")
    assert preview["through"] == {"name": "hero", "borrowed": [["values", "brave"]], "overridden": [[*HURT, "range"]]}
    assert preview["document"]["values"] == {"brave": "health > 20"}
    assert preview["document"]["actions"]["flee"]["consider"]["hurt"]["range"] == [100, 0]
    lines = {node["id"]: (node["range"] or {}).get("line") for node in preview["graph_view"]["nodes"]}
    assert (lines["/actions/flee/consider/hurt"], lines["/values/brave"]) == (9, None)


@pytest.mark.parametrize("path", [["actions", "wait", "weight"], [*HURT, "range", 0]])
def test_a_drag_edits_its_own_file_and_agrees_with_the_full_preview(desk, path):
    body = {
        "through": "hero",
        "request": {"inputs": {"health": 30}},
        "edits": [{"op": "set", "path": path, "value": 80}],
    }
    quick, full = (desk.ask("preview", "fighter", may_be_provisional=each, **body) for each in (True, False))
    assert len(desk.changed_lines("fighter", quick["source"])) == 2
    assert quick["is_provisional"] == (path[1] == "wait")
    assert (quick["document"], quick["graph_view"]["decision"]) == (full["document"], full["graph_view"]["decision"])


def test_a_descendants_definition_gets_into_its_file_only_when_asked_for(desk):
    def edited(**edit):
        return desk.changed_lines("fighter", desk.ask("preview", "fighter", edits=[edit])["source"])

    refusal = desk.refusal("preview", "fighter", edits=[{"op": "remove", "path": ["values", "brave"]}])
    assert refusal.startswith("Only coward has brave.")
    assert "brave" not in "".join(edited(op="set", path=["values"], value={"brave": False, "calm": True}))
    assert "brave: true" in "".join(edited(op="set", path=["values", "brave"], value=True))


def scenarios(desk, name, source=None, **body):
    found = desk.ask("scenarios", name, source, **body)["scenarios"]
    return {each["title"]: (each["inherited_from"], each["range"] is not None, each["dropped_by"]) for each in found}


def test_it_shows_its_own_scenarios_and_which_the_descendant_drops(desk):
    write_family(desk.content, hero=HERO + "  flees at the end: null\n")
    assert scenarios(desk, "fighter", through="hero") == {
        "keeps still unhurt": (None, True, None),
        "flees at the end": (None, True, "hero"),
    }


def test_a_descendant_replaces_drops_and_restores_an_inherited_scenario(desk):
    path = ["scenarios", "flees at the end"]
    assert scenarios(desk, "coward")[path[1]] == ("fighter", False, None)
    edit = {"op": "set", "path": [*path, "inputs", "health"], "value": 5}
    replaced = desk.ask("preview", "coward", edits=[edit])
    assert replaced["document"]["scenarios"][path[1]] == {"inputs": {"health": 5}, "expect": {"action": "flee"}}
    assert "keeps still" not in replaced["source"]
    assert scenarios(desk, "coward", replaced["source"])[path[1]] == ("fighter", True, None)
    dropped = desk.ask("preview", "coward", replaced["source"], edits=[{"op": "remove", "path": path}])["source"]
    assert "flees at the end: null" in dropped
    assert scenarios(desk, "coward", dropped)[path[1]] == ("fighter", False, "coward")
    assert desk.ask("preview", "coward", dropped, edits=[{"op": "inherit", "path": path}])["source"] == COWARD


@pytest.mark.parametrize("origin", ["fighter", "hero"])
def test_a_name_that_only_descendants_define_is_renamed_in_the_whole_family(desk, origin):
    sources = desk.ask("rename", origin, path=["values", "brave"], to="bold")["sources"]
    assert sources == {name: desk.read(name).replace("brave", "bold") for name in ("fighter", "hero", "coward")}


def test_a_rename_reaches_what_every_descendant_replaces_or_drops(desk):
    own = "decide: {utility: all}\n"
    fighter = FIGHTER + "decide: {rules: [{if: brave and health > 5, then: attack}]}\n"
    write_family(
        desk.content,
        fighter=fighter,
        hero=HERO + "  flees at the end: null\n" + own,
        coward=COWARD + own + "scenarios: null\n",
    )
    for path in (["inputs", "health"], ["values", "brave"]):
        sources = desk.ask("rename", "hero", path=path, to="other")["sources"]
        assert sources["fighter"] == fighter.replace(path[1], "other")


def test_what_uses_its_input_includes_the_descendants(desk):
    found = desk.ask("uses", "fighter", through="hero", path=["inputs", "health"])
    assert {(each["brain"], each["is_removed"]) for each in found["uses"]} == {("fighter", True), ("hero", False)}
    assert " hurt:" not in desk.ask("preview", "fighter", through="hero", edits=found["edits"])["source"]


def test_the_analyses_go_through_its_descendants(desk):
    def ask(route, **body):
        reply = desk.api.post(f"/v1/analysis/{route}", json={"name": "fighter", **body})
        assert reply.status_code == 200, reply.text
        return reply.json()

    idle = FIGHTER.replace("weight: 0.5", "weight: 0")
    [found] = ask("check", source=idle)["problems"]
    assert (found["code"], found["file"], found["path"]) == ("never_wins", "fighter.yaml", ["actions", "attack"])
    silenced = desk.ask("silence", "fighter", idle, code="never_wins", path=found["path"], reason="later")["source"]
    assert ask("check", source=silenced)["problems"] == []
    tested = ask("test", source=FIGHTER.replace("[attack, wait]", "attack"))["scenarios"]
    assert [[each["message"][:10] for each in one["failures"]] for one in tested] == [[], ["In coward:"]]
    assert [each["name"] for each in ask("report", through="hero")["brains"]] == ["hero", "coward"]
    assert "brave" in ask("why", request={}, action="attack")["reason"]
    [changed] = ask("diff", source=idle, old_source=FIGHTER, through="hero")["brains"]
    assert (changed["name"], changed["changed_share"] > 0.3) == ("hero", True)


@pytest.mark.parametrize(
    ("path", "changed"),
    [
        (["values", "knows"], {"tactician", "knight", "pyromancer"}),
        (["deciders", "engage"], {"tactician", "knight"}),
        (["tables", "ability", "rows", "fireball"], {"tactician", "pyromancer", "/abilities.csv"}),
        (["tables", "ability", "columns", "school"], {"tactician", "knight", "pyromancer", "/abilities.csv"}),
    ],
)
def test_a_rename_in_the_tactician_leaves_its_archetypes_passing(desk_for, path, changed):
    desk = desk_for(has_git=False)
    sources = desk.ask("rename", "tactician", through="pyromancer", path=path, to="renamed")["sources"]
    assert {name for name in sources if not name.endswith(".world")} == changed
    for name in ("knight", "pyromancer"):
        results = desk.ask("scenarios", name, sources.get(name), others=sources)["scenarios"]
        assert (len(results), [each["title"] for each in results if each["failures"]]) == (
            10 if name == "pyromancer" else 9,
            [],
        )
