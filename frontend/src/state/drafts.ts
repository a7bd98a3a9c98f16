/** Each brain's unsaved text, the steps that led to it, and the ties that a rename makes between drafts. */

import { isRename, type Move, movesBetween, newMoveId, type Rename } from "../document/moves";
import { own } from "../document/paths";
import { isSheet } from "../document/worlds";
import { chosenDescendant } from "./families";
import { type Draft, type EditorState, isUnsaved, type Snapshot, state, update, type Version } from "./store";

const MOST_UNDO_STEPS = 300;

export const draftOf = (name: string): Draft | undefined => own(state().drafts, name);

export const snapshotOfFile = ({ source, moves }: Version): Snapshot => ({ text: source, moves });
export const cleanDraft = (base: Version): Draft => ({ ...snapshotOfFile(base), base, tiedTo: [], undo: [], redo: [] });

/**
 * A draft that is like its file again, by whatever way, has no ties and no moves of its own. A brain stays tied to its
 * CSVs, each of which lets go of it once it is saved itself.
 */
const settledIfSaved = (draft: Draft): Draft =>
  isUnsaved(draft) || draft.staysTied
    ? draft
    : { ...draft, moves: draft.base.moves, tiedTo: draft.tiedTo.filter(isSheet) };

export function putDraft(name: string, draft: Draft | undefined): void {
  const others = Object.entries(state().drafts).filter(([each]) => each !== name);
  update({ drafts: Object.fromEntries(draft ? [...others, [name, settledIfSaved(draft)]] : others) });
}

export function changeDraft(name: string, change: Partial<Draft>): void {
  const draft = draftOf(name);
  if (draft) putDraft(name, { ...draft, ...change });
}

/** The draft with a new text, as a step of its own unless it `continues` the last. */
export function withText(draft: Draft, { text, moves }: Snapshot, continues = false): Draft {
  if (text === draft.text) return draft;
  const isSameStep = continues && !draft.undo.at(-1)?.shared;
  const step = { text: draft.text, moves: draft.moves };
  const undo = isSameStep ? draft.undo : [...draft.undo.slice(-MOST_UNDO_STEPS), step];
  // A gesture that has come back to where it began is no step.
  return settledIfSaved({
    ...draft,
    text,
    moves,
    undo: undo.at(-1)?.text === text ? undo.slice(0, -1) : undo,
    redo: [],
  });
}

/** For a change of which no moves are known, such as typing. */
export function setText(name: string, text: string, continues = false): void {
  const draft = draftOf(name);
  if (draft) putDraft(name, withText(draft, { text, moves: draft.moves }, continues));
}

export const unsavedMoves = ({ base, moves }: Draft): Move[] => movesBetween(base.moves, moves);
export const isSharedRename = (move: Move): move is Rename => isRename(move) && !!move.isShared;

/**
 * Changes drafts at one stroke, so that nothing ever sees half of it. More than one are tied to each other. With
 * `mayUntie`, they are untied instead if none of them is left with an unsaved rename that reached another.
 */
export function changeTogether(
  brains: string[],
  change: (draft: Draft, name: string) => Partial<Draft>,
  mayUntie = false,
): void {
  const changes = brains.flatMap((name) => {
    const old = draftOf(name);
    return old ? [{ name, old, draft: { ...old, ...change(old, name) } }] : [];
  });
  const isUntied = mayUntie && !changes.some(({ draft }) => unsavedMoves(draft).some(isSharedRename));
  for (const { name, old, draft } of changes) {
    if (isUntied)
      [draft.tiedTo, draft.staysTied] = [old.tiedTo.filter((each) => isSheet(each) || isSheet(name)), undefined];
    else if (brains.length > 1) {
      draft.tiedTo = [...new Set([...old.tiedTo, ...brains])];
      draft.staysTied = draft.text === old.text || (old.staysTied && tiedDrafts(name).length > 0) || undefined;
    }
  }
  const changed = changes.map(({ name, draft }) => [name, settledIfSaved(draft)]);
  update({ drafts: { ...state().drafts, ...Object.fromEntries(changed) } });
}

