"""The what-if as a board, and an action's combinations as a grid."""

import json

import pytest
from playwright.sync_api import expect

from tests.browser.designer import middle

FIGHT = {
    "inputs": {"mana": 50},
    "targets": {
        "enemy": [{"id": "captain", "position": [9, 0]}, {"id": "page", "position": [11, 0]}],
        "tile": [{"id": "here", "position": [0, 0]}, {"id": "wall", "position": [3, 0], "cover": 0.75}],
    },
}
ON_THE_GROUND = """\
impel: 1
targets:
  spot: {facing: {type: vector, default: [1, 0, 0]}, place: {type: vector}}
actions:
  go: {for: spot, score: spot.place.z}
scenarios:
  goes: {targets: {spot: [{place: [0, 7, 1]}, {place: [0, 7, 2]}]}, expect: {target: 1}}
"""
AT_POSTS = """\
impel: 1
targets:
  thief: {at: {type: vector}}
tables:
  post:
    columns: {at: {type: vector}}
    rows: {gate: {at: [300, 100]}, tower: {at: [900, 700]}}
actions:
  guard: {for: [post, thief], score: "2000 - distance(post.at, thief.at)"}
"""


class Board:
    def __init__(self, designer, address="pyromancer?view=board", request=FIGHT):
        self.designer = designer.open(address)
        self.region = designer.page.get_by_role("region", name="Board")
        self.choice = self.region.get_by_label("Choice")
        self.option = designer.page.get_by_role("region", name="This option")
        if request:
            designer.paste_request(json.dumps(request))

    def lay_out(self, columns, rows):
        self.designer.click("Lay out tiles")
        self.designer.fill("Columns", str(columns), self.designer.dialog)
        self.designer.fill("Rows", str(rows), self.designer.dialog)
        self.designer.click("Lay out", self.designer.dialog)
        self.columns = columns

    def tile(self, column, row):
        """From the bottom left."""
        return self.region.locator(f'[data-group=tile][data-index="{row * self.columns + column}"]')

    def unit(self, name):
        return self.designer.button(name, self.region)

    def kept(self, brain="pyromancer"):
        self.designer.click("Keep as scenario")
        self.designer.name_it("kept", "Keep")
        return self.designer.saved_brain(brain)["scenarios"]["kept"]


def test_tiles_are_laid_out_and_the_heat_map_follows_a_drag(designer, studio):
    board, mouse = Board(designer), designer.page.mouse
    # From x = -4 to 16, and from y = -5 to 5.
    board.lay_out(21, 11)
    expect(board.region.locator("[data-group=tile]")).to_have_count(231)
    expect(board.choice).to_contain_text("strike · fireball")
    expect(board.region.get_by_role("figure", name="Legend")).to_contain_text("not available")
    board.tile(5, 7).hover()
    expect(board.region.get_by_role("tooltip")).to_contain_text("Score of strike: not available")
    board.tile(5, 7).click()
    expect(board.option).to_contain_text("only when gap <= ability.reach")

    mouse.move(*middle(board.unit("enemy captain")))
    mouse.down()
    mouse.move(*middle(board.tile(8, 7)), steps=4)
    # Before the button is let go.
    expect(board.tile(5, 7).locator("rect")).not_to_have_attribute("fill", "url(#board-hatch)")
    mouse.up()
    designer.settle()

    kept = board.kept()
    assert kept["targets"]["enemy"][0]["position"] == [4, 2, 0]
    assert [tile["position"] for tile in kept["targets"]["tile"] if "cover" in tile] == [[3, 0, 0]]
    decision = studio.decide("pyromancer", inputs=kept["inputs"], targets=kept["targets"], time=0)
    assert kept["expect"] == {"action": "strike", "targets": decision["targets"]}


@pytest.mark.slow
def test_a_value_over_several_groups_is_reduced_or_pinned(designer):
    board = Board(designer)
    board.lay_out(13, 3)
    designer.choose("Colour by", "gap", board.region)
    for which, gap in (("highest for any enemy", "10"), ("lowest for any enemy", "8"), ("only page", "10")):
        designer.choose("Which enemy", which, board.region)
        expect(board.tile(1, 1)).to_have_text(gap)
    designer.choose("Colour by", "Best ability for strike", board.region)
    expect(board.region.get_by_role("figure", name="Legend")).to_contain_text("fireball")


@pytest.mark.slow
def test_the_keyboard_moves_copies_and_removes_members_and_walks_the_tiles(designer):
    board = Board(designer)
    board.unit("enemy page").focus()
    designer.press("ArrowUp", "ArrowUp", "ArrowLeft")
    designer.press("Control+d")
    expect(board.unit("enemy enemy-1")).to_be_visible()
    board.unit("enemy captain").focus()
    designer.press("Delete")
    board.region.get_by_role("group", name="Each tile").focus()
    designer.press("ArrowLeft")
    designer.press("ArrowLeft")
    expect(board.option).to_contain_text("here")
    designer.choose("Add", "ally", board.region)
    targets = board.kept()["targets"]
    assert targets["enemy"][0] == {"id": "page", "position": [10, 2, 0]}
    assert (len(targets["enemy"]), len(targets["ally"])) == (2, 1)


