import { Button } from "@mantine/core";
import { useState } from "react";
import { answer, api, Refusal } from "../api/client";
import { Dialog } from "../dialogs/Dialog";
import { combined } from "../document/merging";
import { withPlainText } from "../document/rawText";
import { Hint } from "../fields/Form";
import { changeDraft, draftOf, setText, tiedDrafts } from "../state/drafts";
import { complain, tell, warn } from "../state/notices";
import { inTurn } from "../state/queue";
import { closeDialog, type Draft, isUnsaved, showDialog, state, type Version } from "../state/store";
import { compareWithDisk, forgetBrain, refreshWorkspace } from "../state/workspace";
import { Diff } from "../yaml/Diff";

/** A name is taken only when its field is left, so this leaves it for a moment. */
function finishTyping(): void {
  const field = document.activeElement;
  if (!(field instanceof HTMLInputElement)) return;
  field.blur();
  field.focus();
}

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
  await inTurn(() => write(name));
  return !isUnsaved(draftOf(name));
}

async function write(name: string): Promise<void> {
  const own = draftOf(name);
  const drafts: [string, Draft][] = [
    ...(own && isUnsaved(own) ? [[name, own] as [string, Draft]] : []),
    ...tiedDrafts(name),
  ];
  if (!drafts.length) return;
  const changes = drafts.map(([name, { text, base }]) => ({ name, source: text, etag: base.etag }));
  try {
    const { etags } = await answer(api.PUT("/v1/editor/brains", { body: { changes } }));
    for (const { name, source } of changes)
      changeDraft(name, { base: { source, etag: etags[name] ?? null }, onDisk: undefined });
    if (changes.some((change) => change.name !== name))
      tell(`Saved ${changes.map((change) => change.name).join(", ")} together.`);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    if (error.status !== 412) throw new Error(`Nothing was saved. ${error.message}`);
    for (const stale of error.paths) await compareWithDisk(stale);
    const conflicted = error.paths.find((stale) => draftOf(stale)?.onDisk);
    if (conflicted) showConflict(conflicted);
    else if (changes.some((change) => draftOf(change.name)?.base.etag !== change.etag)) return write(name);
    else throw error;
  }
  // Apart from the save, which must not be sent again if only this fails.
  void inTurn(refreshWorkspace);
}

export function showConflict(name: string): void {
  const draft = draftOf(name);
  if (draft?.onDisk) showDialog(<Conflict name={name} draft={draft} file={draft.onDisk} />);
}

function Conflict({ name, draft, file }: { name: string; draft: Draft; file: Version }) {
  const [mine, setMine] = useState(draft.text);
  const isGone = file.etag === null;
  const both = isGone || mine !== draft.text ? undefined : combined(draft.text, draft.base.source, file.source);

  async function resolve(text: string) {
    closeDialog();
    changeDraft(name, { base: file, onDisk: undefined });
    setText(name, text);
    if (text === file.source && draft.tiedTo.length)
      warn(`A rename reached ${name} and other brains, and only theirs still have it. Check or discard those.`);
    if (isGone && !text) forgetBrain(name);
    else await save(name);
  }

  const keepMine = () => resolve(mine);
  return (
    <Dialog
      title={`${name} ${isGone ? "was deleted" : "changed"} on disk`}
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
          ? "You and they changed different lines, so both changes can be kept."
          : "An arrow takes one change from the disk into your version, which you can also type in."}
      </Hint>
      <Diff
        titles={["On disk", "Your version"]}
        before={file.source}
        after={draft.text}
        onChange={(plain) => setMine(withPlainText(draft.text, plain))}
      />
    </Dialog>
  );
}
