import { Button, Checkbox, Textarea } from "@mantine/core";
import { useMemo, useState } from "react";
import { answer, api, Refusal, Unreachable } from "../api/client";
import type { CommitReview, FileChange } from "../api/types";
import { useAnswer } from "../api/useAnswer";
import { Awaiting } from "../dialogs/Awaiting";
import { Dialog } from "../dialogs/Dialog";
import { counted } from "../document/numbers";
import { listed } from "../document/wording";
import { draftLabel } from "../document/worlds";
import { Hint } from "../fields/Form";
import { noteFailure, refreshRepository } from "../state/files/connection";
import { tell } from "../state/notices";
import { showDialog, state } from "../state/store";
import { CommitChanges } from "./CommitChanges";
import { GitBadge } from "./GitBadge";
import { save } from "./saving";
import { useUnsavedTexts } from "./unsaved";
import "./commit.css";

const MOST_NAMED = 3;
const UNREVIEWED: string[] = [];

// A message outlasts a dialog that was closed to fix something.
let keptMessage = "";

/** The open brain is saved first, since a commit takes what is on disk. */
export async function startCommit(): Promise<void> {
  const { brain } = state();
  if (brain !== null && !(await save(brain))) return;
  await refreshRepository().catch(noteFailure);
  const reason = state().repository?.unavailable;
  showDialog(
    reason ? (
      <Dialog title="Commit">
        <p>{reason}</p>
      </Dialog>
    ) : (
      <CommitDialog />
    ),
  );
}

const readChanges = async () => (await answer(api.GET("/v1/git/changes"))).changes;

/** Only a post-commit hook runs when it is too late to cancel. */
async function tellIfCommitted(ticked: FileChange[]): Promise<void> {
  const left = await readChanges();
  const isLeft = (change: FileChange) => left.some(({ file }) => file === change.file);
  if (!ticked.some(isLeft)) tell("It was too late to cancel: git had made the commit.");
  await refreshRepository();
}

