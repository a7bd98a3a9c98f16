/** Where a table's rows are kept, and its CSV as a file. */

import { Select } from "@mantine/core";
import { useState } from "react";
import { answer, api } from "../api/client";
import { useAnswer } from "../api/useAnswer";
import { Awaiting } from "../dialogs/Awaiting";
import { Dialog, NameDialog } from "../dialogs/Dialog";
import { askEncoding } from "../dialogs/FileQuestion";
import { combinedCells } from "../document/cellMerging";
import { set } from "../document/paths";
import { withPlainText } from "../document/rawText";
import { draftLabel } from "../document/worlds";
import { Hint } from "../fields/Form";
import { brainRef } from "../state/brains";
import { draftOf, setWithSheets } from "../state/drafts";
import { ensureDraft, readFile } from "../state/files/opening";
import { tell } from "../state/notices";
import { edit } from "../state/previews";
import { showDialog, state } from "../state/store";
import { Diff } from "../yaml/Diff";

export function moveToCsv(table: string): void {
  const move = (name: string) =>
    void edit([{ op: "to_csv", path: ["tables", table], value: /\.[ct]sv$/i.test(name) ? name : `${name}.csv` }]);
  showDialog(
    <NameDialog title="Move the rows to a CSV" action="Move" label="File" suggestion={`${table}.csv`} onSubmit={move}>
      <Hint>It is made beside the brain when you save. Any spreadsheet can then edit it.</Hint>
    </NameDialog>,
  );
}

export const moveIntoBrain = (table: string): Promise<void> => edit([{ op: "from_csv", path: ["tables", table] }]);

/** As `from` writes it. Both are paths in the content folder. */
export function relativePath(brain: string, file: string): string {
  const [above, steps] = [brain.split("/").slice(0, -1), file.split("/")];
  const shared = above.findIndex((folder, at) => folder !== steps[at]);
  const depth = shared < 0 ? above.length : shared;
  return [...above.slice(depth).map(() => ".."), ...steps.slice(depth)].join("/");
}

export function ChooseCsv({ table }: { table: string }) {
  const { body, failure } = useAnswer(null, () => answer(api.GET("/v1/editor/sheets")));
  const [file, setFile] = useState<string | null>(null);
  const brain = state().workspace?.brains.find(({ name }) => name === state().brain)?.file ?? "";
  return (
    <Dialog
      title="Read the rows from a CSV"
      action="Use it"
      isDisabled={!file}
      onSubmit={() => void edit([set(["tables", table, "from"], relativePath(brain, file ?? ""))])}
    >
      {body ? (
        <Select data-autofocus searchable label="File" data={body.files} value={file} onChange={setFile} />
      ) : (
        <Awaiting label="Looking for CSVs" failure={failure} />
      )}
      <Hint>
        It must be in the content folder. Its first column holds the rows' names, and its first line the columns'
        titles.
      </Hint>
    </Dialog>
  );
}

/** As a step of the brain that is open now. */
function sheetSetter(sheet: string): (text: string) => void {
  const brain = brainRef(state().brain ?? "");
  return (text) => {
    const draft = draftOf(brain.name);
    if (draft) setWithSheets(brain.name, draft, { [sheet]: text });
  };
}

/** For what no cell can mend, such as a name that is there twice. */
export async function editAsText(sheet: string): Promise<void> {
  const setSheet = sheetSetter(sheet);
  await ensureDraft(sheet);
  const { text = "", base } = draftOf(sheet) ?? {};
  let typed = text;
  function keep(): void {
    const both = combinedCells(typed, text, draftOf(sheet)?.text ?? text);
    if (both === undefined)
      throw new Error("The same cells have been changed meanwhile. Copy yours, and open it again.");
    setSheet(both);
  }
  const onChange = (plain: string) => {
    typed = withPlainText(text, plain);
  };
  showDialog(
    <Dialog title={draftLabel(sheet)} size={1180} action="Keep" onSubmit={keep}>
      <Diff
        titles={["As saved", "Your version"]}
        before={base?.source ?? ""}
        after={text}
        onChange={onChange}
        isWhole
      />
    </Dialog>,
  );
}

export async function convertToUnicode(sheet: string): Promise<void> {
  const setSheet = sheetSetter(sheet);
  await ensureDraft(sheet);
  const encoding = await askEncoding(draftLabel(sheet), "Convert", draftOf(sheet)?.base.encodings ?? []);
  if (!encoding) return;
  const [file, draft] = [await readFile(sheet, encoding), draftOf(sheet)];
  const text = draft?.base.etag === file.etag ? combinedCells(draft.text, draft.base.source, file.source) : undefined;
  if (text === undefined) throw new Error(`Save or discard the changes to ${draftLabel(sheet)} first.`);
  setSheet(text);
  tell(`${draftLabel(sheet)} was read as ${encoding}. Saving makes it UTF-8.`);
}
