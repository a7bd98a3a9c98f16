/** A spreadsheet's frame: headings that sort, the keys that move about, a block of cells, and the clipboard. */

import {
  type ClipboardEvent,
  type ComponentProps,
  type KeyboardEvent,
  type PointerEvent,
  type ReactNode,
  type Ref,
  useEffect,
  useImperativeHandle,
  useRef,
  useState,
} from "react";
import { finishTyping } from "../fields/finishTyping";
import type { RowOrder } from "./order";
import "./sheets.css";

/** Of the rows on show. The rows' names are the column -1. */
export type Position = [row: number, column: number];

export interface Block {
  rows: string[];
  columns: string[];
  hasNames: boolean;
}

export interface GridHandle {
  /** Scrolls to a cell, and gives it the focus. */
  show: (at: Position) => void;
}

interface Props {
  ref?: Ref<GridHandle>;
  label: string;
  order: RowOrder;
  columns: string[];
  /** With it, the rows can be sorted by their names, as the column "". */
  corner?: string;
  besideHeading?: (column: string) => ReactNode;
  rowHeading?: (row: string) => ReactNode;
  cell: (row: string, column: string) => ComponentProps<"td">;
  /** With no block, of all that is on show. */
  copied: (block?: Block) => string;
  /** Gives what to do, or nothing to leave the text to the field that has the focus. */
  onPaste: (text: string, at: Position, block?: Block) => (() => void) | undefined;
  onClear: (block: Block) => void;
}

/** As in sheets.css. Only the rows near the view are drawn. */
const ROW_HEIGHT = 29;
const [ROWS_DRAWN, ROWS_ABOVE, ROWS_A_STEP] = [70, 15, 10];
const STEPS: Record<string, Position> = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

function positionOf(target: EventTarget | null): Position | undefined {
  const at = target instanceof Element ? target.closest<HTMLElement>("[data-at]")?.dataset.at : undefined;
  return at?.split(" ").map(Number) as Position | undefined;
}

/** Whether the caret is not at work in its text, so that keys are the grid's. */
const isWhole = (field: EventTarget) =>
  !(field instanceof HTMLInputElement) ||
  field.type === "checkbox" ||
  (field.selectionStart === 0 && field.selectionEnd === field.value.length);

export function FilterInput({ order }: { order: RowOrder }) {
  return (
    <input
      className="control"
      type="search"
      aria-label="Filter rows"
      placeholder="Filter rows"
      value={order.filter}
      onChange={(event) => order.setFilter(event.target.value)}
    />
  );
}

