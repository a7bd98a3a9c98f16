/** A table as a spreadsheet, under the graph. */

import { EllipsisVertical, X } from "lucide-react";
import { type MouseEvent, useEffect, useId, useRef, useState } from "react";
import type { Problem, TableView } from "../api/types";
import { counted } from "../document/numbers";
import { own, pathOf, remove, startsWith, valueAt } from "../document/paths";
import { draftLabel } from "../document/worlds";
import { Hint } from "../fields/Form";
import { AddButton, AddChoice, IconButton, LinkButton, NameInput } from "../fields/inputs";
import { type OpenMenu, RowMenu } from "../files/tree/RowMenu";
import { clipboardText } from "../sheets/clipboard";
import { type Block, FilterInput, Grid, type GridHandle, type Position } from "../sheets/Grid";
import { useRowOrder } from "../sheets/order";
import { renameDefinition } from "../state/editing/renaming";
import { edit } from "../state/previews";
import { select, update, useDocument, useEditor } from "../state/store";
import { CellInput } from "./CellInput";
import { type Column, cellText, columnsOf, isRequired } from "./columns";
import { AddColumn, addRow, columnCommands, pasteInto, rowCommands } from "./commands";
import { arranging, inherit, rowPath, setCell, setCells } from "./edits";
import "./tables.css";

/** Selecting a table opens it. It stays open while one of its columns is selected. */
export function useOpenTable(): string | undefined {
  const [open, setOpen] = useState<string>();
  const table = useEditor(({ selected, tables }) => {
    const [section, name, part] = pathOf(selected ?? "", null);
    return section === "tables" && own(tables, `${name}`) && (!part || name === open) ? `${name}` : undefined;
  });
  if (table !== open) setOpen(table);
  return table;
}

export function TablePane({ name }: { name: string }) {
  const view = useEditor((now) => own(now.tables, name));
  const parses = useEditor((now) => now.parses);
  return (
    <fieldset className="table-pane" aria-label={`The table ${name}`} disabled={!parses}>
      {view && <Spreadsheet table={name} view={view} />}
    </fieldset>
  );
}

const keyOf = (...steps: unknown[]) => JSON.stringify(steps);

/** By row, or by row and column. */
function mistakesIn(table: string, problems: Problem[]): Map<string, Problem> {
  const own = problems.filter(({ path }) => startsWith(path, rowPath(table)) && path.length > 3);
  return new Map(own.map((problem) => [keyOf(...problem.path.slice(3, 5)), problem]));
}

