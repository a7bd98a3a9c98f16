import { type CSSProperties, type KeyboardEvent, useRef, useState } from "react";
import { clamped, scoreText } from "../document/numbers";
import { setColour } from "../plot/colours";
import { settled } from "../state/queue";
import { useEditor } from "../state/store";
import { paste } from "./PasteDialog";
import { asText, type Cell, type Sheet } from "./spreadsheet";
import "./rules.css";

interface Props extends Sheet {
  label: string;
  /** What a cell can conclude. */
  terms: string[];
  /** The pointer of a cell's rule, which its firing strength goes by. */
  ruleAt: (row: number, column: number) => string;
  onChange: (cells: Cell[][]) => void;
}

const MOVES: Record<string, [number, number]> = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  Enter: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
  Home: [0, -Infinity],
  End: [0, Infinity],
};

export function RuleGrid({ label, rows, columns, axes, cells: saved, terms, ruleAt, onChange }: Props) {
  const [picked, setPicked] = useState<[number, number]>([0, 0]);
  // Keys can come faster than replies, and each must build on the one before.
  const [typed, setTyped] = useState<Cell[][] | null>(null);
  const table = useRef<HTMLTableElement>(null);
  const readings = useEditor((now) => now.graphView?.readings);
  const cells = typed ?? saved;
  const [row, column] = [Math.min(picked[0], rows.length - 1), Math.min(picked[1], columns.length - 1)];
  const current = cells[row]?.[column] ?? null;
  const colourOf = (cell: Cell) =>
    cell && terms.includes(cell) ? setColour(terms.indexOf(cell), terms.length) : "transparent";
  const focus = (down: number, across: number) => table.current?.rows[down + 1]?.cells[across + 1]?.focus();

  async function change(changed: Cell[][]) {
    setTyped(changed);
    onChange(changed);
    await settled();
    setTyped((now) => (now === changed ? null : now));
  }

  const put = (cell: Cell) => change(cells.with(row, cells[row]?.with(column, cell) ?? []));
  const nextOf = (choices: Cell[]) => choices[(choices.indexOf(current) + 1) % choices.length] ?? null;

  function onKeyDown(event: KeyboardEvent) {
    const { key } = event;
    const [move, numbered] = [MOVES[key], terms[Number(key) - 1]];
    const spelt = key.length === 1 ? terms.filter((term) => term.toLowerCase().startsWith(key.toLowerCase())) : [];
    if (event.ctrlKey || event.metaKey || event.altKey || key === "Tab" || key === "Escape") return;
    event.preventDefault();
    event.stopPropagation();
    if (move) focus(clamped(row + move[0], 0, rows.length - 1), clamped(column + move[1], 0, columns.length - 1));
    else if (key === "Delete" || key === "Backspace") void put(null);
    else if (key === " ") void put(nextOf([...terms, null]));
    else if (numbered) void put(numbered);
    else if (spelt.length) void put(nextOf(spelt));
  }

  return (
    <div className="rule-grid">
      <table
        ref={table}
        // biome-ignore lint/a11y/noNoninteractiveElementToInteractiveRole: a grid is a table that is edited.
        role="grid"
        aria-label={label}
        onKeyDown={onKeyDown}
        onCopy={(event) => {
          event.preventDefault();
          event.clipboardData.setData("text/plain", asText({ rows, columns, cells, axes }));
        }}
        onPaste={(event) => {
          event.preventDefault();
          paste(
            { rows, columns, cells, axes },
            event.clipboardData.getData("text/plain"),
            [row, column],
            terms,
            change,
          );
        }}
      >
        <thead>
          <tr>
            <td />
            {columns.map((name) => (
              <th key={name} scope="col" title={name}>
                {name}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((name, down) => (
            <tr key={name}>
              <th scope="row" title={name}>
                {name}
              </th>
              {columns.map((heading, across) => {
                const cell = cells[down]?.[across] ?? null;
                const strength = Number(readings?.[ruleAt(down, across)] ?? 0);
                const isPicked = down === row && across === column;
                return (
                  <td
                    key={heading}
                    tabIndex={isPicked ? 0 : -1}
                    aria-label={`${name}, ${heading}: ${cell ?? "no rule"}`}
                    data-picked={isPicked || undefined}
                    data-firing={strength > 0 || undefined}
                    style={{ "--set": colourOf(cell), "--strength": strength } as CSSProperties}
                    onFocus={() => setPicked([down, across])}
                    onDoubleClick={() => put(nextOf([...terms, null]))}
                  >
                    {cell ?? "–"}
                    <small>{strength > 0 && scoreText(strength)}</small>
                  </td>
                );
              })}
            </tr>
          ))}
        </tbody>
      </table>
      <div className="wrap brushes">
        {[...terms, null].map((term) => (
          <button
            key={term ?? ""}
            type="button"
            className="chip"
            aria-pressed={term === current}
            onClick={() => {
              void put(term);
              focus(row, column);
            }}
          >
            {term && <span className="swatch" style={{ background: colourOf(term) }} />}
            {term ?? "no rule"}
          </button>
        ))}
      </div>
    </div>
  );
}
