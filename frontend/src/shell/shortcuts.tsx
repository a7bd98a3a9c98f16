import { Kbd } from "@mantine/core";
import { copyOf, duplicate, parseCopy, pasting } from "../changes/copying";
import { deleteNode } from "../changes/deleting";
import { extract } from "../changes/reusing";
import { Dialog } from "../dialogs/Dialog";
import { pathOf } from "../document/paths";
import { finishTyping } from "../fields/finishTyping";
import { save } from "../files/saving";
import { searchAll } from "../files/search/SearchDialog";
import { openPalette, openSearch } from "../graph/Palette";
import { VIEWS } from "../state/address";
import { redo, undo } from "../state/editing/history";
import { edit } from "../state/previews";
import { select, showDialog, state, update } from "../state/store";

export function step(direction: "undo" | "redo"): void {
  const { brain } = state();
  if (brain !== null) ({ undo, redo })[direction](brain);
}

function back(): void {
  if (state().focus) update({ focus: null, visitors: [] });
  else select(null);
}

const renameSelected = () => document.querySelector<HTMLInputElement>(".inspector > header input")?.select();
export const showShortcuts = (): void => showDialog(<Shortcuts />);

/** Those with no action are handled where they apply. */
const SHORTCUTS: { keys: string[]; does: string; act?: (key: string) => unknown }[] = [
  { keys: ["Ctrl+S"], does: "Save", act: () => save() },
  { keys: ["Ctrl+Z"], does: "Undo", act: () => step("undo") },
  { keys: ["Ctrl+Y", "Ctrl+Shift+Z"], does: "Redo", act: () => step("redo") },
  { keys: ["Ctrl+Shift+F"], does: "Search all brains", act: () => searchAll() },
  { keys: ["A"], does: "Add a node", act: openPalette },
  { keys: ["/", "Ctrl+K"], does: "Find a node", act: openSearch },
  { keys: ["F2"], does: "Rename the selected node", act: renameSelected },
  { keys: ["Delete", "Backspace"], does: "Delete it, from the graph or the flow", act: () => deleteNode() },
  { keys: ["Ctrl+D"], does: "Duplicate it", act: () => duplicate() },
  {
    keys: ["E"],
    does: "Extract it into the library",
    act: () => extract(pathOf(state().selected ?? "", state().document)),
  },
  { keys: ["Ctrl+C", "Ctrl+V"], does: "Copy it, and paste into any brain" },
  { keys: ["Escape"], does: "Leave the focus, or select nothing", act: back },
  { keys: ["F", "T"], does: "Fit the graph, or tidy it" },
  {
    keys: ["1", "2", "3", "4", "5", "6", "7", "8"],
    does: "Graph, flow, map, YAML, split, play, board, grid",
    act: (key) => update({ view: VIEWS[Number(key) - 1] ?? "graph" }),
  },
  { keys: ["Ctrl+Space"], does: "Complete an expression, or YAML" },
  { keys: ["?"], does: "Show this list", act: showShortcuts },
];

function Shortcuts() {
  return (
    <Dialog title="Keyboard shortcuts">
      <div className="edits">
        {SHORTCUTS.map(({ keys, does }) => (
          <div className="line" key={does}>
            <span className="grow">{does}</span>
            {keys.map((key) => (
              <Kbd key={key} size="xs">
                {/Mac/.test(navigator.platform) && key !== "Ctrl+Space" ? key.replace("Ctrl+", "⌘") : key}
              </Kbd>
            ))}
          </div>
        ))}
      </div>
    </Dialog>
  );
}

const TEXT_FIELDS = "textarea, input:not([type=range], [type=checkbox], [type=radio])";
const isIn = ({ target }: Event, selector: string) => target instanceof Element && !!target.closest(selector);
const isForNodes = (event: Event) =>
  !state().dialog &&
  !isIn(event, `${TEXT_FIELDS}, select, .yaml, .table-pane, [role=grid], [role=menu], [role=dialog]`);

// The focus cannot tell this, since it falls to the page after a click on a plot, or when a chip is drawn anew.
let isInDiagram = true;

/** Notes whether the designer last worked in the graph or the flow. A dialog leads back to where it was opened. */
function noteWorkplace(event: Event): void {
  if (!state().dialog) isInDiagram = isIn(event, ".graph");
}

function onKeyDown(event: KeyboardEvent): void {
  const hasCommand = event.ctrlKey || event.metaKey;
  // On a Cyrillic or Greek layout, Ctrl+Z still means the key in Z's place.
  const letter = hasCommand && /^Key/.test(event.code) && !/^[ -~]$/.test(event.key) ? event.code.slice(3) : event.key;
  const key = `${hasCommand ? `Ctrl+${event.shiftKey ? "Shift+" : ""}` : ""}${letter?.length === 1 ? letter.toUpperCase() : letter}`;
  const act = SHORTCUTS.find(({ keys }) => keys.includes(key))?.act;
  // A text field undoes its own typing, unless a paste may have changed its neighbours too. The YAML view has no
  // history but the draft's.
  const hasOwnHistory = isIn(event, TEXT_FIELDS) && !isIn(event, ".sheet-grid table");
  const isHistory = /^Ctrl\+.*[YZ]$/.test(key) && !state().dialog && !hasOwnHistory;
  if (isHistory) finishTyping();
  const isMisaimed = (key === "Delete" || key === "Backspace") && !isInDiagram;
  const applies =
    key === "Ctrl+S" ||
    (key === "Ctrl+Shift+F" && !state().dialog) ||
    isHistory ||
    (isForNodes(event) && !isMisaimed && !event.defaultPrevented);
  if (!act || event.altKey || state().brain === null || !applies) return;
  event.preventDefault();
  act(key);
}

export function listenForShortcuts(): void {
  window.addEventListener("keydown", onKeyDown);
  window.addEventListener("pointerdown", noteWorkplace, { capture: true });
  window.addEventListener("focusin", noteWorkplace);
  window.addEventListener("copy", (event) => {
    const copy = isForNodes(event) && !getSelection()?.toString() && copyOf(state().document, state().selected);
    if (!copy) return;
    event.preventDefault();
    event.clipboardData?.setData("text/plain", JSON.stringify(copy));
  });
  window.addEventListener("paste", (event) => {
    const copy = isForNodes(event) && parseCopy(event.clipboardData?.getData("text/plain") ?? "");
    if (copy) void edit(pasting(copy, state().selected));
  });
}
