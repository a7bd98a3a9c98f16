"""A table's CSV is saved, reloaded, moved, compared and committed with its brain."""

import pickle

import pytest

import impel
from impel.cli.exporting import Export
from impel.content.index import FolderIndex
from impel.content.watching import POLLS_TO_GO, FolderWatch
from impel.limits import Limits
from impel.server.registry import Registry
from tests.brains import CONTENT
from tests.editor.tables import CSV, MAGE, SHEET, at, write_mage

LONGER = CSV.replace("ember;4", "ember;11")


@pytest.fixture
def desk(desk_for):
    desk = desk_for()
    for file in desk.content.iterdir():
        file.unlink()
    write_mage(desk.content)
    desk.git("add", "content")
    desk.git("commit", "-m", "Add the mage")
    desk.api = type(desk)(desk).api
    return desk


def save(desk, **changes):
    body = [{"name": name, "source": source, "etag": etag} for name, (source, etag) in changes.items()]
    return desk.api.put("/v1/editor/brains", json={"changes": body})


def sheet(desk, name=SHEET):
    return desk.api.get("/v1/editor/sheet", params={"name": name})


def cast(desk, name):
    return desk.api.post(f"/v1/brains/{name}/decide", json={}).json()["target"]


def test_a_change_of_the_csv_reloads_its_brain_and_the_descendants(content):
    write_mage(content)
    registry = Registry(content, Limits())

    def served():
        for _ in range(POLLS_TO_GO):
            registry.refresh()
        return {(each.brain.decide().target, bool(each.problems)) for each in registry.entries.values()}

    assert served() == {("fireball", False)}
    (content / "moves.csv").unlink()
    assert served() == {("fireball", True)}
    (content / "moves.csv").write_bytes(LONGER.encode())
    assert served() == {("ember", False)}


def test_a_pickled_brain_needs_no_csv(content):
    write_mage(content)
    data = pickle.dumps(impel.load(content / "novice.yaml"))
    (content / "moves.csv").unlink()
    assert pickle.loads(data).decide().target == "fireball"


def test_a_saved_csv_is_served_at_once_unless_it_is_stale_or_breaks_a_brain(desk):
    etag = sheet(desk).json()["etag"]
    assert desk.api.get("/v1/editor/workspace").json()["sheet_etags"][SHEET] == etag
    desk.file("novice").write_text("impel: 1\nextends: [mage]\ntables: {ability: {rows: {ember: {loud: true}}}}\n")
    for broken, blamed in [
        (CSV.replace("1,50", "far"), "moves.csv:2"),
        (CSV.replace("ember", "spark"), "novice.yaml"),
    ]:
        assert blamed in save(desk, **{SHEET: (broken, etag)}).text
    assert save(desk, **{SHEET: (LONGER, etag)}).is_success
    assert ((desk.content / "moves.csv").read_bytes(), cast(desk, "novice")) == (LONGER.encode(), "ember")
    assert save(desk, **{SHEET: (CSV, etag)}).status_code == 412


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_a_save_keeps_every_other_byte_in_any_encoding(desk, encoding):
    text = "name,reach,tip\r\nslash,1,Épée\r\n"
    write_mage(desk.content, text.encode(encoding))
    edited = desk.ask("preview", "mage", edits=[at("rows.slash.reach", value=2)])["sheets"][SHEET]
    assert desk.ask("preview", "mage", others={SHEET: edited})["problems"] == []
    assert save(desk, **{SHEET: (edited, sheet(desk).json()["etag"])}).is_success
    assert (desk.content / "moves.csv").read_bytes() == text.replace("1,", "2,").encode(encoding)


def test_a_new_csv_is_saved_with_its_brain_and_goes_when_that_is_undone(desk):
    moved = {"mage": (MAGE.replace("moves", "spells"), desk.etag("mage")), "/spells.csv": (LONGER, None)}
    etags = save(desk, **moved).json()["etags"]
    assert cast(desk, "mage") == "ember"
    assert save(desk, **{"/spells.csv": ("", etags["/spells.csv"])}).status_code == 422
    assert save(desk, **{"mage": (MAGE, etags["mage"]), "/spells.csv": ("", etags["/spells.csv"])}).is_success
    assert not (desk.content / "spells.csv").exists()


@pytest.mark.parametrize("name", ["/../secret.csv", "/mage.yaml", "/.git/config.csv", "//secret.csv", "/link.csv"])
def test_only_a_csv_in_the_content_folder_is_read_or_written(desk, name):
    (secret := desk.root / "secret.csv").write_text("kept")
    (desk.content / "link.csv").symlink_to(secret)
    assert sheet(desk, name).status_code == save(desk, **{name: ("lost", None)}).status_code == 422
    assert secret.read_text() == "kept"


