import { Button } from "@mantine/core";
import { useState } from "react";
import { Dialog } from "../dialogs/Dialog";
import { combinedCells } from "../document/cellMerging";
import { combined } from "../document/merging";
import { withPlainText } from "../document/rawText";
import { draftLabel, isBrain, isSheet } from "../document/worlds";
import { Hint } from "../fields/Form";
import { finishTyping } from "../fields/finishTyping";
import { SheetDiff } from "../sheets/SheetDiff";
import { brainRef } from "../state/brains";
import { changeDraft, draftOf, needsSaving, setText, setWithSheets, tiedNames } from "../state/drafts";
import { forgetBrain } from "../state/files/opening";
import { saveBrain } from "../state/files/saving";
import { complain, warn } from "../state/notices";
import { closeDialog, type Draft, showDialog, state, type Version } from "../state/store";
import { Diff } from "../yaml/Diff";
import { withProgress } from "./saveProgress";
import { hasUnsaved } from "./unsaved";

/** Saves a brain with those that are tied to it. Tells whether all is saved now. */
export async function save(name = state().brain): Promise<boolean> {
  if (name === null) return false;
  if (state().workspace?.is_read_only) {
    complain("This server was started with --read-only, so it cannot save. Your draft stays in this browser.");
    return false;
  }
  if (state().isOffline) {
    complain("The server cannot be reached, so nothing was saved. Your draft stays in this browser.");
    return false;
  }
  finishTyping();
  const brain = brainRef(name);
  const conflicted = await withProgress(name, saveBrain(name)).catch(complain);
  if (conflicted) showConflict(conflicted);
  return !needsSaving(brain.name);
}

export function showConflict(name: string): void {
  const draft = draftOf(name);
  if (draft?.onDisk) showDialog(<Conflict name={name} draft={draft} file={draft.onDisk} />);
}

function Conflict({ name, draft, file }: { name: string; draft: Draft; file: Version }) {
  const [mine, setMine] = useState(draft.text);
  const [brain] = useState(() => brainRef(name));
  const isGone = file.etag === null;
  const combine = isSheet(name) ? combinedCells : combined;
  const both = isGone || mine !== draft.text ? undefined : combine(draft.text, draft.base.source, file.source);

  async function resolve(text: string) {
    const { name } = brain;
    // A CSV has no history of its own, so this is a step of its brain.
    const owner = isSheet(name) && tiedNames(name).find((each) => isBrain(each) && hasUnsaved(each));
    const snapshot = owner && draftOf(owner);
    closeDialog();
    changeDraft(name, { base: file, onDisk: undefined });
    if (snapshot) {
      setWithSheets(owner, snapshot, { [name]: text });
      return void (await save(owner));
    }
    setText(name, text);
    if (text === file.source && !draft.tiedTo.every(isSheet))
      warn(`The disk's version of ${draftLabel(name)} lacks a rename that other drafts have. Check or discard those.`);
    if (isGone && !text) forgetBrain(name);
    else await save(name);
  }

  const Changes = isSheet(name) ? SheetDiff : Diff;
  const keepMine = () => resolve(mine);
  return (
    <Dialog
      title={`${draftLabel(name, "The")} ${isGone ? "was deleted" : "changed"} on disk`}
      size={1040}
      action={both ? "Save with both changes" : "Save my version"}
      onSubmit={both ? () => resolve(both) : keepMine}
      otherButtons={
        <>
          <Button variant="default" onClick={() => resolve(file.source)}>
            {isGone ? "Discard my draft" : "Take the disk's version"}
          </Button>
          {both && (
            <Button variant="default" onClick={keepMine}>
              Save my version
            </Button>
          )}
        </>
      }
    >
      <Hint>
        Your draft is safe.{" "}
        {both
          ? `You and they changed different ${isSheet(name) ? "cells" : "lines"}, so both changes can be kept.`
          : isSheet(name)
            ? "In the text, an arrow takes one change from the disk into your version, which you can also type in."
            : "An arrow takes one change from the disk into your version, which you can also type in."}
      </Hint>
      <Changes
        titles={["On disk", "Your version"]}
        before={file.source}
        after={draft.text}
        onChange={(plain) => setMine(withPlainText(draft.text, plain))}
      />
    </Dialog>
  );
}
