/**
 * Discards a draft. Half of a rename would mean something else, so its renames are taken back in the drafts that are
 * tied to it. All else in those drafts stays.
 */

import { Refusal } from "../../api/client";
import { inverse, type Move, movedPath, newMoveId, type Rename } from "../../document/moves";
import type { Path } from "../../document/paths";
import { listed } from "../../document/wording";
import { draftLabel, isSheet } from "../../document/worlds";
import { type BrainRef, brainRef } from "../brains";
import { draftOf, isSharedRename, setTexts, snapshotOfFile, tiedDrafts, tiedNames, unsavedMoves } from "../drafts";
import { syncFiles } from "../files/sync";
import { tell } from "../notices";
import { enqueue } from "../queue";
import type { Draft, Snapshot } from "../store";
import { draftTexts, hasChanged, renamedTexts } from "./renaming";
import { cancelEdit, waitingEdits } from "./waitingEdits";

type Snapshots = Record<string, Snapshot>;

const unsavedMovesOf = (name: string): Move[] => {
  const draft = draftOf(name);
  return draft ? unsavedMoves(draft) : [];
};

/** The tied drafts as they were before the renames, if those are still the last steps of each. */
function fromHistory(name: string): Snapshots | undefined {
  const renames = unsavedMovesOf(name).filter(isSharedRename);
  const tied = tiedDrafts(name);
  // Its CSVs' changes are its own.
  if (tied.length && tied.every(([other]) => isSheet(other)))
    return Object.fromEntries(tied.map(([other, { base }]) => [other, snapshotOfFile(base)]));
  const before = ({ undo }: Draft) => {
    const steps = undo.slice(-renames.length);
    return renames.length && renames.every(({ id }, at) => steps[at]?.shared?.id === id) ? steps[0] : undefined;
  };
  const snapshots = tied.map(([other, draft]) => [other, before(draft)]);
  return snapshots.every(([, snapshot]) => snapshot) ? Object.fromEntries(snapshots) : undefined;
}

const withoutRename = (moves: Move[], rename: Rename): Move[] =>
  moves.some(({ id }) => id === rename.id)
    ? moves.filter(({ id }) => id !== rename.id)
    : [...moves, { ...inverse(rename), id: newMoveId() }];

/** The tied drafts with the old names again, unless the server cannot do that, as when one of them has a mistake. */
async function fromServer(name: string): Promise<Snapshots | undefined> {
  const [moves, texts, snapshots] = [unsavedMovesOf(name), draftTexts(), new Map<string, Snapshot>()];
  if (!moves.some(isSharedRename)) return undefined;
  for (const rename of moves.filter(isSharedRename).reverse()) {
    const later = moves.slice(moves.indexOf(rename)).filter((move) => !isSharedRename(move));
    const path = later.reduce<Path | undefined>(
      (each, move) => each && movedPath(each, move),
      inverse(rename).paths[0],
    );
    if (!path) return undefined;
    const now = { ...texts, ...Object.fromEntries([...snapshots].map(([each, { text }]) => [each, text])) };
    const reply = await renamedTexts(name, path, rename.old, now).catch((error) => {
      if (!(error instanceof Refusal)) throw error;
    });
    if (reply?.old !== rename.to) return undefined;
    for (const [each, text] of Object.entries(reply.sources))
      snapshots.set(each, { text, moves: withoutRename((snapshots.get(each) ?? draftOf(each))?.moves ?? [], rename) });
  }
  return hasChanged([...snapshots.keys()], texts) ? fromServer(name) : Object.fromEntries(snapshots);
}

function discardWith(name: string, others: Snapshots, mayUntie: boolean): void {
  const draft = draftOf(name);
  if (!draft) return;
  // A brain where a rename was made lists it, even if its own text never had the name.
  const ids = new Set(unsavedMoves(draft).map(({ id }) => id));
  const untouched = tiedNames(name).map((each) => {
    const { text, moves } = draftOf(each) as Draft;
    return [each, { text, moves: moves.filter(({ id }) => !ids.has(id)) }];
  });
  setTexts(name, { ...Object.fromEntries(untouched), ...others, [name]: snapshotOfFile(draft.base) }, { mayUntie });
}

/**
 * Where a rename cannot be taken back by itself, nothing is discarded, and this gives the tied drafts that would have
 * to go too. It does not wait for a lost server.
 */
export function discard(name: string): Promise<string[]> {
  const brain = brainRef(name);
  const earlier = waitingEdits(brain);
  function finish(others: Snapshots | undefined): string[] {
    if (!others) return tiedDrafts(brain.name).map(([other]) => other);
    earlier.forEach(cancelEdit);
    discardWith(brain.name, others, true);
    const labels = Object.keys(others).flatMap((other) =>
      other === brain.name || isSheet(other) ? [] : draftLabel(other),
    );
    if (labels.length) tell(`The rename was taken back in ${listed(labels)} too. Undo brings it back.`);
    return [];
  }
  return new Promise((done) => {
    const run = async () =>
      done(finish(fromHistory(brain.name) ?? (await syncFiles().then(() => fromServer(brain.name)))));
    void enqueue(run, { ifOffline: () => done(finish(fromHistory(brain.name))) });
  });
}

/** With all the changes of the tied drafts that the designer has agreed to lose. */
export function discardAll(brain: BrainRef, agreed: BrainRef[]): void {
  const tied = tiedDrafts(brain.name);
  const other = tied.find(([name]) => !agreed.includes(brainRef(name)))?.[0];
  if (other) throw new Error(`A rename has reached ${draftLabel(other)} meanwhile, so nothing was discarded.`);
  [brain, ...agreed].flatMap((each) => waitingEdits(each)).forEach(cancelEdit);
  discardWith(brain.name, Object.fromEntries(tied.map(([name, { base }]) => [name, snapshotOfFile(base)])), false);
}
