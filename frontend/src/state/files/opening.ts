/** Reads files into drafts, and opens and closes brains. */

import { answer, api, Refusal } from "../../api/client";
import { isBrain, isSheet, worldOfDraft } from "../../document/worlds";
import { brainRef, forgetRef } from "../brains";
import { cleanDraft, draftOf, putDraft } from "../drafts";
import { leaveSharedSteps } from "../editing/history";
import { movesSeenBy, savedMoves } from "../editing/knownMoves";
import { isUnsaved, NOTHING_SHOWN, state, update, type Version } from "../store";
import { leftWhatIfs, whatIfAsOf, whatIfState } from "../whatIf";

export async function readFile(name: string, encoding?: string): Promise<Version> {
  const world = worldOfDraft(name);
  try {
    const file = world
      ? await answer(api.GET("/v1/editor/worlds/{name}", { params: { path: { name: world } } }))
      : isSheet(name)
        ? await answer(api.GET("/v1/editor/sheet", { params: { query: { name, encoding } } }))
        : await answer(api.GET("/v1/editor/brains/{name}", { params: { path: { name }, query: { encoding } } }));
    return { ...file, moves: savedMoves(name) };
  } catch (error) {
    if (error instanceof Refusal && error.status === 404) return { source: "", etag: null, moves: [] };
    throw error;
  }
}

export async function ensureDraft(name: string): Promise<void> {
  if (draftOf(name)) return;
  const file = await readFile(name);
  // A CSV's draft comes before its file.
  if (file.etag === null && !isSheet(name))
    throw new Error(`There is no ${worldOfDraft(name) ? "world" : "brain"} "${worldOfDraft(name) ?? name}".`);
  if (!draftOf(name)) putDraft(name, cleanDraft(file));
}

export function openBrain(name: string | null, selected: string | null = null): void {
  const last = state().brain;
  if (name === last) return;
  if (last !== null) leftWhatIfs.set(brainRef(last), whatIfState());
  const whatIf = name === null ? {} : whatIfAsOf(leftWhatIfs.get(brainRef(name)) ?? NOTHING_SHOWN, movesSeenBy(name));
  update({ ...NOTHING_SHOWN, ...whatIf, brain: name, selected });
}

/** The files, and the drafts whose files are gone. */
export function brainNames({ workspace, drafts } = state()): string[] {
  const unsaved = Object.keys(drafts).filter((name) => isUnsaved(drafts[name]) && isBrain(name));
  return [...new Set([...(workspace?.brains.map((brain) => brain.name) ?? []), ...unsaved])].sort();
}

export function forgetBrain(name: string): void {
  putDraft(name, undefined);
  leaveSharedSteps(name);
  if (state().brain === name) openBrain(brainNames().find((other) => other !== name) ?? null);
  forgetRef(name);
}
