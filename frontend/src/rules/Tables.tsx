import { afterConfirming } from "../dialogs/Dialog";
import { definedAt, findReadable, type Readable, readables, termsOf } from "../document/names";
import {
  append,
  type Fields,
  fieldsOf,
  listOf,
  namesOf,
  own,
  type Path,
  pointer,
  removeEntry,
  valueAt,
} from "../document/paths";
import { Edits, Form, Hint, Problems, Row, Section } from "../fields/Form";
import { AddButton, ChoiceInput, LinkButton } from "../fields/inputs";
import { DescriptionKey } from "../fields/keys";
import { edit, rewrite } from "../state/previews";
import { useDocument } from "../state/store";
import { RuleGrid } from "./RuleGrid";
import type { Cell } from "./spreadsheet";

/** What a rule set can test with `is`. Its own outputs come last, since few rules chain. */
export function testable(root: unknown, ruleSet: Path): Readable[] {
  const isOwn = (each: Readable) => Number(each.path[0] === "fuzzy" && each.path[1] === ruleSet[1]);
  return readables(root)
    .filter((each) => termsOf(each).length)
    .sort((a, b) => isOwn(a) - isOwn(b));
}

/** Those that are written, in their order, and then the variable's others. */
export const headings = (written: unknown, variable: Readable | undefined): string[] => [
  ...new Set([...namesOf(written), ...termsOf(variable)]),
];

function cellAt(table: Fields, row: string, column: string): Cell {
  const cell = listOf(own(fieldsOf(table.cells), row))[namesOf(table.header).indexOf(column)];
  return typeof cell === "string" ? cell : null;
}

/** A table over its variables' sets, which keeps the cells that still mean something. */
function redrawn(root: unknown, old: Fields, change: Fields): Fields {
  const isSwap = (change.rows ?? NaN) === old.columns || (change.columns ?? NaN) === old.rows;
  const table = { ...old, ...(isSwap ? { rows: old.columns, columns: old.rows } : change) };
  const [rows = [], header = [], terms = []] = [table.rows, table.columns, table.then].map((name) =>
    termsOf(findReadable(root, name)),
  );
  const kept = (cell: Cell) => (cell !== null && terms.includes(cell) ? cell : null);
  const lines = rows.map((row) => [
    row,
    header.map((column) => kept(isSwap ? cellAt(old, column, row) : cellAt(old, row, column))),
  ]);
  return {
    ...old,
    rows: table.rows,
    columns: table.columns,
    header,
    then: table.then,
    cells: Object.fromEntries(lines),
  };
}

const ruleCount = (table: Fields): number => Object.values(fieldsOf(table.cells)).flat().filter(Boolean).length;

export function Tables({ ruleSet }: { ruleSet: Path }) {
  const root = useDocument();
  const path = [...ruleSet, "tables"];
  const tables = listOf(valueAt(root, path));
  const add = () =>
    edit((root) => {
      const [output] = definedAt(root, [...ruleSet, "outputs"]);
      const [rows, columns] = testable(root, ruleSet).filter((each) => each.name !== output?.name);
      if (!output || !rows || !columns)
        throw new Error("A table needs an output, and two variables with fuzzy sets or choices.");
      return [append(root, path, redrawn(root, {}, { rows: rows.name, columns: columns.name, then: output.name }))];
    });
  return (
    <Section title="Tables" keys={["tables"]}>
      {tables.length > 0 && (
        <Hint>Pick a cell, then click a set or type its first letter. You can paste from a spreadsheet.</Hint>
      )}
      {tables.map((table, index) => (
        <Table key={index} root={root} path={[...path, index]} number={index + 1} table={fieldsOf(table)} />
      ))}
      <AddButton onClick={add}>Add table</AddButton>
    </Section>
  );
}

function Table({ root, path, number, table }: { root: unknown; path: Path; number: number; table: Fields }) {
  const rows = headings(table.cells, findReadable(root, table.rows));
  const columns = headings(table.header, findReadable(root, table.columns));
  const variables = testable(root, path)
    .map((each) => each.name)
    .filter((name) => name !== table.then);
  const choice = (name: string, label: string, choices: string[]) => (
    <Row name={name} label={label}>
      <ChoiceInput
        label={label}
        value={String(table[name])}
        choices={choices}
        onChange={(to) => redraw({ [name]: to })}
      />
    </Row>
  );

  function redraw(change: Fields) {
    const lost = ruleCount(table) - ruleCount(redrawn(root, table, change));
    afterConfirming(lost > 0 && `The sets have other names, so ${lost} of its cells are cleared.`, () =>
      rewrite(path, (old) => redrawn(root, fieldsOf(old), change)),
    );
  }

  function write(cells: Cell[][]) {
    // A row or column that is not written stays so, until it holds a rule.
    const header = columns.filter(
      (name, across) => namesOf(table.header).includes(name) || cells.some((line) => line[across]),
    );
    const lines = rows.map(
      (name, down) => [name, header.map((column) => cells[down]?.[columns.indexOf(column)] ?? null)] as const,
    );
    const kept = lines.filter(([name, line]) => namesOf(table.cells).includes(name) || line.some(Boolean));
    void rewrite(path, (old) => ({ ...fieldsOf(old), header, cells: Object.fromEntries(kept) }));
  }

  return (
    <Form of="RuleTable" path={path}>
      <div className="card">
        <strong className="grow">
          {String(table.then)}{" "}
          <span className="hint">
            by {String(table.rows)} ↓ and {String(table.columns)} →
          </span>
        </strong>
        <Edits keys={["header", "cells"]}>
          <RuleGrid
            label={`Table ${number}`}
            rows={rows}
            columns={columns}
            axes={[String(table.rows), String(table.columns)]}
            cells={rows.map((row) => columns.map((column) => cellAt(table, row, column)))}
            terms={termsOf(findReadable(root, table.then))}
            ruleAt={(down, across) => pointer([...path, "cells", rows[down] ?? "", across])}
            onChange={write}
          />
          <Problems path={[...path, "header"]} isDeep />
          <Problems path={[...path, "cells"]} isDeep />
        </Edits>
        {choice("rows", "Rows", variables)}
        {choice("columns", "Columns", variables)}
        {choice("then", "Concludes", namesOf(valueAt(root, [...path.slice(0, 2), "outputs"])))}
        <DescriptionKey label="Table's note" />
        <LinkButton onClick={() => edit((root) => [removeEntry(root, path)])}>Remove table {number}</LinkButton>
      </div>
    </Form>
  );
}
