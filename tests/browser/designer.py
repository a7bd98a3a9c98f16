"""What a designer does in the editor, by mouse and keyboard."""

import difflib

import yaml
from playwright.sync_api import Locator, Page, expect

from tests.browser.studio import Studio


class Designer:
    def __init__(self, studio: Studio, page: Page | None = None) -> None:
        self.studio = studio
        self.page = page or studio.page
        self.inspector = self.page.get_by_role("complementary", name="Inspector")
        self.dialog = self.page.get_by_role("dialog")
        self.what_if = self.page.get_by_role("region", name="What if")
        self.status = self.page.get_by_role("status", name="Draft")
        self.chosen = self.page.get_by_label("Chosen action")
        self.yaml = self.page.get_by_role("textbox", name="YAML")

    def open(self, address: str) -> "Designer":
        """`address` is as in `healer/actions/heal?view=split`."""
        self.page.goto(f"/#/{address}")
        expect(self.page.get_by_role("heading", level=1)).to_have_text(address.split("?")[0].split("/")[0])
        self.settle()
        return self

    def settle(self) -> None:
        self.page.wait_for_selector("#progress:not([data-busy])", state="attached")
        self.page.evaluate("new Promise(done => requestAnimationFrame(() => setTimeout(done)))")
        self.page.wait_for_selector("#progress:not([data-busy])", state="attached")

    def button(self, name: str, within: Locator | None = None) -> Locator:
        return (within or self.page).get_by_role("button", name=name, exact=True)

    def field(self, label: str, within: Locator | None = None) -> Locator:
        return (within or self.inspector).get_by_role("textbox", name=label, exact=True)

    def choose(self, label: str, choice: str, within: Locator | None = None) -> None:
        (within or self.inspector).get_by_role("combobox", name=label, exact=True).select_option(label=choice)
        self.settle()

    def click(self, name: str, within: Locator | None = None) -> None:
        self.button(name, within).click()
        self.settle()

    def switch(self, segment: str) -> None:
        self.page.get_by_role("radiogroup").get_by_text(segment, exact=True).click()
        self.settle()

    def fill(self, label: str, text: str, within: Locator | None = None) -> None:
        self.field(label, within).fill(text)
        self.page.keyboard.press("Enter" if label.startswith("Name") else "Shift")
        self.settle()

    def press(self, *keys: str) -> None:
        for key in keys:
            self.page.keyboard.press(key)
        self.settle()

    def node(self, id_: str) -> Locator:
        return self.page.locator(f'.react-flow__node[data-id="{id_}"]')

    def select(self, id_: str) -> None:
        self.node(id_).locator("header").click()
        self.settle()

    def handle(self, label: str) -> Locator:
        return self.inspector.locator("svg").get_by_role("slider", name=label, exact=True)

    def drag(self, what: Locator, right: float, down: float) -> None:
        x, y = middle(what)
        self.page.mouse.move(x, y)
        self.page.mouse.down()
        self.page.mouse.move(x + right, y + down, steps=6)
        self.page.mouse.up()
        self.settle()

    def wire(self, source: str, target: str, socket: str = "header") -> None:
        outlet = self.node(source).locator(".source")
        (x, y), (to_x, to_y) = middle(outlet), middle(self.node(target).locator(socket))
        self.drag(outlet, to_x - x, to_y - y)

    def add(self, kind: str, name: str) -> None:
        self.click("Add", self.page.get_by_role("region", name="Graph"))
        self.dialog.get_by_role("option").filter(has=self.page.get_by_text(kind, exact=True)).click()
        self.name_it(name, "Add")

    def name_it(self, name: str, action: str) -> None:
        self.dialog.get_by_role("textbox").first.fill(name)
        self.button(action, self.dialog).click()
        expect(self.dialog).to_have_count(0)
        self.settle()

    def paste_request(self, text: str) -> None:
        self.click("Paste a request")
        self.dialog.get_by_role("textbox").fill(text)
        self.dialog.locator("[type=submit]").click()
        expect(self.dialog).to_have_count(0)
        self.settle()

    def open_brain(self, name: str) -> None:
        self.page.get_by_role("navigation").get_by_text(name, exact=True).click()
        self.settle()

    def brain_menu(self, name: str, item: str) -> None:
        self.click(f"More for {name}")
        self.page.get_by_role("menuitem", name=item).click()
        self.settle()

    def save(self) -> None:
        self.press("Control+s")
        expect(self.status).to_have_text("Saved")

    def saved_brain(self, name: str) -> dict:
        """Saves a draft that has no problems, and reads its file back."""
        expect(self.page.get_by_role("tab", name="Problems 0")).to_be_visible()
        self.save()
        return yaml.safe_load(self.studio.read(name))

    def saved_changes(self, brain: str) -> list[str]:
        """Saves, and gives the lines that differ from the file's before."""
        before = self.studio.read(brain)
        self.save()
        lines = difflib.ndiff(before.splitlines(), self.studio.read(brain).splitlines())
        return [line[0] + line[2:].strip() for line in lines if line[0] in "+-"]

    def places(self) -> dict[str, str]:
        script = "nodes => Object.fromEntries(nodes.map(node => [node.dataset.id, node.style.transform]))"
        return self.page.locator(".react-flow__node").evaluate_all(script)


def middle(what: Locator) -> tuple[float, float]:
    what.scroll_into_view_if_needed()
    box = what.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