def move(desk, path, into):
    (desk.content / into).mkdir(exist_ok=True)
    reply = desk.api.post("/v1/editor/folders/move", json={"paths": [path], "into": into})
    assert reply.is_success, reply.text
    assert cast(desk, "novice") == "fireball"
    assert not any(each["problems"] for each in desk.api.get("/v1/editor/workspace").json()["brains"])
    return reply.json()


def test_a_moved_brain_takes_its_own_csv_along(desk):
    assert move(desk, "mage.yaml", "magic")["comments"] == []
    assert sorted(each.name for each in (desk.content / "magic").iterdir()) == ["mage.yaml", "moves.csv"]
    assert [each["status"] for each in desk.api.get("/v1/git/changes").json()["changes"]] == ["moved", "moved"]


def test_the_path_of_a_shared_csv_follows_a_move_of_either(desk):
    desk.file("twin").write_text(MAGE)
    [change] = move(desk, "mage.yaml", "magic")["comments"]
    assert (change["before"], change["after"]) == ("from: moves.csv", "from: ../moves.csv")
    move(desk, "twin.yaml", "data")
    assert "from: ../moves.csv" in desk.read("data/twin")
    (desk.content / "moves.csv").rename(desk.content / "data/moves.csv")
    desk.file("data/twin").unlink()
    desk.file("magic/mage").write_text(MAGE.replace("moves", "../data/moves"))
    move(desk, "data", "magic")
    assert "from: data/moves.csv" in desk.read("magic/mage")


def chosen(desk, *files):
    return {
        each["file"]: each["etag"]
        for each in desk.api.get("/v1/git/changes").json()["changes"]
        if each["file"] in files
    }


def test_a_changed_csv_is_compared_committed_and_in_the_history(desk):
    write_mage(desk.content, LONGER)
    (desk.content / "recording.csv").write_text("no brain names this")
    status = desk.api.get("/v1/git").json()
    assert (status["statuses"], status["changes"]) == ({"mage": "modified"}, 1)
    since = desk.api.post("/v1/analysis/diff", json={"name": "mage", "revision": "HEAD"}).json()
    assert [each["name"] for each in since["brains"]] == ["mage"]
    changes = chosen(desk, "moves.csv")
    assert desk.api.post("/v1/git/review", json={"changes": changes}).json()["inheriting"] == ["mage", "novice"]
    assert desk.api.post("/v1/git/commit", json={"changes": changes, "message": "Lengthen ember"}).is_success
    assert desk.git("status", "--porcelain") == "?? content/recording.csv\n"
    commits = desk.api.get("/v1/git/history/mage").json()["commits"]
    assert [each["subject"] for each in commits] == ["Lengthen ember", "Add the mage"]
    versions = [desk.api.get(f"/v1/git/history/mage/{each['hash']}").json()["sheets"] for each in commits]
    assert versions == [{SHEET: LONGER}, {SHEET: CSV}]


def test_a_brain_is_not_committed_without_the_csv_that_it_needs(desk):
    desk.file("mage").write_text(MAGE.replace("moves", "spells"))
    (desk.content / "spells.csv").write_text("name,reach\nbolt,3\n")
    review = desk.api.post("/v1/git/review", json={"changes": chosen(desk, "mage.yaml")}).json()
    assert (review["missing"], review["broken"][0]["name"]) == (["spells.csv"], "mage")


def test_an_export_is_stale_once_a_cell_changes_and_a_watch_sees_that(content, tmp_path):
    write_mage(content)
    export, check = (Export([content], tmp_path / "out", "Game", is_check) for is_check in (False, True))
    watch = FolderWatch(FolderIndex(content, Limits()))
    assert (export.run(), check.run()) == (0, 0)
    write_mage(content, CSV.replace("Quick", "Swift"))
    assert check.run() == 0
    write_mage(content, LONGER)
    assert (check.run(), watch.poll() | watch.poll()) == (1, {"mage"})


def test_an_example_brings_its_csv(desk):
    assert desk.api.post("/v1/editor/brains", json={"name": "paladin", "example": "knight"}).is_success
    assert impel.load(desk.file("paladin")).revision == impel.load(CONTENT / "knight.yaml").revision


def test_a_cell_is_compared_and_changed_across_the_family(desk):
    asked = {"name": "mage", "path": ["tables", "ability", "rows", "ember", "reach"]}
    members = desk.api.post("/v1/editor/family", json=asked | {"drafts": {SHEET: LONGER}}).json()["members"]
    assert [(each["cell"]["value"], each["cell"]["origin"]) for each in members] == [(11, "mage")] * 2
    changed = desk.api.post("/v1/editor/family/cell", json=asked | {"member": "mage", "value": 11, "drafts": {}})
    assert changed.json()["sheets"] == {SHEET: LONGER}
