import { type ClipboardEvent, type CSSProperties, type KeyboardEvent, useRef, useState } from "react";
import type { Path } from "../document/paths";
import { finishTyping } from "../fields/finishTyping";
import { ChoiceInput, NumberInput } from "../fields/inputs";
import { setColour } from "../plot/colours";
import { paste } from "../rules/PasteDialog";
import { asText, type Cell } from "../rules/spreadsheet";
import { edit, type Gesture } from "../state/previews";
import { useValue } from "../state/store";
import { type Change, cellAt, editsFor, type Given } from "./cells";
import "./lookups.css";

interface Props {
  /** That of the cells. */
  path: Path;
  rows: string[];
  /** Left out for a lookup of one key. */
  columns?: string[];
  /** Left out for a lookup of numbers. */
  choices?: string[];
  fallback: Given;
  /** The keys of the cells that the what-if reads. */
  read: string[][];
}

const ROWS_WITHOUT_FILTER = 8;

export function LookupGrid({ path, rows: all, columns, choices, fallback, read }: Props) {
  const cells = useValue(path);
  const table = useRef<HTMLTableElement>(null);
  const [filter, setFilter] = useState("");
  // The order is fixed when a heading is clicked, so that a row stays put while its cell is typed.
  const [sorted, setSorted] = useState<{ by: string; isFalling: boolean; rows: string[] }>();
  const headings = columns ?? ["gives"];
  const keysOf = (row: string, column: string) => (columns ? [row, column] : [row]);
  const given = (row: string, column: string) => cellAt(cells, keysOf(row, column));
  const rank = (row: string, column: string) => {
    const cell = given(row, column) ?? fallback;
    return choices ? choices.indexOf(`${cell}`) : Number(cell);
  };
  const rows = [...new Set([...(sorted?.rows ?? []), ...all])].filter(
    (row) => all.includes(row) && row.toLowerCase().includes(filter.trim().toLowerCase()),
  );
  const sheet = {
    rows,
    columns: headings,
    cells: rows.map((row) => headings.map((column) => given(row, column)?.toString() ?? null)),
  };
  const change = (changes: Change[], gesture?: Gesture) => void edit((root) => editsFor(root, path, changes), gesture);

  const usual = Number(fallback);
  const reach = Math.max(...all.flatMap((row) => headings.map((column) => Math.abs(rank(row, column) - usual))));
  function tint(row: string, column: string): CSSProperties {
    const value = rank(row, column);
    if (choices) return { "--tint": setColour(value, choices.length), "--share": "30%" } as CSSProperties;
    const share = `${reach ? (40 * Math.abs(value - usual)) / reach : 0}%`;
    return { "--tint": setColour(value > usual ? 1 : 0, 2), "--share": share } as CSSProperties;
  }

  function sort(by: string) {
    const isFalling = sorted?.by !== by;
    const order = all.toSorted((one, other) => (rank(one, by) - rank(other, by)) * (isFalling ? -1 : 1));
    setSorted(sorted?.by === by && !sorted.isFalling ? undefined : { by, isFalling, rows: order });
  }

  function positionOf(target: EventTarget): [number, number] {
    const cell = target instanceof Element ? target.closest("td") : null;
    return cell ? [(cell.closest("tr")?.rowIndex ?? 1) - 1, cell.cellIndex - 1] : [0, 0];
  }

  function onKeyDown(event: KeyboardEvent) {
    const step = event.key === "ArrowUp" ? -1 : event.key === "ArrowDown" || event.key === "Enter" ? 1 : 0;
    if (!step || !(event.target instanceof HTMLInputElement)) return;
    event.preventDefault();
    const [row, column] = positionOf(event.target);
    const next = table.current?.rows[row + 1 + step]?.cells[column + 1]?.querySelector("input");
    next?.focus();
    next?.select();
  }

  function onPaste(event: ClipboardEvent) {
    const text = event.clipboardData.getData("text/plain");
    // One number is the field's own business.
    if (!choices && !/[\t\n;]|,.*,/.test(text)) return;
    event.preventDefault();
    const at = positionOf(document.activeElement ?? event.target);
    finishTyping();
    const parsed = (cell: Cell | undefined) => (cell ? (choices ? cell : Number(cell)) : undefined);
    paste(sheet, text, at, choices ?? "numbers", (pasted) =>
      change(
        rows.flatMap((row, down) =>
          headings.flatMap((column, across): Change[] => {
            const cell = pasted[down]?.[across];
            return cell === sheet.cells[down]?.[across] ? [] : [[keysOf(row, column), parsed(cell)]];
          }),
        ),
      ),
    );
  }

  function onCopy(event: ClipboardEvent) {
    const field = event.target;
    if (field instanceof HTMLInputElement && field.selectionStart !== field.selectionEnd) return;
    event.preventDefault();
    event.clipboardData.setData("text/plain", asText(sheet));
  }

  return (
    <>
      {(all.length > ROWS_WITHOUT_FILTER || filter) && (
        <input
          className="control"
          type="search"
          aria-label="Filter rows"
          placeholder="Filter rows"
          value={filter}
          onChange={(event) => setFilter(event.target.value)}
        />
      )}
      <div className="lookup-grid">
        <table ref={table} aria-label="Cells" onKeyDown={onKeyDown} onPaste={onPaste} onCopy={onCopy}>
          <thead>
            <tr>
              <td />
              {headings.map((column) => (
                <th
                  key={column}
                  scope="col"
                  aria-sort={sorted?.by === column ? (sorted.isFalling ? "descending" : "ascending") : undefined}
                >
                  <button type="button" title={`Sort by ${column}`} onClick={() => sort(column)}>
                    {column}
                  </button>
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {rows.map((row) => (
              <tr key={row}>
                <th scope="row" title={row}>
                  {row}
                </th>
                {headings.map((column) => {
                  const [keys, cell] = [keysOf(row, column), given(row, column)];
                  const isRead = read.some((each) => `${each}` === `${keys}`);
                  return (
                    <td key={column} style={tint(row, column)} data-read={isRead || undefined}>
                      {choices ? (
                        <ChoiceInput
                          label={keys.join(", ")}
                          value={`${cell ?? ""}`}
                          choices={[["", `(${fallback})`], ...choices]}
                          onChange={(choice) => change([[keys, choice || undefined]])}
                        />
                      ) : (
                        <NumberInput
                          label={keys.join(", ")}
                          value={typeof cell === "number" ? cell : undefined}
                          placeholder={`${cell ?? fallback}`}
                          onChange={(number, gesture) => change([[keys, number]], gesture)}
                          onClear={(gesture) => change([[keys, undefined]], gesture)}
                        />
                      )}
                    </td>
                  );
                })}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    </>
  );
}
