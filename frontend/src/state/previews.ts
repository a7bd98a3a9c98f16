/** Keeps the preview in step with the draft and the what-if, and sends edits with it. */

import { answer, api } from "../api/client";
import type { Edit, Preview } from "../api/types";
import { type Move, movesBetween, movesOf } from "../document/moves";
import { type Fields, type Path, remove, set, valueAt } from "../document/paths";
import { isSame, shared } from "../document/sharing";
import { brainRef } from "./brains";
import { draftBody, draftOf, setWithSheets, unsavedSheets, withText } from "./drafts";
import { noteMoves, rebased } from "./editing/following";
import { movesSeenBy } from "./editing/knownMoves";
import { enqueueEdit } from "./editing/waitingEdits";
import { askWithSheets } from "./files/sheetDrafts";
import { tell } from "./notices";
import { completed, lastToken } from "./partialGraphViews";
import { enqueue, isQueued } from "./queue";
import { type EditorState, openDraft, type Shown, state, update, useEditor } from "./store";
import { whatIfAsOf, whatIfFor } from "./whatIf";

/** Edits to make, given the document. `selected` is what to select after them. */
export type Change = (document: Fields) => Edit[] | { edits: Edit[]; selected: string | null };

/** One drag, or one stay in a field. Each of its changes starts from the same text, and all are one undo step. */
export class Gesture {
  start?: { text: string; moves: Move[]; document: Fields };
  result?: string;
  hasRemarked = false;
  /** Done when its last change has been made, or undone. */
  done?: Promise<void>;

  /** `isLong` tells that more changes are likely to follow at once. */
  constructor(readonly isLong = true) {}
}

const REFRESH = Symbol();
const PAUSE_MILLISECONDS = 250;
let confirmation: ReturnType<typeof setTimeout> | undefined;
let previewed: unknown[] = [];

const sheetTexts = (now: EditorState): string[] => unsavedSheets(now.brain, now).map(([, { text }]) => text);

/** All that a preview depends on. The workspace stands for the ancestors' files, and the moves for tied drafts. */
function situation(now: EditorState): unknown[] {
  const draft = openDraft(now);
  const whatIf = [now.whatIf, now.history, now.members, now.justChosen, now.breakdowns];
  return [now.brain, draft?.text, draft?.moves, ...whatIf, now.workspace, now.selected, ...sheetTexts(now)];
}

export function situationBody(name: string) {
  const { whatIf, history, members } = whatIfAsOf(state(), movesSeenBy(name));
  return { ...draftBody(name), request: whatIf as Fields | null, history: history as Fields[], members };
}

type Request = ReturnType<typeof situationBody> & {
  selected: string | null;
  edits?: Edit[];
  may_be_provisional?: boolean;
};

async function preview(request: Request): Promise<Preview> {
  clearTimeout(confirmation);
  const reply = completed(
    await answer(
      api.POST("/v1/drafts/preview", { body: { ...request, breakdowns: state().breakdowns, since: lastToken() } }),
    ),
  );
  if (reply.is_provisional) confirmation = setTimeout(confirm, PAUSE_MILLISECONDS);
  return reply;
}

/** A drag's quick previews are followed by a full one, once it pauses. */
function confirm(): void {
  previewed = [];
  void enqueue(refresh, { key: REFRESH });
}

function shown(reply: Preview, text: string, sheets: string[], moves: Move[]): Partial<Shown> {
  const before = state();
  const graphView = reply.graph_view ?? before.graphView;
  const hasSameNodes = graphView?.nodes === before.graphView?.nodes;
  return {
    ...(reply.document ? whatIfFor(before, reply.document, moves) : {}),
    previewedText: text,
    previewedSheets: sheets,
    isProvisional: reply.is_provisional,
    parses: reply.document !== null,
    isGraphViewCurrent: reply.graph_view !== null,
    problems: shared(before.problems, reply.problems),
    document: reply.document ? shared(before.document, reply.document) : before.document,
    settables: reply.document ? shared(before.settables, reply.settables) : before.settables,
    tables: reply.document ? shared(before.tables, reply.tables) : before.tables,
    through: reply.document ? shared(before.through, reply.through) : before.through,
    graphView,
    nodes: hasSameNodes ? before.nodes : Object.fromEntries(graphView?.nodes.map((node) => [node.id, node]) ?? []),
  };
}

async function refresh(): Promise<void> {
  const now = state();
  if (now.brain === null || !openDraft(now) || isSame(previewed, situation(now))) return;
  const [body, moves] = [{ ...situationBody(now.brain), selected: now.selected }, movesSeenBy(now.brain)];
  const reply = await preview(body);
  if (state().brain !== now.brain) return;
  previewed = situation(now);
  update(shown(reply, body.source, sheetTexts(now), moves));
}