function Spreadsheet({ table, view }: { table: string; view: TableView }) {
  const root = useDocument();
  const mistakes = mistakesIn(
    table,
    useEditor((now) => now.problems),
  );
  const [menu, setMenu] = useState<OpenMenu>();
  const [grid, lists] = [useRef<GridHandle>(null), useId()];
  const columns = columnsOf(root, table);
  const named = new Map(columns.map((column) => [column.name, column]));
  const unread = new Map(view.unread.map((each) => [keyOf(each.row, each.column), each]));
  const inherited = new Set(view.inherited_rows);
  const held = (row: string, column: string) => valueAt(root, rowPath(table, row, column));
  const meant = (row: string, column: Column) =>
    held(row, column.name) === undefined ? column.declaration.default : held(row, column.name);

  function rank(row: string, by: string): number | string {
    const column = named.get(by);
    if (!column) return row;
    const cell = meant(row, column);
    return typeof cell === "number"
      ? cell
      : column.kind === "enum"
        ? (column.choices ?? []).indexOf(`${cell}`)
        : cellText(column, cell);
  }

  const words = (row: string) => [row, ...columns.map((column) => cellText(column, meant(row, column)))].join(" ");
  const order = useRowOrder(view.rows, { rank, words });
  const target = { root, name: table, columns, rows: view.rows, shown: order.rows };
  const removed = view.inherited_rows.filter((row) => valueAt(root, rowPath(table, row)) === undefined);

  const cellToShow = useEditor((now) => now.cellToShow);
  useEffect(() => {
    if (!cellToShow) return;
    const [, name, , row, column] = cellToShow.map(String);
    const down = name === table ? order.rows.indexOf(`${row}`) : -1;
    if (down < 0 && order.filter) return order.setFilter("");
    if (down >= 0) grid.current?.show([down, [...named.keys()].indexOf(`${column}`)]);
    update({ cellToShow: null });
  });

  function copied(block?: Block): string {
    const {
      rows,
      columns: names,
      hasNames,
    } = block ?? { rows: order.rows, columns: [...named.keys()], hasNames: true };
    const lines = rows.map((row) => [
      ...(hasNames ? [row] : []),
      ...names.map((name) => cellText(named.get(name) as Column, held(row, name))),
    ]);
    return clipboardText(hasNames && rows.length === order.rows.length ? [["name", ...names], ...lines] : lines);
  }

  function onPaste(text: string, at: Position, block?: Block) {
    const isTyping = document.activeElement?.matches("input:not([type=checkbox])") && !block;
    // Excel ends even one cell with a line break, which a field drops.
    return isTyping && !/[\t\n]/.test(text.replace(/\r?\n$/, ""))
      ? undefined
      : () => pasteInto(target, text, at, block);
  }

  /** With its name, a row goes whole. */
  function onClear({ rows, columns: names, hasNames }: Block): void {
    if (hasNames) void edit(rows.map((row) => remove(rowPath(table, row))));
    else void setCells(table, new Map(rows.map((row) => [row, new Map(names.map((name) => [name, undefined]))])));
  }

  function cell(row: string, name: string) {
    const [column, value, key] = [named.get(name) as Column, held(row, name), keyOf(row, name)];
    const isMissing = value === undefined && isRequired(column);
    const mistake =
      unread.get(key)?.message ?? mistakes.get(key)?.message ?? (isMissing ? `${row} needs a ${name}.` : undefined);
    const isOverride = own(view.overrides, row)?.includes(name);
    return {
      title: mistake ?? (isOverride ? "This overrides what is inherited. Empty it to inherit again." : undefined),
      "data-kind": column.kind,
      "data-empty": value === undefined || undefined,
      "data-severity": mistake && (mistakes.get(key)?.severity ?? "error"),
      "data-origin": isOverride ? "override" : inherited.has(row) ? "inherited" : undefined,
      children: (
        <CellInput
          label={`${row}, ${name}`}
          column={column}
          cell={value}
          unread={unread.get(key)?.text}
          list={column.kind === "reference" && column.choices ? lists + name : undefined}
          onChange={(to) => setCell(table, row, name, to)}
        />
      ),
    };
  }

  const menuButton = (label: string, commands: () => OpenMenu["commands"]) => (
    <button
      type="button"
      className="icon-button on-hover"
      aria-label={label}
      onClick={({ currentTarget }: MouseEvent) => {
        const { left, bottom } = currentTarget.getBoundingClientRect();
        setMenu({ commands: commands(), left, top: bottom });
      }}
    >
      <EllipsisVertical size={13} />
    </button>
  );

  const rowHeading = (row: string) => (
    <div data-severity={mistakes.get(keyOf(row))?.severity} title={mistakes.get(keyOf(row))?.message}>
      <NameInput label={`Name of ${row}`} name={row} onRename={(to) => renameDefinition(rowPath(table, row), to)} />
      {menuButton(`More for the row ${row}`, () => rowCommands(table, view, row, !order.sorted && !order.filter))}
    </div>
  );

  const keepOrder = () => edit(arranging(table, view.rows, order.rows)).then(order.unsort);

  return (
    <>
      <header className="line">
        <b>{table}</b>
        <small className="grow">
          {order.filter && `${order.rows.length} of `}
          {counted(view.rows.length, "row")}
          {view.sheet && `, in ${draftLabel(view.sheet)}`}
        </small>
        {order.sorted && !order.filter && !inherited.size && (
          <LinkButton onClick={keepOrder}>Keep this order</LinkButton>
        )}
        <AddChoice label="Bring back" choices={removed} onAdd={(row) => edit([inherit(rowPath(table, row))])} />
        <AddButton onClick={() => addRow(table, view.rows)}>Add row</AddButton>
        <AddColumn table={table} />
        <FilterInput order={order} />
        <IconButton label="Close the table" icon={X} onClick={() => select(null)} />
      </header>
      <div
        className="table-body"
        tabIndex={-1}
        onPaste={(event) => {
          if (event.currentTarget.querySelector("table")?.contains(document.activeElement)) return;
          pasteInto(target, event.clipboardData.getData("text/plain"), [0, -1]);
        }}
      >
        <Grid
          ref={grid}
          label="Rows"
          corner="name"
          columns={[...named.keys()]}
          besideHeading={(name) => menuButton(`More for the column ${name}`, () => columnCommands(table, name))}
          {...{ order, cell, rowHeading, copied, onPaste, onClear }}
        />
        {!view.rows.length && <Hint>Add columns and rows, or click here and paste a spreadsheet with its titles.</Hint>}
      </div>
      {columns.map(({ name, kind, choices }) =>
        kind === "reference" && choices ? (
          <datalist key={name} id={lists + name}>
            {choices.map((row) => (
              <option key={row} value={row} />
            ))}
          </datalist>
        ) : null,
      )}
      {menu && <RowMenu {...menu} onClose={() => setMenu(undefined)} />}
    </>
  );
}
