"""Takes the docs' screenshots. With a folder, it also takes every view of every example at both screen sizes.

Run it with the checkout's environment, after `python scripts/test.py` has found a browser.
"""

import importlib
import json
import math
import sys
from pathlib import Path
from typing import Any

from impel.content.examples import EXAMPLES

ROOT = Path(__file__).resolve().parents[1]
SIZES = ((1280, 720), (1920, 1080))
BOARD_SCREEN = {"device_scale_factor": 1.5, "viewport": {"width": 1440, "height": 900}}
VIEWS = ("graph", "flow", "map", "yaml", "split", "play", "board", "grid")
# The pyromancer can burn three at once, and a low wall is the nearest safe place that is in range of them.
FIGHT = {
    "inputs": {"position": [-1, -1], "mana": 50, "difficulty": "veteran"},
    "targets": {
        "ally": [{"id": "knight", "position": [6, -1], "armour": "plate"}],
        "enemy": [
            {"id": "captain", "position": [10, 2], "armour": "plate"},
            {"id": "page", "position": [11, 3], "armour": "cloth", "status": ["oiled"]},
            {"id": "monk", "position": [11, 0.5], "armour": "cloth"},
            {"id": "brute", "position": [7, -2], "weapon": "mace_blow"},
            {"id": "archer", "position": [11, -3], "weapon": "arrow"},
            {"id": "scout", "position": [3, 5], "weapon": "javelin"},
        ],
        "tile": [{"id": f"wall{y}", "position": [4, y], "cover": 0.75} for y in (0, 1, 2)],
    },
}


def take(studio: Any, address: str, file: Path) -> None:
    importlib.import_module("tests.browser.designer").Designer(studio).open(address)
    # For the scenarios and the map, which come after the graph.
    studio.page.wait_for_timeout(600)
    studio.page.screenshot(path=file)
    print(file)


def take_board(studio: Any, board: Path, grid: Path) -> None:
    designer = importlib.import_module("tests.browser.designer").Designer(studio)
    page = designer.open("pyromancer/actions/strike?view=board").page
    designer.paste_request(json.dumps(FIGHT))
    designer.click("Brains and scenarios")
    designer.click("Lay out tiles")
    for label, count in (("Columns", "23"), ("Rows", "12")):
        designer.fill(label, count, designer.dialog)
    designer.click("Lay out", designer.dialog)
    designer.click("Board settings")
    designer.choose("Circle round enemy", "ability.blast", page.locator("body"))
    designer.click("Board settings")
    page.mouse.click(0, 0)
    page.wait_for_timeout(600)
    page.screenshot(path=board)
    designer.switch("Grid")
    page.screenshot(path=grid)
    print(board, grid, sep="\n")


def take_debugger(studio: Any, file: Path) -> None:
    designer = importlib.import_module("tests.browser.designer").Designer(studio).open("rival/targets/enemy/distance")
    with studio.page.expect_response("**/v1/live/watch"):
        designer.click("Live")
    states: dict[int, Any] = {}
    for tick in range(200):
        for number in range(1, 5):
            agent, distance = f"rival-{number}", 0.5 + 0.45 * math.cos(tick / 25 + number) ** 3
            hits = [{"type": "hit", "source": "wally", "target": agent, "damage": 35}] * (tick % 70 == 10 * number)
            targets = {"enemy": [{"id": "wally", "distance": round(distance, 2)}]}
            request = {"id": agent, "time": tick / 2, "targets": targets, "events": hits, "state": states.get(number)}
            states[number] = studio.decide("rival", **request)["state"]
    studio.page.get_by_text("800 decisions").wait_for()
    studio.page.get_by_role("slider", name="Frame").click()
    designer.settle()
    studio.page.screenshot(path=file)
    print(file)


def take_diff(studio: Any, file: Path) -> None:
    # Tall enough for the brain and its child.
    studio.page.set_viewport_size({"width": 1366, "height": 1120})
    studio.write("commuter", studio.read("commuter").replace("exponent: 2", "exponent: 4"))
    importlib.import_module("tests.browser.designer").Designer(studio).open("commuter")
    studio.page.get_by_role("banner").get_by_role("button", name="Commit").click()
    studio.page.get_by_role("img", name="Decision map, after").first.wait_for()
    studio.page.wait_for_timeout(600)
    studio.page.get_by_role("dialog").screenshot(path=file)
    print(file)


def take_playground(studio: Any, file: Path) -> None:
    designer = importlib.import_module("tests.browser.designer").Designer(studio)
    designer.open("watchman/memory/suspicion?view=play").page.get_by_title("Select the next guard").click()
    studio.page.get_by_role("list", name="Agents").get_by_text("chase").wait_for(timeout=120_000)
    designer.click("Pause")
    studio.page.wait_for_timeout(1000)
    studio.page.screenshot(path=file)
    print(file)


def main(folders: list[str]) -> None:
    # The tests' harness is borrowed by name, so that the type check stops at the source.
    sys.path.insert(0, str(ROOT))
    harness, studios = (importlib.import_module(f"tests.browser.{name}") for name in ("harness", "studio"))
    with harness.chromium() as browser:
        with studios.open_studio(browser, emulating={"device_scale_factor": 1.5}) as studio:
            take(studio, "commuter/actions/stairs/consider/0", ROOT / "docs" / "editor.png")
            take_debugger(studio, ROOT / "docs" / "debugger.png")
            take_playground(studio, ROOT / "docs" / "playground.png")
            take_diff(studio, ROOT / "docs" / "diff.png")
        with studios.open_studio(browser, emulating=BOARD_SCREEN) as studio:
            take_board(studio, ROOT / "docs" / "board.png", ROOT / "docs" / "grid.png")
        for width, height in SIZES if folders else ():
            with studios.open_studio(browser, emulating={"viewport": {"width": width, "height": height}}) as studio:
                for name in EXAMPLES:
                    for view in VIEWS:
                        take(studio, f"{name}?view={view}", Path(folders[0], f"{width}-{name}-{view}.png"))


if __name__ == "__main__":
    main(sys.argv[1:])
