import { useMemo, useState } from "react";
import { counted } from "../document/numbers";
import { listed } from "../document/wording";
import { Hint } from "../fields/Form";
import { LinkButton } from "../fields/inputs";
import type { Comparison } from "../yaml/comparison";
import { Diff } from "../yaml/Diff";
import { sheetChanges } from "./changes";
import "./sheets.css";

const MOST_ROWS = 200;

/** The rows of a CSV that have changed, with each changed cell marked. */
export function SheetDiff({ titles, before, after, onChange }: Comparison) {
  const changes = useMemo(() => sheetChanges(before, after), [before, after]);
  const [isText, setIsText] = useState(false);
  if (!changes || isText) return <Diff {...{ titles, before, after, onChange }} />;
  const { columns, added, removed, rows, isReordered } = changes;
  const remarks = [
    added.length > 0 && `It gains ${listed(added)}.`,
    removed.length > 0 && `It loses ${listed(removed)}.`,
    isReordered && "Its rows are in another order.",
    rows.length > MOST_ROWS && `${counted(rows.length - MOST_ROWS, "more row")} changed.`,
  ].filter(Boolean);
  return (
    <div className="sheet-diff edits">
      <div className="line">
        <b className="grow">{titles.join(" → ")}</b>
        <LinkButton onClick={() => setIsText(true)}>Show the text</LinkButton>
      </div>
      <div className="sheet-diff-rows">
        <table aria-label="Changed rows">
          <thead>
            <tr>
              <td />
              {columns.map((column) => (
                <th key={column}>{column}</th>
              ))}
            </tr>
          </thead>
          <tbody>
            {rows.slice(0, MOST_ROWS).map((row) => (
              <tr key={row.name}>
                <th scope="row">
                  <Change old={row.before && row.name} now={row.after && row.name} />
                </th>
                {columns.map((column, at) => (
                  <td key={column}>
                    <Change old={row.before?.[at]} now={row.after?.[at]} />
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      {remarks.length > 0 && <Hint>{remarks.join(" ")}</Hint>}
    </div>
  );
}

function Change({ old = "", now = "" }: { old?: string; now?: string }) {
  if (old === now) return now;
  return (
    <>
      {old && <del>{old}</del>} {now && <ins>{now}</ins>}
    </>
  );
}
