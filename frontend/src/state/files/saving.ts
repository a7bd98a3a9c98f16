/**
 * The server can take seconds to check a base's descendants. So a save is only sent from the queue. Its reply is
 * awaited outside, while edits, previews and other brains' saves go on.
 */

import { answer, api, Refusal, Unreachable } from "../../api/client";
import { listed } from "../../document/wording";
import { draftLabel, isSheet } from "../../document/worlds";
import { type BrainRef, brainRef } from "../brains";
import { changeDraft, draftOf, tiedNames } from "../drafts";
import { keepSavedMoves } from "../editing/knownMoves";
import { tell } from "../notices";
import { enqueueOrFail } from "../queue";
import { type Draft, isUnsaved, update } from "../store";
import { syncFiles } from "./sync";

/** A draft as it was when its save was sent. */
interface Sent {
  brain: BrainRef;
  draft: Draft;
}

const underWay = new Map<BrainRef, Promise<unknown>>();

/** No file may be renamed or deleted under a save. */
export const savesAnswered = (): Promise<unknown> => Promise.all(underWay.values());

/** With those that are tied to it. If one has changed on disk, nothing is saved, and this gives its name. */
export async function saveBrain(name: string): Promise<string | undefined> {
  const brain = brainRef(name);
  for (;;) {
    const { earlier, sent, reply } = await enqueueOrFail(() => start(brain), { prepare: syncFiles });
    if (earlier) {
      await earlier;
      continue;
    }
    const outOfDate = await reply;
    // The next look at the folder reports a server that is lost by now.
    await enqueueOrFail(syncFiles).catch(() => undefined);
    if (!outOfDate) return undefined;
    const conflicted = tiedNames(brain.name).find((each) => draftOf(each)?.onDisk);
    if (conflicted) return conflicted;
    // It is tried again only if a file has a new ETag and the same text.
    if (sent?.every(({ brain, draft }) => draftOf(brain.name)?.base.etag === draft.base.etag)) throw outOfDate;
  }
}

/** Sends the drafts, unless an earlier save of one of them has yet to be answered. */
function start(origin: BrainRef): { earlier?: Promise<unknown>; sent?: Sent[]; reply?: Promise<Refusal | undefined> } {
  const sent = tiedNames(origin.name).flatMap((name) => {
    const draft = draftOf(name);
    return draft ? [{ brain: brainRef(name), draft }] : [];
  });
  const earlier = sent.map(({ brain }) => underWay.get(brain)).find((each) => !!each);
  if (earlier || !sent.some(({ draft }) => isUnsaved(draft))) return { earlier };
  const reply = write(origin, sent).finally(() => {
    for (const { brain } of sent) underWay.delete(brain);
  });
  const answered = reply.catch(() => undefined);
  for (const { brain } of sent) underWay.set(brain, answered);
  return { sent, reply };
}

/** Gives the refusal if a file is not the version that its draft began from. Other failures are thrown. */
async function write(origin: BrainRef, sent: Sent[]): Promise<Refusal | undefined> {
  const unsaved = sent.filter(({ draft }) => isUnsaved(draft));
  const changes = unsaved.map(({ brain, draft }) => ({ name: brain.name, source: draft.text, etag: draft.base.etag }));
  let etags: Record<string, string>;
  try {
    ({ etags } = await answer(api.PUT("/v1/editor/brains", { body: { changes } })));
  } catch (error) {
    if (error instanceof Refusal && error.status === 412) return error;
    if (error instanceof Refusal) throw new Error(`Nothing was saved. ${error.message}`);
    if (!(error instanceof Unreachable)) throw error;
    update({ isOffline: true });
    throw new Error("The server did not answer. If it saved this before it stopped, that will show when it is back.");
  }
  for (const [index, { brain, draft }] of unsaved.entries()) {
    const base = { source: draft.text, etag: etags[`${changes[index]?.name}`] ?? null, moves: draft.moves };
    keepSavedMoves(brain.name, draft.moves);
    changeDraft(brain.name, { base, onDisk: undefined });
  }
  // An edit that was made meanwhile still needs its ties.
  if (!sent.some(({ brain }) => isUnsaved(draftOf(brain.name))))
    for (const { brain } of sent) changeDraft(brain.name, { staysTied: undefined });
  if (unsaved.some(({ brain }) => brain !== origin && !isSheet(brain.name)))
    tell(`Saved ${listed(changes.map(({ name }) => draftLabel(name)))}${changes.length > 1 ? " together" : ""}.`);
  return undefined;
}
