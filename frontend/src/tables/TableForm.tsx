import { useShallow } from "zustand/react/shallow";
import type { TableView } from "../api/types";
import { isName } from "../document/names";
import { counted } from "../document/numbers";
import { lastOf, namesOf, own, pointer, remove, set } from "../document/paths";
import { listed } from "../document/wording";
import { draftLabel } from "../document/worlds";
import { Form, type FormProps, Hint, Problems, Section } from "../fields/Form";
import { AddButton, LinkButton } from "../fields/inputs";
import { DescriptionKey } from "../fields/keys";
import { NodeLink } from "../nodes/NodeLink";
import { complain } from "../state/notices";
import { edit } from "../state/previews";
import { showDialog, update, useEditor, useValue } from "../state/store";
import { declarationFor, nameOfTitle } from "./columns";
import { AddColumn, addRow, typeOf } from "./commands";
import { columnPath, inherit } from "./edits";
import { ChooseCsv, convertToUnicode, editAsText, moveIntoBrain, moveToCsv } from "./sheetFiles";

export function TableForm({ path }: FormProps) {
  const table = lastOf(path);
  const view = useEditor((now) => own(now.tables, table));
  const isShown = useEditor((now) => now.view !== "yaml" && now.view !== "play");
  const columns = namesOf(useValue([...path, "columns"]));
  if (!view) return null;
  return (
    <Form of="Table" path={path}>
      <Hint>Its rows work like a group's members, but the game need not send them.</Hint>
      <DescriptionKey />
      <Section title="Rows" keys={["rows"]}>
        <div className="line">
          <span className="hint grow">{counted(view.rows.length, "row")}</span>
          {!isShown && <LinkButton onClick={() => update({ view: "graph" })}>Show them</LinkButton>}
          <AddButton onClick={() => addRow(table, view.rows)}>Add row</AddButton>
        </div>
        {view.inherited_rows.length > 0 && <Hint>A change to an inherited cell overrides that cell alone.</Hint>}
        <Problems path={[...path, "rows"]} isDeep />
      </Section>
      <Section title="File" keys={["from"]}>
        <Problems path={[...path, "from"]} />
        {view.sheet ? <OwnSheet table={table} view={view} sheet={view.sheet} /> : <NoSheet table={table} view={view} />}
      </Section>
      <Section title="Columns" keys={["columns"]}>
        {columns.map((column) => (
          <NodeLink key={column} id={pointer(columnPath(table, column))} name={`${table}.${column}`} />
        ))}
        <AddColumn table={table} />
      </Section>
    </Form>
  );
}

interface Props {
  table: string;
  view: TableView;
}

function NoSheet({ table, view }: Props) {
  return (
    <>
      <Hint>{view.inherited_rows.length ? "What this brain changes is" : "The rows are"} written in the brain.</Hint>
      <div className="wrap">
        <LinkButton onClick={() => moveToCsv(table)}>Move to a CSV</LinkButton>
        <LinkButton onClick={() => showDialog(<ChooseCsv table={table} />)}>Use a CSV that is there</LinkButton>
      </div>
    </>
  );
}

function OwnSheet({ table, view, sheet }: Props & { sheet: string }) {
  const others = useEditor(
    useShallow(({ workspace, brain }) =>
      (workspace?.brains ?? []).flatMap(({ name, sheets }) => (name !== brain && sheets.includes(sheet) ? name : [])),
    ),
  );
  const spare = view.spare_columns.map(({ title, cells }) => {
    const name = nameOfTitle(title);
    return { title, name, declaration: isName(name) ? declarationFor(cells) : undefined };
  });
  const usable = spare.flatMap(({ name, declaration }) =>
    declaration ? set(columnPath(table, name), declaration) : [],
  );
  return (
    <>
      <Hint>
        The rows are in <b>{draftLabel(sheet)}</b>, which is saved with the brain.
        {others.length > 0 && ` It is read by ${listed(others)} too.`}
      </Hint>
      <div className="wrap">
        <LinkButton onClick={() => moveIntoBrain(table)}>Move into the brain</LinkButton>
        <LinkButton onClick={() => showDialog(<ChooseCsv table={table} />)}>Use another</LinkButton>
        <LinkButton onClick={() => editAsText(sheet).catch(complain)}>Edit as text</LinkButton>
        <LinkButton onClick={() => edit((root) => [(root.extends ? inherit : remove)(["tables", table, "from"])])}>
          Stop reading it
        </LinkButton>
        {!view.is_unicode && (
          <LinkButton onClick={() => convertToUnicode(sheet).catch(complain)}>Convert to UTF-8</LinkButton>
        )}
      </div>
      {spare.length > 0 && <Hint>It has columns that the table does not read:</Hint>}
      {spare.map(({ title, name, declaration }) => (
        <div className="line" key={title}>
          <span className="grow">
            {title} <small className="hint">{declaration ? typeOf(declaration) : "text"}</small>
          </span>
          {declaration && (
            <AddButton onClick={() => edit([set(columnPath(table, name), declaration)])}>Read {name}</AddButton>
          )}
        </div>
      ))}
      {usable.length > 1 && <AddButton onClick={() => edit(usable)}>Read all</AddButton>}
    </>
  );
}
