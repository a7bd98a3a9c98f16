import { answer, api } from "../api/client";
import { useAnswer } from "../api/useAnswer";
import { Dialog } from "../dialogs/Dialog";
import { listed } from "../document/wording";
import { draftLabel } from "../document/worlds";
import { type BrainRef, brainRef } from "../state/brains";
import { etagOf, removeBrain } from "../state/files/brainFiles";
import { showDialog, state } from "../state/store";
import { unsavedTexts } from "./unsaved";

export function deleteBrain(name: string): void {
  showDialog(<DeleteBrain name={name} brain={brainRef(name)} etag={etagOf(name)} />);
}

/** With the drafts in place of their files. */
async function usersOf(name: string): Promise<{ children: string[]; worlds: string[] }> {
  const body = { query: name, is_whole: true, drafts: unsavedTexts() };
  const { files } = await answer(api.POST("/v1/editor/search", { body }));
  const using = (isWorld: boolean, isUse: (path: (string | number)[]) => boolean) =>
    files
      .filter((file) => file.is_world === isWorld && file.hits.some(({ path }) => isUse(path)))
      .map((file) => file.name);
  return {
    children: using(false, (path) => path[0] === "extends"),
    worlds: using(true, (path) => path[0] === "agents" && path[2] === "brain"),
  };
}

function DeleteBrain({ name, brain, etag }: { name: string; brain: BrainRef; etag: string }) {
  const { repository, workspace } = state();
  const isInGit =
    repository && !repository.unavailable && !["new", "ignored"].includes(repository.statuses[name] ?? "");
  const users = useAnswer(name, () => usersOf(name));
  const { children: drafted = [], worlds = [] } = users.body ?? {};
  const saved = workspace?.brains.flatMap((each) => (each.parents.includes(name) ? each.name : [])) ?? [];
  const sheets = workspace?.brains.find((each) => each.name === name)?.sheets.map((each) => draftLabel(each)) ?? [];
  const children = [...new Set([...saved, ...drafted])].filter((child) => child !== name);
  return (
    <Dialog
      title={`Delete ${name}?`}
      action="Delete"
      isDestructive
      isDisabled={children.length > 0 || !(users.body || users.failure)}
      onSubmit={(signal) => removeBrain(brain.name, etag, signal)}
    >
      {children.length > 0 ? (
        <p className="problem">It is extended by {listed(children)}. Change or delete those first.</p>
      ) : (
        <p>
          Its file is removed, with any unsaved changes.{" "}
          {isInGit
            ? "git keeps the versions that were committed."
            : "It was never committed, so it cannot be brought back."}
        </p>
      )}
      {sheets.length > 0 && <p>Its tables' files stay: {listed(sheets)}.</p>}
      {users.failure && <p className="problem">The worlds that use it could not be looked up. {users.failure}</p>}
      {worlds.length > 0 && (
        <p className="problem">
          The {worlds.length > 1 ? "worlds" : "world"} {listed(worlds)} cannot be played without it.
        </p>
      )}
    </Dialog>
  );
}
