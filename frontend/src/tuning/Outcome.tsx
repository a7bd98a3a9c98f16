import { Group } from "@mantine/core";
import { answer, api } from "../api/client";
import type { TuningResult } from "../api/types";
import { useAnswer } from "../api/useAnswer";
import { Awaiting } from "../dialogs/Awaiting";
import { brief, counted } from "../document/numbers";
import { own } from "../document/paths";
import { draftLabel } from "../document/worlds";
import { SheetDiff } from "../sheets/SheetDiff";
import { draftBody, draftOf, setWithSheets, sheetDrafts, textsOf } from "../state/drafts";
import { askWithSheets } from "../state/files/sheetDrafts";
import { settled } from "../state/queue";
import { closeDialog, state, useEditor } from "../state/store";
import { Diff } from "../yaml/Diff";
import { drop, movesSinceTuning } from "./jobs";
import { Step } from "./Step";

export function Outcome({ name, result }: { name: string; result: TuningResult }) {
  const text = useEditor((now) => own(now.drafts, name)?.text ?? "");
  const sheetTexts = useEditor((now) => JSON.stringify(textsOf(sheetDrafts(name, now))));
  const { body, failure } = useAnswer(text + sheetTexts, () =>
    askWithSheets(undefined, (sheets) => {
      const draft = draftBody(name);
      const body = { ...draft, others: { ...draft.others, ...sheets }, moves: movesSinceTuning(name) };
      return answer(api.POST("/v1/tuning/apply", { body }));
    }),
  );
  const sheets = Object.entries(body?.sheets ?? {});
  const hasChanges = !!body && (body.source !== text || sheets.length > 0);

  async function accept() {
    const { dialog } = state();
    await settled();
    if (state().dialog !== dialog || !body || draftOf(name)?.text !== text) return;
    closeDialog();
    setWithSheets(name, { text: body.source, moves: draftOf(name)?.moves ?? [] }, body.sheets);
    await drop(name);
  }

  return (
    <>
      <p role="status" data-verdict={result.verdict} className="held-out">
        On {result.trial}: <Scores {...result.original} /> → <Scores {...result.tuned} /> {result.label}
      </p>
      {[...result.remarks, ...(body?.remarks ?? [])].map((remark) => (
        <p key={remark} className="tuning-remark">
          {remark}
        </p>
      ))}
      {!body && <Awaiting label="Writing the diff" failure={failure} />}
      {body && body.source !== text && (
        <Diff
          titles={["Draft", `Tuned: ${counted(result.changes.length, "number")}`]}
          before={text}
          after={body.source}
        />
      )}
      {sheets.map(([sheet, after]) => (
        <SheetDiff
          key={sheet}
          titles={[draftLabel(sheet), "Tuned"]}
          before={draftOf(sheet)?.text ?? ""}
          after={after}
        />
      ))}
      <Group justify="flex-end" gap="xs">
        <Step onClick={() => drop(name)}>Discard</Step>
        <Step isMain disabled={!hasChanges} onClick={accept}>
          Accept
        </Step>
      </Group>
    </>
  );
}

function Scores({ mean, each }: TuningResult["original"]) {
  const [low, high] = [Math.min(...each), Math.max(...each)];
  return (
    <>
      <strong className="figure">{brief(mean)}</strong>
      {low < high && ` (${brief(low)} to ${brief(high)})`}
    </>
  );
}
