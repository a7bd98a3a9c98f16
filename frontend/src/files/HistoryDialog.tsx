import { useState } from "react";
import { answer, api } from "../api/client";
import { useAnswer } from "../api/useAnswer";
import { Awaiting } from "../dialogs/Awaiting";
import { Dialog } from "../dialogs/Dialog";
import { askEncoding } from "../dialogs/FileQuestion";
import { plainText, withPlainText } from "../document/rawText";
import { draftLabel } from "../document/worlds";
import { Hint } from "../fields/Form";
import { SheetDiff } from "../sheets/SheetDiff";
import { draftOf, setWithSheets } from "../state/drafts";
import { brainNames, ensureDraft, openBrain } from "../state/files/opening";
import { tell } from "../state/notices";
import { state } from "../state/store";
import { Diff } from "../yaml/Diff";

const dateText = (date: string) =>
  new Date(date).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });

const readVersion = (name: string, hash: string, encoding?: string) =>
  answer(api.GET("/v1/git/history/{name}/{hash}", { params: { path: { name, hash }, query: { encoding } } }));

const readHistory = async (name: string) =>
  (await answer(api.GET("/v1/git/history/{name}", { params: { path: { name } } }))).commits;

/** An old version names its parents as they were called then. */
async function withTodaysParents(name: string, source: string): Promise<string> {
  const { members } = await answer(api.POST("/v1/editor/family", { body: { name, drafts: {} } }));
  const known = new Set(brainNames());
  const names: [string, string][] = [];
  for (const { name: ancestor } of members.filter(({ relation }) => relation === "ancestor")) {
    for (const { name: former } of await readHistory(ancestor)) if (!known.has(former)) names.push([former, ancestor]);
  }
  if (!names.length) return source;
  const body = { sources: [source], names: Object.fromEntries(names) };
  return (await answer(api.POST("/v1/drafts/extends", { body }))).sources[0] ?? source;
}

export function HistoryDialog({ name }: { name: string }) {
  const history = useAnswer(name, async () => {
    const reason = state().repository?.unavailable;
    if (reason) throw new Error(reason);
    await ensureDraft(name);
    return readHistory(name);
  });
  const [chosen, setChosen] = useState<string>();
  const hash = chosen ?? history.body?.[0]?.hash;
  const version = useAnswer(hash, async () => {
    const past = hash ? await readVersion(name, hash) : undefined;
    for (const sheet of Object.keys(past?.sheets ?? {})) await ensureDraft(sheet);
    return past;
  });
  const [old, now] = [version.body?.source, draftOf(name)?.text ?? ""];
  // Whether git changes line ends on the way out depends on the machine.
  const isTextSame = old !== undefined && plainText(old) === plainText(now);
  const sheets = Object.entries(version.body?.sheets ?? {})
    .map(([sheet, before]) => ({ sheet, before, after: draftOf(sheet)?.text ?? "" }))
    .filter(({ before, after }) => plainText(before) !== plainText(after));
  const isSame = isTextSame && !sheets.length;
  const file = state().workspace?.brains.find((brain) => brain.name === name)?.file;
  const failure = history.failure ?? version.failure;

  async function restore(signal: AbortSignal) {
    let text = old ?? now;
    if (hash && version.body?.encodings.length) {
      const encoding = await askEncoding(`that version of ${name}`, "Restore", version.body.encodings);
      if (!encoding) return;
      text = (await readVersion(name, hash, encoding)).source;
    }
    const wasAsked = signal.aborted;
    text = await withTodaysParents(name, text);
    // The question of an encoding takes this dialog's place, which is no cancelling.
    if (!wasAsked) signal.throwIfAborted();
    if (plainText(text) === plainText(now) && !sheets.length)
      return tell("That version differs only in what its parent was called.");
    const restored = sheets.map(({ sheet, before, after }) => [
      sheet,
      after ? withPlainText(after, plainText(before)) : before,
    ]);
    const snapshot = { text: withPlainText(now, plainText(text)), moves: draftOf(name)?.moves ?? [] };
    setWithSheets(name, snapshot, Object.fromEntries(restored));
    openBrain(name);
    tell("That version is now your draft. Save to keep it, or undo.");
  }

  return (
    <Dialog
      title={`History of ${name}`}
      size={1180}
      action="Restore this version"
      isDisabled={old === undefined || isSame}
      onSubmit={restore}
    >
      {(!history.body || failure) && <Awaiting label="Asking git" failure={failure} />}
      {history.body?.length === 0 && <Hint>This brain has not been committed yet.</Hint>}
      {!!history.body?.length && (
        <div className="history">
          <div className="side-list">
            <ul aria-label="Commits">
              {history.body.map((commit) => (
                <li key={commit.hash} data-current={commit.hash === hash || undefined}>
                  <button type="button" className="plain-button" onClick={() => setChosen(commit.hash)}>
                    <b className="two-lines">{commit.subject}</b>
                    <small>
                      {commit.author} · {dateText(commit.date)} · {commit.hash.slice(0, 7)}
                    </small>
                    {commit.file !== file && <small>as {commit.file}</small>}
                  </button>
                </li>
              ))}
            </ul>
          </div>
          {isSame ? (
            <Hint>This is the same as what is in the editor.</Hint>
          ) : (
            <div className="edits history-changes">
              {old !== undefined && !isTextSame && (
                <Diff titles={["That version", "In the editor"]} before={old} after={now} />
              )}
              {sheets.map(({ sheet, ...texts }) => (
                <SheetDiff key={sheet} titles={[`${draftLabel(sheet)}, that version`, "In the editor"]} {...texts} />
              ))}
            </div>
          )}
        </div>
      )}
    </Dialog>
  );
}
