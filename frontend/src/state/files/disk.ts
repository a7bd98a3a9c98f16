/** Compares the drafts with their files. */

import { Unreachable } from "../../api/client";
import { own } from "../../document/paths";
import { draftLabel, isSheet, worldOfDraft } from "../../document/worlds";
import { changeDraft, cleanDraft, draftOf, putDraft, sheetDrafts } from "../drafts";
import { keepSavedMoves } from "../editing/knownMoves";
import { complain, tell } from "../notices";
import { type Draft, isUnsaved, state } from "../store";
import { forgetBrain, readFile } from "./opening";

/** A clean draft follows its file. An unsaved one is kept, with the file's new version beside it. */
async function compareWithDisk(name: string): Promise<void> {
  const base = draftOf(name)?.base;
  const file = await readFile(name);
  const draft = draftOf(name);
  // One that has gone since the folder was listed may have been renamed, which the next look will tell.
  if (!draft || (file.etag === null && state().workspace?.brains.some((brain) => brain.name === name))) return;
  // A save was answered meanwhile, so what was read may be the file from before it.
  if (draft.base.etag !== base?.etag) return compareWithDisk(name);
  if (file.etag === base.etag && !draft.onDisk && isSheet(name)) return;
  if (file.etag === base.etag || (file.etag !== null && file.source === base.source && !file.encodings?.length)) {
    changeDraft(name, { base: { ...file, moves: base.moves }, onDisk: undefined });
  } else if (file.etag !== null && file.source === draft.text) {
    keepSavedMoves(name, draft.moves);
    changeDraft(name, { base: { ...file, moves: draft.moves }, onDisk: undefined });
  } else if (isUnsaved(draft)) {
    changeDraft(name, { onDisk: file });
  } else if (file.etag === null) {
    forgetBrain(name);
  } else {
    putDraft(name, { ...cleanDraft(file), tiedTo: draft.tiedTo, staysTied: draft.staysTied });
    if (name === state().brain || sheetDrafts(state().brain ?? "").some(([each]) => each === name))
      tell(`${draftLabel(name)} changed on disk, and was reloaded.`);
  }
}

/** Only those that saved brains name are listed. Any other is read each time, while there are changes to lose. */
function sheetEtag(name: string, draft: Draft): string | null {
  const listed = own(state().workspace?.sheet_etags, name);
  return listed !== undefined ? listed : isUnsaved(draft) ? "unlisted" : "";
}

/** The drafts whose files are not as they were last seen. */
export function outdated(): string[] {
  const { workspace, drafts } = state();
  const etags = new Map(workspace?.brains.map(({ name, etag }) => [name, etag]));
  return Object.entries(drafts).flatMap(([name, draft]) => {
    const etag = isSheet(name)
      ? sheetEtag(name, draft)
      : ((worldOfDraft(name) ? workspace?.world_etags[name] : etags.get(name)) ?? null);
    const isOvertaken = draft.onDisk && !isUnsaved(draft);
    return etag !== "" && (etag !== (draft.onDisk ?? draft.base).etag || isOvertaken) ? [name] : [];
  });
}

export async function compareAllWithDisk(): Promise<void> {
  for (const name of outdated()) {
    await compareWithDisk(name).catch((error) => {
      if (error instanceof Unreachable) throw error;
      complain(error);
    });
  }
}