/**
 * One step in several drafts, which are then undone and saved together. `origin` is one, even if its text stays.
 * `rename` is the step's whole content, where it is one.
 */
export function setTexts(
  origin: string,
  snapshots: Record<string, Snapshot>,
  { rename, mayUntie }: { rename?: Rename; mayUntie?: boolean } = {},
): void {
  const pairs = Object.entries(snapshots).flatMap(([name, snapshot]) => {
    const draft = draftOf(name);
    return draft ? [{ name, draft, snapshot }] : [];
  });
  if (pairs.every(({ draft, snapshot }) => draft.text === snapshot.text)) return;
  const changed = pairs.filter(
    ({ draft, snapshot }) => draft.text !== snapshot.text || movesBetween(draft.moves, snapshot.moves).length,
  );
  const brains = [...new Set([origin, ...changed.map(({ name }) => name)])];
  const shared = brains.length > 1 ? { id: rename?.id ?? newMoveId(), origin, brains, isRename: !!rename } : undefined;
  const change = ({ text, moves, undo }: Draft, name: string) => ({
    text: own(snapshots, name)?.text ?? text,
    moves: own(snapshots, name)?.moves ?? moves,
    undo: [...undo.slice(-MOST_UNDO_STEPS), { text, moves, shared }],
    redo: [],
  });
  changeTogether(brains, change, mayUntie);
}

/** This brain, then those that are tied to it, however indirectly. */
export function tiedNames(name: string, { drafts }: EditorState = state()): string[] {
  const names = new Set([name]);
  for (const each of names) {
    for (const other of own(drafts, each)?.tiedTo ?? []) {
      if (!names.has(other) && own(drafts, other)?.tiedTo.includes(each)) names.add(other);
    }
  }
  return [...names];
}

/** The unsaved brains that must go with this one. */
export function tiedDrafts(name: string): [string, Draft][] {
  const others = new Set(tiedNames(name).slice(1));
  return Object.entries(state().drafts).filter(([each, draft]) => others.has(each) && isUnsaved(draft));
}

/** Whether Save would write anything. */
export const needsSaving = (name: string | null, now: EditorState = state()): boolean =>
  name !== null &&
  (isUnsaved(own(now.drafts, name)) || tiedNames(name, now).some((each) => isUnsaved(own(now.drafts, each))));

/** The CSVs of a brain's own tables that have drafts. Another brain may have made those. */
export function sheetDrafts(name: string, now: EditorState = state()): [string, Draft][] {
  const named = now.workspace?.brains.find((brain) => brain.name === name)?.sheets ?? [];
  const names = new Set([...named, ...tiedNames(name, now).filter(isSheet)]);
  return [...names].sort().flatMap((each) => {
    const draft = own(now.drafts, each);
    return draft ? [[each, draft]] : [];
  });
}

export const unsavedSheets = (name: string | null, now: EditorState = state()): [string, Draft][] =>
  name === null ? [] : sheetDrafts(name, now).filter(([, draft]) => isUnsaved(draft));

export const textsOf = (drafts: [string, Draft][]): Record<string, string> =>
  Object.fromEntries(drafts.map(([name, { text }]) => [name, text]));

/** One step of a brain that may reach its CSVs, each of which must have a draft. */
export function setWithSheets(name: string, snapshot: Snapshot, sheets: Record<string, string>): void {
  const others = Object.entries(sheets).map(([each, text]) => [each, { text, moves: draftOf(each)?.moves ?? [] }]);
  setTexts(name, { ...Object.fromEntries(others), [name]: snapshot });
}

/** What the draft routes take. */
export function draftBody(name: string): {
  name: string;
  source: string;
  others: Record<string, string>;
  through?: string;
} {
  const others = textsOf([...tiedDrafts(name), ...unsavedSheets(name)]);
  return { name, source: draftOf(name)?.text ?? "", others, through: chosenDescendant(name) };
}
