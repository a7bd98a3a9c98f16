/** Renames a definition with all its uses, in every brain and world that has one. */

import { answer, api, messageOf, Unreachable } from "../../api/client";
import { newMoveId, type Rename } from "../../document/moves";
import { own, type Path } from "../../document/paths";
import { listed } from "../../document/wording";
import { draftLabel, isSheet } from "../../document/worlds";
import { brainRef } from "../brains";
import { draftOf, setTexts } from "../drafts";
import { chosenDescendant } from "../families";
import { ensureDraft } from "../files/opening";
import { syncFiles } from "../files/sync";
import { complain, tell, warn } from "../notices";
import { currentDocument } from "../previews";
import { state } from "../store";
import { pathNow, seenDocument } from "./following";
import { enqueueEdit } from "./waitingEdits";

export const draftTexts = (): Record<string, string> =>
  Object.fromEntries(Object.entries(state().drafts).map(([name, { text }]) => [name, text]));

/** Asks the server for the renamed texts, and gives each of them a draft. */
export async function renamedTexts(name: string, path: Path, to: string, texts: Record<string, string>) {
  const body = { name, source: own(texts, name) ?? "", others: texts, through: chosenDescendant(name), path, to };
  const reply = await answer(api.POST("/v1/drafts/rename", { body }));
  for (const each of Object.keys(reply.sources)) await ensureDraft(each);
  return reply;
}

/** Whether one of these drafts has been typed in since it had those texts. */
export const hasChanged = (names: string[], texts: Record<string, string>): boolean =>
  names.some((name) => Object.hasOwn(texts, name) && texts[name] !== draftOf(name)?.text);

/** Gives the reason if that cannot be done. */
export async function renameDefinition(path: Path, to: string): Promise<string | undefined> {
  const { brain: name } = state();
  if (name === null) return undefined;
  const [brain, seen] = [brainRef(name), seenDocument()];
  let refusal: string | undefined;
  let refuse = (message: string): void => {
    refusal = message;
  };
  await enqueueEdit(brain, async (signal) => {
    // The reply names brains as the server knows them.
    await syncFiles();
    try {
      await rename(brain.name, pathNow(path, seen, await currentDocument(brain.name)), to, signal);
    } catch (error) {
      if (error instanceof Unreachable) throw error;
      refuse(messageOf(error));
    }
  });
  // If it was undone while it waited, it may still be redone, and the field no longer listens.
  refuse = complain;
  return refusal;
}

async function rename(name: string, path: Path, to: string, signal: AbortSignal): Promise<void> {
  const texts = draftTexts();
  const { sources, warnings, old, paths } = await renamedTexts(name, path, to, texts);
  if (signal.aborted) return;
  // A CSV is renamed in its draft's text, which must not be newer than the file that the server read.
  const isSheetUnsent = Object.keys(sources).some((each) => isSheet(each) && !Object.hasOwn(texts, each));
  if (isSheetUnsent || hasChanged(Object.keys(sources), texts)) return rename(name, path, to, signal);

  const others = Object.keys(sources).filter((each) => each !== name);
  const move: Rename = { id: newMoveId(), paths, old, to: to.normalize("NFC"), isShared: others.length > 0 };
  const snapshots = [name, ...others].map((each) => {
    const draft = draftOf(each);
    return [each, { text: own(sources, each) ?? draft?.text, moves: [...(draft?.moves ?? []), move] }];
  });
  setTexts(name, Object.fromEntries(snapshots), { rename: move });
  if (!others.every(isSheet))
    tell(`The rename changed ${listed(others.map((each) => draftLabel(each)))} too, which will be saved with ${name}.`);
  // The game cannot know a name that was never saved.
  if (draftOf(name)?.base.source.includes(old) || others.length) warnings.forEach(warn);
}