export async function currentDocument(name: string): Promise<Fields> {
  const isBehind = ({ previewedText, previewedSheets, parses, moves }: Shown) =>
    previewedText !== draftOf(name)?.text ||
    !isSame(previewedSheets, sheetTexts(state())) ||
    (parses && movesBetween(moves, movesSeenBy(name)).length > 0);
  while (state().brain === name && draftOf(name) && isBehind(state())) {
    previewed = [];
    await refresh();
  }
  const { document, parses, brain } = state();
  const other = brain !== name && (await answer(api.POST("/v1/drafts/preview", { body: draftBody(name) })));
  const current = other ? other.document : parses && document;
  if (!current) throw new Error("The YAML does not parse, so it can only be edited as text. See Problems.");
  if (other) noteMoves(current, movesSeenBy(name));
  return current;
}

/** Only for use in a queued task. */
export async function makeEdit(name: string, change: Change, gesture: Gesture, signal: AbortSignal): Promise<void> {
  const document = await currentDocument(name);
  const { text = "", moves = [] } = draftOf(name) ?? {};
  if (!gesture.start || gesture.result !== text) gesture.start = { text, moves, document };
  const made = change(gesture.start.document);
  const { edits, selected } = Array.isArray(made) ? { edits: made, selected: undefined } : made;
  const before = { ...state(), selected: selected === undefined ? state().selected : selected };
  const body = {
    ...situationBody(name),
    source: gesture.start.text,
    edits,
    selected: before.selected,
    may_be_provisional: gesture.isLong,
  };
  const reply = await askWithSheets(edits.some(({ path }) => path[0] === "tables") ? name : undefined, (sheets) =>
    preview({ ...body, others: { ...body.others, ...sheets } }),
  );
  const draft = draftOf(name);
  if (!draft || signal.aborted) return;
  // It was typed in meanwhile, so the edit is made again on what was typed.
  if (draft.text !== text) return makeEdit(name, change, gesture, signal);

  gesture.result = reply.source ?? gesture.start.text;
  const edited = { text: gesture.result, moves: [...gesture.start.moves, ...movesOf(gesture.start.document, edits)] };
  const reachesSheets = Object.keys(reply.sheets).length > 0;
  if (reachesSheets) setWithSheets(name, edited, reply.sheets);
  const drafts = reachesSheets
    ? state().drafts
    : { ...state().drafts, [name]: withText(draft, edited, text !== gesture.start.text) };
  if (state().brain === name && before.brain === name) {
    previewed = situation({ ...before, drafts });
    const [seen, sheets] = [movesSeenBy(name, { ...state(), drafts }), sheetTexts({ ...before, drafts })];
    update({ drafts, ...shown(reply, gesture.result, sheets, seen), ...(selected === undefined ? {} : { selected }) });
  } else {
    update({ drafts });
  }
  if (!gesture.hasRemarked) reply.remarks.forEach(tell);
  gesture.hasRemarked ||= reply.remarks.length > 0;
}

/** Changes the brain that is open now, even if another is by the time it is made. `signal` cancels that. */
export function edit(change: Change | Edit[], gesture = new Gesture(false), signal?: AbortSignal): Promise<void> {
  const { brain: name } = state();
  if (name === null) return Promise.resolve();
  const [brain, changing] = [brainRef(name), rebased(Array.isArray(change) ? () => change : change, gesture)];
  const run = (undone: AbortSignal) =>
    !signal?.aborted && makeEdit(brain.name, changing, gesture, signal ? AbortSignal.any([signal, undone]) : undone);
  gesture.done = enqueueEdit(brain, run, gesture);
  return gesture.done;
}

/** Sets a value from what it is when the edit is made, which is not always what the form shows now. */
export function rewrite(path: Path, change: (old: unknown) => unknown, gesture?: Gesture): Promise<void> {
  return edit((root) => {
    const value = change(valueAt(root, path));
    return [value === undefined ? remove(path) : set(path, value)];
  }, gesture);
}

/** Takes back all that a gesture has done. */
export const takeBack = (gesture: Gesture): Promise<void> => edit([], gesture);

useEditor.subscribe((now, before) => {
  if (now.brain !== before.brain) previewed = [];
  const [wanted, last] = [situation(now), situation(before)];
  if (!isSame(wanted, last) && !isSame(wanted, previewed) && !isQueued(REFRESH))
    void enqueue(refresh, { key: REFRESH });
});
