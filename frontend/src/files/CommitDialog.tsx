import { Checkbox, Loader, Textarea } from "@mantine/core";
import { useState } from "react";
import { BehaviourDiff } from "../analysis/BehaviourDiff";
import { answer, api } from "../api/client";
import { useAnswer } from "../api/useAnswer";
import { Awaiting } from "../dialogs/Awaiting";
import { Dialog } from "../dialogs/Dialog";
import { Hint } from "../fields/Form";
import { draftOf } from "../state/drafts";
import { tell } from "../state/notices";
import { isUnsaved, showDialog, state } from "../state/store";
import { noteFailure, refreshRepository } from "../state/workspace";
import { Diff } from "../yaml/Diff";
import { GitBadge } from "./GitBadge";
import { save } from "./saving";

// A message outlasts a dialog that was closed to mend something.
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

function CommitDialog() {
  const { body, failure } = useAnswer(null, () => answer(api.GET("/v1/git/changes")));
  const behaviour = useAnswer(null, () => answer(api.POST("/v1/analysis/diff", { body: {} })));
  const [left, setLeft] = useState<string[]>([]);
  const [message, setMessage] = useState(keptMessage);
  const { branch, author } = state().repository ?? {};
  const changes =
    body?.changes.toSorted((a, b) => Number(b.name === state().brain) - Number(a.name === state().brain)) ?? [];
  const brains = changes.map(({ name }) => name).filter((name) => !left.includes(name));
  const heirs = behaviour.body?.brains.filter(({ name }) => body && !changes.some((each) => each.name === name)) ?? [];

  function behaviourOf(name: string) {
    if (behaviour.failure) return <Hint>Its behaviour could not be compared. {behaviour.failure}</Hint>;
    if (!behaviour.body) return <Loader size="sm" aria-label="Comparing behaviour" />;
    const change = behaviour.body.brains.find((each) => each.name === name);
    return change ? <BehaviourDiff change={change} /> : <Hint>It behaves as it did.</Hint>;
  }

  async function commit() {
    const { hash } = await answer(api.POST("/v1/git/commit", { body: { brains, message } }));
    keptMessage = "";
    tell(`Committed ${hash.slice(0, 7)}.`);
    await refreshRepository();
  }

  return (
    <Dialog title="Commit" size={1400} action="Commit" isDisabled={!brains.length || !message.trim()} onSubmit={commit}>
      {!body && <Awaiting label="Asking git" failure={failure} />}
      {body && !changes.length && <Hint>No brain has changed since the last commit.</Hint>}
      <div className="wrap ticks">
        {changes.length > 2 && (
          <Checkbox
            size="xs"
            label="All"
            checked={brains.length === changes.length}
            indeterminate={brains.length > 0 && brains.length < changes.length}
            onChange={({ target }) => setLeft(target.checked ? [] : changes.map(({ name }) => name))}
          />
        )}
        {changes.map(({ name, status }) => (
          <span className="line" key={name}>
            <Checkbox
              size="xs"
              label={<b>{name}</b>}
              checked={brains.includes(name)}
              onChange={({ target }) =>
                setLeft(target.checked ? left.filter((each) => each !== name) : [...left, name])
              }
            />
            <GitBadge status={status} />
          </span>
        ))}
      </div>
      <div className="changes">
        {changes
          .filter(({ name }) => brains.includes(name))
          .map(({ name, before, after }) => (
            <section className="edits" key={name} aria-label={name}>
              {isUnsaved(draftOf(name)) && <Hint>{name} also has unsaved changes, which are not part of this.</Hint>}
              <div className="change">
                <Diff titles={[`${name}, as last committed`, "As saved now"]} before={before} after={after} />
                {behaviourOf(name)}
              </div>
            </section>
          ))}
        {heirs.map((change) => (
          <section className="change" key={change.name} aria-label={change.name}>
            <p>
              <b>{change.name}</b> changes through what it extends.
            </p>
            <BehaviourDiff change={change} />
          </section>
        ))}
      </div>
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
