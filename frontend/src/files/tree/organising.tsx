/** Making, renaming and deleting folders, and moving things between them. These act on the files at once. */

import { useState } from "react";
import { answer, api } from "../../api/client";
import type { Moved } from "../../api/types";
import { Dialog, NameDialog } from "../../dialogs/Dialog";
import { freshName } from "../../document/names";
import { draftLabel, isSheet, nameOfFile } from "../../document/worlds";
import { Hint } from "../../fields/Form";
import { changeDraft, draftOf, unsavedSheets } from "../../state/drafts";
import { changeFiles } from "../../state/files/brainFiles";
import { readFile } from "../../state/files/opening";
import { tell } from "../../state/notices";
import { showDialog, state } from "../../state/store";
import { unsavedTexts } from "../unsaved";
import { canMove, folderOf, nameOf } from "./entries";
import { FolderChoice } from "./FolderChoice";
import { followMoves, reveal, setOpen } from "./folding";

/** A draft takes the new paths of its comment and its CSVs too, and so does each step of its history. */
async function followComments(brain: string, changes: Moved["comments"]): Promise<void> {
  if (!draftOf(brain)) return;
  const [file, draft] = [await readFile(brain), draftOf(brain)];
  const repaired = (text: string) =>
    changes.reduce((held, { before, after }) => held.replace(before, () => after), text);
  // If someone has changed the file as well, the draft meets that as it meets any change on disk.
  if (!draft || repaired(draft.base.source) !== file.source) return;
  const steps = (history: typeof draft.undo) => history.map((step) => ({ ...step, text: repaired(step.text) }));
  changeDraft(brain, {
    base: { ...file, moves: draft.base.moves },
    text: repaired(draft.text),
    undo: steps(draft.undo),
    redo: steps(draft.redo),
  });
}

async function follow({ paths, comments }: Moved): Promise<void> {
  followMoves(paths);
  for (const [brain, changes] of Map.groupBy(comments, (each) => each.brain)) await followComments(brain, changes);
  const [first] = Object.values(paths);
  if (first) reveal(first);
}

/** A CSV's draft goes by its path, so it would be left behind. */
function refuseUnsavedSheets(paths: string[]): void {
  const isMoved = (file: string) => paths.some((path) => `${file}/`.startsWith(`${path}/`));
  const brains = state().workspace?.brains.filter(({ file }) => isMoved(file)) ?? [];
  const inside = Object.keys(unsavedTexts()).filter((name) => isSheet(name) && isMoved(draftLabel(name)));
  const [unsaved] = [...inside, ...brains.flatMap(({ name }) => unsavedSheets(name).map(([sheet]) => sheet))];
  if (unsaved) throw new Error(`${draftLabel(unsaved)} has unsaved changes. Save or discard them first.`);
}

const spoken = (paths: string[]) => (paths.length > 1 ? `${paths.length} items` : nameOfFile(nameOf(paths[0] ?? "")));

export const moveInto = (paths: string[], into: string, signal?: AbortSignal) =>
  changeFiles(async () => {
    refuseUnsavedSheets(paths);
    const moved = await answer(api.POST("/v1/editor/folders/move", { body: { paths, into } }));
    await follow(moved);
    tell(`Moved ${spoken(Object.keys(moved.paths))} to ${into || "the top"}.`);
  }, signal);

export function MoveDialog({ paths }: { paths: string[] }) {
  const [into, setInto] = useState(folderOf(paths[0] ?? ""));
  return (
    <Dialog
      title={`Move ${spoken(paths)}`}
      action="Move"
      isDisabled={!canMove(paths, into)}
      onSubmit={(signal) => moveInto(paths, into, signal)}
    >
      <FolderChoice value={into} onChange={setInto} />
      <Hint>A brain keeps its name in any folder, so the game's code need not change.</Hint>
    </Dialog>
  );
}

export function NewFolder({ inside }: { inside: string }) {
  const [path, setPath] = useState(inside);
  const taken = state().workspace?.folders.filter((each) => folderOf(each) === path) ?? [];
  const make = (name: string, signal: AbortSignal) =>
    changeFiles(async () => {
      const made = await answer(api.POST("/v1/editor/folders", { body: { path, name } }));
      setOpen([made.path], true);
      reveal(made.path);
    }, signal);
  return (
    <NameDialog title="New folder" action="Create" suggestion={freshName("folder", taken.map(nameOf))} onSubmit={make}>
      <FolderChoice value={path} onChange={setPath} />
    </NameDialog>
  );
}

export function renameFolder(path: string): void {
  const rename = (name: string, signal: AbortSignal) =>
    changeFiles(async () => {
      refuseUnsavedSheets([path]);
      await follow(await answer(api.POST("/v1/editor/folders/rename", { body: { path, name } })));
    }, signal);
  showDialog(
    <NameDialog title={`Rename ${path}`} action="Rename" suggestion={nameOf(path)} onSubmit={rename}>
      <Hint>The brains and worlds in it keep their names.</Hint>
    </NameDialog>,
  );
}

export function deleteFolder(path: string): void {
  const remove = (signal: AbortSignal) =>
    changeFiles(async () => void (await answer(api.POST("/v1/editor/folders/delete", { body: { path } }))), signal);
  showDialog(
    <Dialog title={`Delete ${path}?`} action="Delete" isDestructive onSubmit={remove}>
      <p>The folder is deleted only if it is empty.</p>
    </Dialog>,
  );
}