@pytest.mark.slow
def test_tiles_are_painted_and_follow_the_agent_and_a_pan_changes_nothing(designer):
    board, page = Board(designer), designer.page
    board.lay_out(13, 3)
    board.tile(3, 1).click()
    page.keyboard.down("Shift")
    board.tile(3, 2).click()
    page.keyboard.up("Shift")
    designer.settle()
    before = middle(board.unit("the agent"))
    designer.drag(board.tile(7, 0), 30, 20)
    assert middle(board.unit("the agent")) == pytest.approx((before[0] + 30, before[1] + 20), abs=1)
    width = board.tile(7, 0).bounding_box()["width"]
    page.mouse.wheel(0, 200)
    designer.settle()
    assert board.tile(7, 0).bounding_box()["width"] < 0.8 * width
    designer.click("Board settings")
    page.get_by_role("switch", name="Tiles follow the agent").check()
    designer.click("Board settings")
    board.unit("the agent").focus()
    designer.press("ArrowRight")
    kept = board.kept()
    assert [tile["position"] for tile in kept["targets"]["tile"] if "cover" in tile] == [[4, 0, 0], [4, 1, 0]]
    assert kept["inputs"]["position"] == [1, 0, 0]


@pytest.mark.slow
def test_the_position_is_any_vector_in_any_plane_and_is_remembered(designer, studio):
    studio.write("walker", ON_THE_GROUND)
    board = Board(designer, "walker?view=board", None)
    designer.click("Board settings")
    designer.choose("Position of spot", "place", designer.page.locator("body"))
    designer.page.reload()
    designer.settle()
    first, second = (board.region.locator(f'[data-group=spot][data-index="{index}"]') for index in (0, 1))
    step = middle(first)[1] - middle(second)[1]
    first.click()
    designer.drag(first, 0, -2 * step)
    kept = board.kept("walker")
    assert (kept["targets"]["spot"][0]["place"], kept["expect"]["target"]) == ([0, 7, 3], 0)


def test_a_grid_has_the_best_score_of_each_pair_and_tells_why_one_loses(designer, studio):
    page = Board(designer, "pyromancer/actions/strike").designer.page
    options = studio.decide("pyromancer", **FIGHT, time=0, explain=True)["explain"]["options"]
    available = [each for each in options if each["action"] == "strike" and each["available"]]
    expect(designer.inspector.get_by_text(f"{len(available)} of 48 combinations are available.")).to_be_visible()
    designer.click("Compare them in a grid")
    grid, option = page.get_by_role("region", name="Grid"), page.get_by_role("region", name="This option")
    ember = max(each["score"] for each in available if each["target"] == "ember")
    grid.get_by_title(f"ember · captain: {ember:.2f}, with wall").click()
    expect(option).to_contain_text("strike on fireball, captain and wall scores higher")
    designer.press("ArrowUp")
    expect(option).to_contain_text("only when knows")
    designer.choose("Columns", "tile", grid)
    designer.choose("Which enemy", "only page", grid)
    expect(grid.get_by_title("fireball · wall: not available")).to_be_visible()


@pytest.mark.slow
def test_the_debugger_shows_each_frames_combination(designer, studio):
    board, page = Board(designer, request=None), designer.page
    with page.expect_response("**/v1/live/watch"):
        designer.click("Live")
    studio.decide("pyromancer", id="ignis", time=1, **FIGHT)
    expect(page.get_by_role("status", name="This frame")).to_contain_text("strike fireball · captain · wall")
    board.unit("enemy page").click()
    expect(board.option).to_contain_text("page")
    expect(page.get_by_role("region", name="Live")).to_be_visible()


@pytest.mark.slow
def test_a_tables_rows_are_drawn_and_stay_where_they_are(designer, studio):
    studio.write("patrol", AT_POSTS)
    board = Board(designer, "patrol?view=board", None)
    expect(designer.page.get_by_role("list", name="Ranked scores").locator("[data-chosen]")).to_contain_text("gate")
    thief, tower = board.unit("thief thief-1"), board.unit("post tower")
    (x, y), (to_x, to_y) = middle(thief), middle(tower)
    designer.drag(thief, to_x - x - 40, to_y - y)
    gap = middle(tower)[0] - middle(thief)[0]
    designer.drag(tower, 0, 30)
    assert (middle(tower)[0] - middle(thief)[0], middle(tower)[1]) == pytest.approx((gap, middle(thief)[1]), abs=5)
    assert board.kept("patrol")["expect"]["targets"] == {"post": "tower", "thief": "thief-1"}