export function Grid({ ref, label, order, columns, corner, besideHeading, rowHeading, cell, ...on }: Props) {
  const { rows, sorted } = order;
  const table = useRef<HTMLTableElement>(null);
  const [scrolled, setScrolled] = useState(0);
  const [ends, setEnds] = useState<[Position, Position]>();
  const isDragging = useRef(false);
  const first = Math.max(0, Math.min(scrolled - ROWS_ABOVE, rows.length - ROWS_DRAWN));
  const drawn = rows.slice(first, first + ROWS_DRAWN);
  const span = (axis: 0 | 1) => (ends ?? []).map((end) => end[axis]).sort((a, b) => a - b);
  const [[top = 0, bottom = -1], [left = 0, right = -2]] = [span(0), span(1)];
  const block: Block | undefined = ends && {
    rows: rows.slice(top, bottom + 1),
    columns: columns.slice(Math.max(left, 0), right + 1),
    hasNames: left < 0,
  };
  const marks = (row: number, column: number) => ({
    "data-at": `${row} ${column}`,
    "data-picked": (row >= top && row <= bottom && column >= left && column <= right) || undefined,
  });
  const cellAt = (at: Position) => table.current?.querySelector(`[data-at="${at.join(" ")}"]`);

  const [wanted, setWanted] = useState<Position>();
  useImperativeHandle(ref, () => ({
    show(at) {
      // Its row may not be drawn yet.
      setScrolled(at[0]);
      setWanted(at);
    },
  }));
  useEffect(() => {
    if (!wanted) return;
    cellAt(wanted)?.scrollIntoView({ block: "center", inline: "nearest" });
    cellAt(wanted)?.querySelector<HTMLElement>("input, select")?.focus();
    setWanted(undefined);
  });

  function extendTo(end: Position): void {
    const start = ends?.[0] ?? positionOf(document.activeElement);
    setEnds(start && `${start}` !== `${end}` ? [start, end] : undefined);
  }

  function onKeyDown(event: KeyboardEvent) {
    const { key, target, shiftKey } = event;
    const at = positionOf(target);
    if (!at || event.nativeEvent.isComposing || !(target as Element).matches("input, select")) return;
    const step = key === "Enter" ? ([shiftKey ? -1 : 1, 0] as Position) : STEPS[key];
    if (block && (key === "Delete" || key === "Backspace")) on.onClear(block);
    else if (key === "a" && (event.ctrlKey || event.metaKey) && isWhole(target))
      setEnds([
        [0, -1],
        [rows.length - 1, columns.length - 1],
      ]);
    else if (key === "F2" && target instanceof HTMLInputElement && target.type !== "checkbox")
      target.setSelectionRange(target.value.length, target.value.length);
    else if (
      step &&
      !event.altKey &&
      (!step[1] || isWhole(target)) &&
      (key !== "Enter" || target instanceof HTMLInputElement)
    )
      go(at, step, shiftKey && key !== "Enter");
    else {
      if (!event.ctrlKey && !event.metaKey && key !== "Shift") setEnds(undefined);
      return;
    }
    event.preventDefault();
    event.stopPropagation();
  }

  function go(at: Position, [down, across]: Position, isExtending: boolean): void {
    const [row, column] = (isExtending && ends?.[1]) || at;
    const next = cellAt([row + down, column + across]);
    if (isExtending) {
      if (next) extendTo([row + down, column + across]);
      next?.scrollIntoView({ block: "nearest", inline: "nearest" });
      return;
    }
    setEnds(undefined);
    const field = next?.querySelector<HTMLElement>("input, select");
    // At the edge, Enter still takes what was typed.
    if (!field) finishTyping();
    field?.focus();
    if (document.activeElement instanceof HTMLInputElement) document.activeElement.select();
  }

  function onPointerDown(event: PointerEvent) {
    const at = positionOf(event.target);
    isDragging.current = !!at && event.button === 0 && !(event.target as Element).closest("select, button");
    if (!at || (event.target as Element).closest("button")) return;
    if (!event.shiftKey) return setEnds(undefined);
    // The focus stays at the block's first corner.
    event.preventDefault();
    extendTo(at);
  }

  function onPointerOver(event: PointerEvent) {
    const at = positionOf(event.target);
    isDragging.current &&= event.buttons === 1;
    if (at && isDragging.current) extendTo(at);
  }

  function onPaste(event: ClipboardEvent) {
    const at: Position = ends ? [top, left] : (positionOf(document.activeElement) ?? [0, corner ? -1 : 0]);
    const act = on.onPaste(event.clipboardData.getData("text/plain"), at, block);
    if (!act) return;
    event.preventDefault();
    event.stopPropagation();
    finishTyping();
    act();
  }

  function onCopy(event: ClipboardEvent) {
    const field = document.activeElement;
    if (!block && field instanceof HTMLInputElement && field.selectionStart !== field.selectionEnd) return;
    event.preventDefault();
    event.clipboardData.setData("text/plain", on.copied(block));
    if (block && event.type === "cut") on.onClear(block);
  }

  const heading = (column: string, title: string) => (
    <th
      key={column}
      scope="col"
      aria-sort={sorted?.by === column ? (sorted.isFalling ? "descending" : "ascending") : undefined}
    >
      <div>
        <button type="button" className="sorter" title={`Sort by ${title}`} onClick={() => order.sort(column)}>
          {title}
        </button>
        {column && besideHeading?.(column)}
      </div>
    </th>
  );
  const gap = (count: number) => count > 0 && <tr style={{ height: count * ROW_HEIGHT }} />;

  return (
    <div
      className="sheet-grid"
      onScroll={({ currentTarget: { scrollTop } }) =>
        setScrolled(ROWS_A_STEP * Math.floor(scrollTop / ROW_HEIGHT / ROWS_A_STEP))
      }
    >
      <table
        ref={table}
        aria-label={label}
        aria-rowcount={rows.length + 1}
        onKeyDownCapture={onKeyDown}
        onMouseDown={(event) => event.shiftKey && event.preventDefault()}
        onBlur={(event) => event.relatedTarget && !table.current?.contains(event.relatedTarget) && setEnds(undefined)}
        {...{ onPointerDown, onPointerOver, onPaste, onCopy, onCut: onCopy }}
      >
        <thead>
          <tr>
            {corner ? heading("", corner) : <td />}
            {columns.map((column) => heading(column, column))}
          </tr>
        </thead>
        <tbody>
          {gap(first)}
          {drawn.map((row, index) => (
            <tr key={row} aria-rowindex={first + index + 2}>
              <th scope="row" title={row} {...marks(first + index, -1)}>
                {rowHeading?.(row) ?? row}
              </th>
              {columns.map((column, across) => (
                <td key={column} {...cell(row, column)} {...marks(first + index, across)} />
              ))}
            </tr>
          ))}
          {gap(rows.length - first - drawn.length)}
        </tbody>
      </table>
    </div>
  );
}
