import { Button, Loader, Modal } from "@mantine/core";
import { type KeyboardEvent, useMemo, useState } from "react";
import { answer, api, messageOf } from "../../api/client";
import type { Family } from "../../api/types";
import { counted } from "../../document/numbers";
import { kindOf, ownerOf, type Path, pointer, startsWith } from "../../document/paths";
import { listed } from "../../document/wording";
import { finishTyping } from "../../fields/finishTyping";
import { draftOf, setWithSheets } from "../../state/drafts";
import { undo } from "../../state/editing/history";
import { ensureDraft, openBrain } from "../../state/files/opening";
import { askWithSheets } from "../../state/files/sheetDrafts";
import { enqueueOrFail, settled } from "../../state/queue";
import { closeDialog, select, showDialog, useEditor } from "../../state/store";
import { save } from "../saving";
import { hasUnsaved, unsavedTexts, useUnsavedTexts } from "../unsaved";
import { useLatestAnswer } from "../useLatestAnswer";
import { MemberTable } from "./MemberTable";
import { parentsFirst } from "./members";
import { NumberList, wordsFor } from "./NumberList";
import "./family.css";

/** With `near`, it compares the number there, or the first inside what is there. */
export const showFamily = (name: string, near?: Path): void => showDialog(<FamilyDialog name={name} near={near} />);

/** As a step in the member's own history. Tells whether its text changed, and what the server remarks. */
const changeCell = (name: string, path: Path, member: string, value: number | string | null) =>
  enqueueOrFail(async () => {
    await ensureDraft(member);
    const text = draftOf(member)?.text ?? "";
    const { source, sheets, remarks } = await askWithSheets(undefined, (sent) => {
      const body = { name, path, member, value, drafts: { ...unsavedTexts(), ...sent, [member]: text } };
      return answer(api.POST("/v1/editor/family/cell", { body }));
    });
    if (draftOf(member)?.text !== text) throw new Error(`${member} changed meanwhile, so its value was not set.`);
    setWithSheets(member, { text: source, moves: draftOf(member)?.moves ?? [] }, sheets);
    return { isChanged: source !== text || Object.keys(sheets).length > 0, remarks };
  });

function summaryOf({ members, unread }: Family): string {
  const count = (relation: string) => members.filter((member) => member.relation === relation).length;
  const parts = ["ancestor", "sibling", "descendant"].filter(count).map((each) => counted(count(each), each));
  const doubt = unread.length
    ? ` ${counted(unread.length, "brain")} could not be read, and may belong here: ${listed(unread)}.`
    : "";
  return (parts.length ? `${parts.join(", ")}.` : "No relative was found.") + doubt;
}

function nearest({ numbers }: Family, near: Path): Path | undefined {
  const inside = numbers.filter(({ path }) => startsWith(path, near));
  return (inside.find(({ is_written }) => is_written) ?? inside[0])?.path;
}

function FamilyDialog({ name, near }: { name: string; near?: Path }) {
  const [path, setPath] = useState<Path | null>(null);
  const [notice, setNotice] = useState<{ text: string; isBad?: boolean } | null>(null);
  const [edited, setEdited] = useState<string[]>([]);
  const [isSaving, setSaving] = useState(false);
  const drafts = useUnsavedTexts();
  const workspace = useEditor((now) => now.workspace);
  // The workspace stands for the files. An edit that changed no text still has to be answered.
  const question = useMemo(
    () => ({ workspace, edited, body: { name, path, drafts } }),
    [name, path, drafts, workspace, edited],
  );
  const { asked, body, failure, isBehind } = useLatestAnswer(question, ({ body }) =>
    answer(api.POST("/v1/editor/family", { body })),
  );
  const first = body && near && !path && nearest(body, near);
  if (first) setPath(first);
  const compared = asked?.body.path ?? null;
  const toSave = () => parentsFirst(body?.members ?? []).filter((each) => hasUnsaved(each));
  const unsavedCount = body?.members.filter((member) => hasUnsaved(member.name)).length ?? 0;
  const refuse = (text: string) => setNotice({ text, isBad: true });

  async function change(member: string, value: number | string | null): Promise<boolean> {
    try {
      const { isChanged, remarks } = await changeCell(name, compared ?? [], member, value);
      setEdited((before) => (isChanged ? [...before, member] : [...before]));
      setNotice((before) => (remarks.length ? { text: remarks.join(" ") } : before?.isBad ? before : null));
      return true;
    } catch (error) {
      refuse(messageOf(error));
      return false;
    }
  }

  function undoLast(): void {
    const last = edited.at(-1);
    setEdited(edited.slice(0, -1));
    setNotice(null);
    if (last !== undefined) undo(last);
  }

  async function saveAll(): Promise<void> {
    setSaving(true);
    await settled();
    const names = toSave();
    let count = 0;
    for (const each of names) {
      setNotice({ text: `Saving ${count + 1} of ${names.length}…` });
      if (!(await save(each))) break;
      count++;
    }
    if (count < names.length)
      refuse(`${names[count]} was not saved, so ${count} of ${names.length} were. The rest stay drafts.`);
    else setNotice({ text: `Saved ${counted(count, "brain")}.` });
    setSaving(false);
  }

  function open(member: string): void {
    const holder =
      compared &&
      body?.members.find((each) => each.name === member)?.cell &&
      (kindOf(compared) ? compared : ownerOf(compared));
    closeDialog();
    openBrain(member);
    select(holder ? pointer(holder) : null);
  }

  // Elsewhere it saves the open brain alone.
  function onKeyDown(event: KeyboardEvent): void {
    if (!(event.ctrlKey || event.metaKey) || event.code !== "KeyS") return;
    event.preventDefault();
    event.stopPropagation();
    finishTyping();
    if (!isSaving) void saveAll();
  }

  const words = compared && wordsFor(compared);
  const lack = near && !path ? " What was selected has no number of its own to compare." : "";
  const status = failure
    ? { text: failure, isBad: true }
    : (notice ?? { text: body ? summaryOf(body) + lack : "Reading the family…" });
  return (
    <Modal
      opened
      size={1080}
      onClose={closeDialog}
      onKeyDown={onKeyDown}
      title={`The family of ${name}`}
      closeButtonProps={{ "aria-label": "Close" }}
    >
      <div
        className="family"
        aria-busy={isBehind}
        data-stale={compared !== path || undefined}
        onInput={() => setNotice(null)}
      >
        <NumberList key={near && path ? "near" : "any"} numbers={body?.numbers ?? []} path={path} onChoose={setPath} />
        <MemberTable
          members={body?.members ?? []}
          compared={compared && pointer(compared)}
          title={words ? `${words.owner || words.kind} › ${words.rest}` : "Pick a number on the left to compare it"}
          unsaved={drafts}
          {...{ change, refuse, open }}
        />
        <footer>
          {isBehind && <Loader size={14} />}
          <p className={status.isBad ? "problem" : "hint"} role={status.isBad ? "alert" : "status"}>
            {status.text}
          </p>
          <Button variant="default" disabled={!edited.length || isSaving} onClick={undoLast}>
            Undo
          </Button>
          <Button disabled={!unsavedCount || workspace?.is_read_only} loading={isSaving} onClick={saveAll}>
            {unsavedCount ? `Save ${counted(unsavedCount, "brain")}` : "Save all"}
          </Button>
        </footer>
      </div>
    </Modal>
  );
}
