/**
 * Unsaved drafts, kept in the browser. Each page writes its own copies, so two tabs never overwrite each other's.
 * A new page takes over the copy of the page that it reloads, or else the newest.
 */

import { keysUnder, read, write } from "../browser/storage";
import { own } from "../document/paths";
import { warn } from "./notices";
import { type Draft, isUnsaved, state, useEditor } from "./store";

type Kept = Pick<Draft, "text" | "base" | "tiedTo"> & { name: string; page: string; at: number };

const PAGE = Math.random().toString(36).slice(2);
// The history entry outlasts a reload, and needs no permission to store.
const RELOADED_PAGE: unknown = history.state?.page;
history.replaceState({ page: PAGE }, "");

const prefix = () => `${state().workspace?.id}:draft:`;
const keyOf = (name: string, page: string) => `${prefix()}${page}:${name}`;
const allKept = () => keysUnder(prefix()).flatMap((key) => read<Kept>(key) ?? []);
let isAllKept = true;

export function keptDrafts(): Record<string, Draft> {
  const rank = (kept: Kept) => (kept.page === RELOADED_PAGE ? Infinity : kept.at);
  const byRank = allKept().sort((a, b) => rank(a) - rank(b));
  return Object.fromEntries(
    byRank.map(({ name, text, base, tiedTo }) => [name, { text, base, tiedTo, undo: [], redo: [] }]),
  );
}

function keep(name: string, draft: Draft | undefined): void {
  const kept = draft && { name, page: PAGE, at: Date.now(), text: draft.text, base: draft.base, tiedTo: draft.tiedTo };
  const isKept = write(keyOf(name, PAGE), isUnsaved(draft) ? kept : undefined);
  if (!isKept && isAllKept) warn("The browser will not store this draft, so save it before you close the page.");
  isAllKept = isKept;
}

/** Copies that this page has moved on from. A tab that is still open writes its own again. */
function dropCopies(name: string, text: string): void {
  for (const kept of allKept()) {
    if (kept.name === name && kept.text === text && kept.page !== PAGE) write(keyOf(name, kept.page), undefined);
  }
}

const takenOver = new Map<string, string>();

useEditor.subscribe((now, before) => {
  if (now.drafts === before.drafts) return;
  for (const name of Object.keys({ ...before.drafts, ...now.drafts })) {
    const [old, draft] = [own(before.drafts, name), own(now.drafts, name)];
    if (old === draft) continue;
    if (!old && draft && isUnsaved(draft)) {
      takenOver.set(name, draft.text);
      continue;
    }
    keep(name, draft);
    const copied = takenOver.get(name);
    if (copied !== undefined && isAllKept) dropCopies(name, copied);
    takenOver.delete(name);
  }
});

window.addEventListener("storage", ({ key, newValue }) => {
  if (newValue !== null || !key?.includes(":draft:")) return;
  for (const [name, draft] of Object.entries(state().drafts)) {
    if (isUnsaved(draft) && key.endsWith(`:${name}`)) keep(name, draft);
  }
});

window.addEventListener("beforeunload", (event) => {
  if (state().hasHeldEdits || (!isAllKept && Object.values(state().drafts).some(isUnsaved))) event.preventDefault();
});
