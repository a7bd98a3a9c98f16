/** What can be done to a table's rows and columns. */

import { Checkbox } from "@mantine/core";
import { ArrowDown, ArrowLeft, ArrowRight, ArrowUp, Copy, RotateCcw, Settings2, Trash2 } from "lucide-react";
import { useState } from "react";
import type { TableView } from "../api/types";
import { deleteDefinition } from "../changes/deleting";
import { askForName } from "../changes/naming";
import { Dialog, NameDialog } from "../dialogs/Dialog";
import { groupsAndTablesOf } from "../document/groups";
import { asName, freshName } from "../document/names";
import { type Fields, move, namesOf, own, pointer, set, valueAt } from "../document/paths";
import { Hint } from "../fields/Form";
import { AddChoice } from "../fields/inputs";
import type { OpenMenu } from "../files/tree/RowMenu";
import type { Block, Position } from "../sheets/Grid";
import { complain } from "../state/notices";
import { edit } from "../state/previews";
import { select, showDialog, state, update, useDocument } from "../state/store";
import { NONE } from "./columns";
import { columnPath, inherit, rowPath, setCells } from "./edits";
import { type Pasted, pasted, type Target } from "./pasting";

/** Each has a default, so that the rows which are there already need no cell. */
const TYPES: Record<string, [name: string, declaration: Fields]> = {
  Number: ["cost", { range: [0, 100], default: 0 }],
  "Yes or no": ["is_rare", { type: "bool", default: false }],
  Choice: ["kind", { values: ["first", "second"], default: "first" }],
  Tags: ["traits", { tags: ["first", "second"] }],
  Vector: ["offset", { type: "vector", default: [0, 0, 0] }],
};

export function AddColumn({ table }: { table: string }) {
  const references = groupsAndTablesOf(useDocument()).map((of) => [`Reference to ${of}`, [of, { of }]]);
  const types: typeof TYPES = { ...TYPES, ...Object.fromEntries(references) };
  function add(label: string) {
    const [name = "", declaration] = types[label] ?? [];
    const hint = `${label}, for each ${table}`;
    askForName({ label: "Add a column", hint, name, holder: ["tables", table, "columns"], value: () => declaration });
  }
  return <AddChoice label="Add column" choices={Object.keys(types)} onAdd={add} />;
}

function showRow(table: string, row: string | undefined): void {
  if (row !== undefined && own(state().tables, table)?.rows.includes(row)) update({ cellToShow: rowPath(table, row) });
}

export function addRow(table: string, rows: string[]): void {
  function add(typed: string) {
    const name = asName(typed);
    if (rows.includes(name) || name === NONE) throw new Error(`"${name}" is taken. Choose another name.`);
    void setCells(table, new Map([[name, new Map()]])).then(() => showRow(table, name));
  }
  showDialog(
    <NameDialog title="Add a row" action="Add" suggestion={freshName(`${table}_1`, rows)} onSubmit={add}>
      <Hint>A row's name is its id, which the game is told.</Hint>
    </NameDialog>,
  );
}

export function rowCommands(table: string, view: TableView, row: string, isInOrder: boolean): OpenMenu["commands"] {
  const [path, at, isInherited] = [rowPath(table, row), view.rows.indexOf(row), view.inherited_rows.includes(row)];
  const mayPass = (other?: string) => isInOrder && !isInherited && !!other && !view.inherited_rows.includes(other);
  const copy = freshName(row, view.rows);
  const duplicate = () =>
    edit((root) => [set(rowPath(table, copy), valueAt(root, path))]).then(() => showRow(table, copy));
  return [
    ["Duplicate", Copy, true, duplicate],
    ["Move up", ArrowUp, mayPass(view.rows[at - 1]), () => edit([move(path, at - 1)])],
    ["Move down", ArrowDown, mayPass(view.rows[at + 1]), () => edit([move(path, at + 1)])],
    ["Inherit it again", RotateCcw, !!own(view.overrides, row), () => edit([inherit(path)])],
    ["Delete", Trash2, true, () => deleteDefinition(path)],
  ];
}

export function columnCommands(table: string, column: string): OpenMenu["commands"] {
  const path = columnPath(table, column);
  const names = namesOf(valueAt(state().document, path.slice(0, -1)));
  const at = names.indexOf(column);
  return [
    ["Name, type and default", Settings2, true, () => select(pointer(path))],
    ["Move left", ArrowLeft, at > 0, () => edit([move(path, at - 1)])],
    ["Move right", ArrowRight, at < names.length - 1, () => edit([move(path, at + 1)])],
    ["Delete", Trash2, true, () => deleteDefinition(path)],
  ];
}

/** Asks first, if the text has columns that the table lacks. */
export function pasteInto(target: Target, text: string, at: Position, block?: Block): void {
  function adopt(names: string[]): void {
    const { cells, strangers } = pasted(target, text, at, block, names);
    void setCells(
      target.name,
      cells,
      strangers.filter(({ name }) => names.includes(name)),
    ).then(() =>
      showRow(
        target.name,
        [...cells.keys()].find((row) => !target.rows.includes(row)),
      ),
    );
  }
  try {
    const { strangers } = pasted(target, text, at, block);
    if (strangers.length) showDialog(<NewColumns strangers={strangers} onPaste={adopt} />);
    else adopt([]);
  } catch (error) {
    complain(error);
  }
}

export function typeOf({ values, tags, type }: Fields): string {
  if (values || tags) return `${values ? "a choice of" : "tags:"} ${namesOf(values ?? tags).join(", ")}`;
  return type === "bool" ? "yes or no" : `a ${type ?? "number"}`;
}

function NewColumns({ strangers, onPaste }: Pick<Pasted, "strangers"> & { onPaste: (names: string[]) => void }) {
  const [ticked, setTicked] = useState(strangers.flatMap(({ name, declaration }) => (declaration ? name : [])));
  return (
    <Dialog title="Add these columns?" action="Paste" onSubmit={() => onPaste(ticked)}>
      <Hint>The table lacks them. Those that are not ticked are left out.</Hint>
      {strangers.map(({ title, name, declaration }) => (
        <Checkbox
          key={title}
          label={declaration ? name : title}
          description={declaration ? typeOf(declaration) : "text, which a brain cannot use"}
          disabled={!declaration}
          checked={ticked.includes(name)}
          onChange={({ target }) =>
            setTicked(target.checked ? [...ticked, name] : ticked.filter((each) => each !== name))
          }
        />
      ))}
    </Dialog>
  );
}
