import { useElementSize, useMergedRef } from "@mantine/hooks";
import { type CSSProperties, type KeyboardEvent, useEffect, useId, useRef, useState } from "react";
import type { Breakdown } from "../api/types";
import type { Id } from "../document/groups";
import { clamped } from "../document/numbers";
import type { Palette } from "./palette";
import { membersText, othersAt } from "./subjects";

type Cell = [row: number, column: number];

interface Props {
  breakdown: Breakdown;
  palette: Palette;
  rows: Id[];
  columns: Id[];
  shown: Cell;
  chosen?: Cell;
  onPick: (cell: Cell) => void;
}

const [ROW_HEIGHT, HEADER_WIDTH, NARROWEST, WIDEST] = [26, 112, 62, 130];
const STEPS: Record<string, Cell> = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
  PageUp: [-10, 0],
  PageDown: [10, 0],
  Home: [0, -Infinity],
  End: [0, Infinity],
};

function inSight(count: number, size: number, start: number, length: number): number[] {
  const first = clamped(Math.floor(start / size) - 1, 0, count);
  return Array.from({ length: Math.min(count - first, Math.ceil(length / size) + 2) }, (_, index) => first + index);
}

/** Only the cells in sight are drawn, since forty abilities by two hundred tiles change with each step of a drag. */
export function ScoreGrid({ breakdown, palette, rows, columns, shown, chosen, onPick }: Props) {
  const { ref, width, height } = useElementSize<HTMLDivElement>();
  const [scroll, setScroll] = useState({ top: 0, left: 0 });
  // A key may be pressed again before the preview follows.
  const [picked, setPicked] = useState<{ cell: Cell; since: string } | null>(null);
  const [row, column] = picked?.since === shown.join() ? picked.cell : shown;
  const scroller = useRef<HTMLDivElement>(null);
  const prefix = useId();
  const cellWidth = clamped(Math.floor((width - HEADER_WIDTH) / columns.length), NARROWEST, WIDEST);
  const someColumns = inSight(columns.length, cellWidth, scroll.left, width);
  const leftOf = (index: number) => HEADER_WIDTH + index * cellWidth;

  useEffect(() => {
    const box = scroller.current;
    if (!box) return;
    const [top, left] = [row * ROW_HEIGHT, column * cellWidth];
    box.scrollTop = Math.min(top, Math.max(box.scrollTop, top + 2 * ROW_HEIGHT - box.clientHeight));
    box.scrollLeft = Math.min(left, Math.max(box.scrollLeft, left + cellWidth + HEADER_WIDTH - box.clientWidth));
  }, [row, column, cellWidth]);

  function pick(cell: Cell) {
    setPicked({ cell, since: shown.join() });
    onPick(cell);
  }

  function onKeyDown(event: KeyboardEvent) {
    const step = STEPS[event.key];
    if (!step) return;
    event.preventDefault();
    pick([clamped(row + step[0], 0, rows.length - 1), clamped(column + step[1], 0, columns.length - 1)]);
  }

  function cellAt(down: number, across: number) {
    const index = down * columns.length + across;
    const value = breakdown.cells[index] ?? null;
    const about = [
      `${rows[down]} · ${columns[across]}: ${palette.textOf(value)}`,
      value !== null && membersText(othersAt(breakdown, index)),
    ];
    return (
      // biome-ignore lint/a11y: the grid has the focus and takes the keys
      <td
        key={across}
        id={`${prefix}${down}-${across}`}
        className={value === null ? "hatched" : undefined}
        aria-colindex={across + 2}
        aria-selected={down === row && across === column}
        data-chosen={(down === chosen?.[0] && across === chosen[1]) || undefined}
        title={about.filter(Boolean).join(", with ")}
        style={{
          left: leftOf(across),
          ...(value !== null && { background: palette.colourOf(value), color: palette.inkOf(value) }),
        }}
        onClick={() => pick([down, across])}
      >
        {value !== null && palette.textOf(value)}
      </td>
    );
  }

  const sizes = { "--cell": `${cellWidth}px`, "--header": `${HEADER_WIDTH}px`, "--row": `${ROW_HEIGHT}px` };
  return (
    <div
      ref={useMergedRef(ref, scroller)}
      className="score-grid"
      style={sizes as CSSProperties}
      onScroll={({ currentTarget }) => setScroll({ top: currentTarget.scrollTop, left: currentTarget.scrollLeft })}
    >
      <table
        // biome-ignore lint/a11y/noNoninteractiveElementToInteractiveRole: its cells are picked with the arrow keys
        role="grid"
        tabIndex={0}
        aria-label={`By ${breakdown.over.join(" and ")}`}
        aria-rowcount={rows.length + 1}
        aria-colcount={columns.length + 1}
        aria-activedescendant={`${prefix}${row}-${column}`}
        onKeyDown={onKeyDown}
      >
        <tbody style={{ width: leftOf(columns.length), height: (rows.length + 1) * ROW_HEIGHT }}>
          <tr aria-rowindex={1} className="score-grid-head">
            <th scope="row" aria-label={breakdown.over[0]} />
            {someColumns.map((index) => (
              <th key={index} scope="col" title={`${columns[index]}`} style={{ left: leftOf(index) }}>
                {columns[index]}
              </th>
            ))}
          </tr>
          {inSight(rows.length, ROW_HEIGHT, scroll.top, height).map((down) => (
            <tr key={down} aria-rowindex={down + 2} style={{ top: (down + 1) * ROW_HEIGHT }}>
              <th scope="row" title={`${rows[down]}`}>
                {rows[down]}
              </th>
              {someColumns.map((across) => cellAt(down, across))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
