import type { CSSProperties } from "react";
import { parseNumber } from "../document/numbers";
import type { Path } from "../document/paths";
import { ChoiceInput, NumberInput } from "../fields/inputs";
import { setColour } from "../plot/colours";
import { paste } from "../rules/PasteDialog";
import { asText, type Cell } from "../rules/spreadsheet";
import { clipboardText, find } from "../sheets/clipboard";
import { type Block, FilterInput, Grid, type Position } from "../sheets/Grid";
import { useRowOrder } from "../sheets/order";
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
  const headings = columns ?? ["gives"];
  const keysOf = (row: string, column: string) => (columns ? [row, column] : [row]);
  const given = (row: string, column: string) => cellAt(cells, keysOf(row, column));
  const rank = (row: string, column: string) => {
    const cell = given(row, column) ?? fallback;
    return choices ? choices.indexOf(`${cell}`) : Number(cell);
  };
  const order = useRowOrder(all, { rank, startsFalling: true });
  const { rows } = order;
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

  const fill = (block: Block, cell: Given | undefined) =>
    change(block.rows.flatMap((row) => block.columns.map((column): Change => [keysOf(row, column), cell])));

  function onPaste(text: string, [top, left]: Position, block?: Block) {
    const one = choices ? choices[find(choices, text.trim())] : parseNumber(text);
    if (block && one !== undefined) return () => fill(block, one);
    // One number is the field's own business.
    if (!choices && !/[\t\n;]|,.*,/.test(text)) return undefined;
    const parsed = (cell: Cell | undefined) => (cell ? (choices ? cell : Number(cell)) : undefined);
    return () =>
      paste(sheet, text, [top, Math.max(left, 0)], choices ?? "numbers", (pasted) =>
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

  const copied = (block?: Block) =>
    block && !block.hasNames
      ? clipboardText(block.rows.map((row) => block.columns.map((column) => `${given(row, column) ?? ""}`)))
      : asText(sheet);

  function cell(row: string, column: string) {
    const [keys, held] = [keysOf(row, column), given(row, column)];
    return {
      style: tint(row, column),
      "data-read": read.some((each) => `${each}` === `${keys}`) || undefined,
      children: choices ? (
        <ChoiceInput
          label={keys.join(", ")}
          value={`${held ?? ""}`}
          choices={[["", `(${fallback})`], ...choices]}
          onChange={(choice) => change([[keys, choice || undefined]])}
        />
      ) : (
        <NumberInput
          label={keys.join(", ")}
          value={typeof held === "number" ? held : undefined}
          placeholder={`${held ?? fallback}`}
          onChange={(number, gesture) => change([[keys, number]], gesture)}
          onClear={(gesture) => change([[keys, undefined]], gesture)}
        />
      ),
    };
  }

  return (
    <div className="lookup-grid edits">
      {(all.length > ROWS_WITHOUT_FILTER || order.filter) && <FilterInput order={order} />}
      <Grid
        label="Cells"
        columns={headings}
        {...{ order, cell, copied, onPaste }}
        onClear={(block) => fill(block, undefined)}
      />
    </div>
  );
}