function CommitDialog() {
  const first = useAnswer(null, readChanges);
  // What was read since, because the disk had changed.
  const [reread, setReread] = useState<{ changes: FileChange[]; stale: string[] }>();
  const [files, setFiles] = useState<string[]>();
  const [message, setMessage] = useState(keptMessage);
  const { branch, author } = state().repository ?? {};
  const unsaved = Object.keys(useUnsavedTexts()).map((name) => draftLabel(name));
  const changes = useMemo(() => {
    const isOpen = ({ kind, name }: FileChange) => Number(kind === "brain" && name === state().brain);
    return (reread?.changes ?? first.body ?? []).toSorted((a, b) => isOpen(b) - isOpen(a));
  }, [first.body, reread]);
  // A file that changed after the dialog opened is never ticked for the designer.
  const ticked = useMemo(() => {
    const wanted = new Set(files ?? first.body?.map(({ file }) => file));
    return changes.filter(({ file }) => wanted.has(file));
  }, [changes, files, first.body]);
  const selection = useMemo(() => Object.fromEntries(ticked.map(({ file, etag }) => [file, etag])), [ticked]);
  const tick = (some: string[], isTicked: boolean) =>
    setFiles([...Object.keys(selection).filter((file) => !some.includes(file)), ...(isTicked ? some : [])]);

  async function showAnew(error: unknown): Promise<boolean> {
    if (!(error instanceof Refusal) || error.status !== 412) return false;
    await refreshRepository();
    setReread({ changes: await readChanges(), stale: error.paths });
    return true;
  }

  const review = useAnswer(selection, async () => {
    if (!ticked.length) return undefined;
    return answer(api.POST("/v1/git/review", { body: { changes: selection } })).catch(async (error) => {
      if (await showAnew(error)) return undefined;
      throw error;
    });
  });

  async function commit(signal: AbortSignal) {
    try {
      const { hash } = await answer(api.POST("/v1/git/commit", { body: { changes: selection, message }, signal }));
      tell(`Committed ${hash.slice(0, 7)}.`);
    } catch (error) {
      if (signal.aborted) tellIfCommitted(ticked).catch(noteFailure);
      else if (await showAnew(error)) throw new Error("Nothing was committed. Check the new diff, and commit again.");
      else if (error instanceof Unreachable) throw new Error(`${error.message} This will not be sent again.`);
      throw error;
    }
    keptMessage = "";
    await refreshRepository().catch(noteFailure);
  }

  const isDisabled = !ticked.length || !message.trim() || !!review.body?.broken.length;
  return (
    <Dialog title="Commit" size={1400} action="Commit" isDisabled={isDisabled} onSubmit={commit}>
      {!first.body && <Awaiting label="Asking git" failure={first.failure} />}
      {first.body && !changes.length && <Hint>No saved brain or world has changed since the last commit.</Hint>}
      {unsaved.length > 0 && (
        <div className="commit-stop" data-caution role="status">
          The unsaved changes to {listed(unsaved)} are not part of this commit. Save them first to include them.
        </div>
      )}
      <div className="wrap ticks commit-ticks">
        {changes.length > 2 && (
          <Checkbox
            size="xs"
            label="All"
            checked={ticked.length === changes.length}
            indeterminate={ticked.length > 0 && ticked.length < changes.length}
            onChange={({ target }) => setFiles(target.checked ? changes.map(({ file }) => file) : [])}
          />
        )}
        {changes.map(({ file, old_file, kind, name, status }) => (
          <span className="line" key={file} title={old_file ? `${old_file} → ${file}` : file}>
            <Checkbox
              size="xs"
              label={
                <>
                  <b>{name}</b>
                  {kind === "world" && " world"}
                </>
              }
              checked={file in selection}
              onChange={({ target }) => tick([file], target.checked)}
            />
            <GitBadge status={status} />
          </span>
        ))}
      </div>
      {reread && (
        <div className="commit-stop" role="status">
          {listed(reread.stale)} changed after this dialog opened. It now shows what is on disk.
        </div>
      )}
      {review.failure && <p className="problem">{review.failure}</p>}
      {review.body && <Breakages review={review.body} ticked={ticked} onTick={tick} />}
      <CommitChanges
        ticked={ticked}
        selection={selection}
        inheriting={review.failure ? UNREVIEWED : review.body?.inheriting}
      />
      <Textarea
        data-autofocus
        label="Message"
        description={
          author
            ? `As ${author}, on ${branch ?? "no branch"}`
            : 'git does not know who you are. Run: git config --global user.name "…", and the same for user.email.'
        }
        placeholder="What changed, and why"
        rows={2}
        value={message}
        onChange={(event) => {
          keptMessage = event.target.value;
          setMessage(keptMessage);
        }}
        onKeyDown={(event) =>
          event.key === "Enter" && (event.ctrlKey || event.metaKey) && event.currentTarget.form?.requestSubmit()
        }
      />
    </Dialog>
  );
}

interface BreakagesProps {
  review: CommitReview;
  ticked: FileChange[];
  onTick: (files: string[], isTicked: boolean) => void;
}

function Breakages({ review: { broken, missing }, ticked, onTick }: BreakagesProps) {
  if (!broken.length) return null;
  const own = ticked.filter((change) => broken.some(({ kind, name }) => kind === change.kind && name === change.name));
  const offered = missing.length ? missing : own.map(({ file }) => file);
  return (
    <div className="commit-stop" role="alert">
      {broken.slice(0, MOST_NAMED).map(({ kind, name, problem }) => (
        <p key={`${kind} ${name}`}>
          This commit would break the {kind} <b>{name}</b>. {problem}
        </p>
      ))}
      {broken.length > MOST_NAMED && <p>It would break {counted(broken.length - MOST_NAMED, "other")} too.</p>}
      {offered.length > 0 && (
        <Button size="compact-sm" variant="default" onClick={() => onTick(offered, missing.length > 0)}>
          {missing.length ? "Tick" : "Leave out"} {listed(offered)}
        </Button>
      )}
    </div>
  );
}
