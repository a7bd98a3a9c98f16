import { useState } from "react";
import { afterConfirming } from "../dialogs/Dialog";
import { enumsOf, termsOf } from "../document/names";
import { type Fields, fieldsOf, lastOf, namesOf, type Path, remove, set } from "../document/paths";
import { Form, type FormProps, Hint, Problems, Row, Section } from "../fields/Form";
import { AddChoice, Segments } from "../fields/inputs";
import { ChoiceKey, DescriptionKey, NumberKey } from "../fields/keys";
import { AddKey } from "../lookups/AddKey";
import { cellAt, writtenKeys } from "../lookups/cells";
import { LookupGrid } from "../lookups/LookupGrid";
import { edit } from "../state/previews";
import { useDocument, useEditor, useValue } from "../state/store";
import { Callers } from "./Callers";
import { EnumValues } from "./VariableForms";

function retype(path: Path, lookup: Fields, to: string): void {
  const lost = ["default", "cells", "values"].filter((key) => lookup[key] !== undefined);
  afterConfirming(namesOf(lookup.cells).length > 0 && `${lastOf(path)} loses its cells.`, () =>
    edit(() => [
      ...lost.map((key) => remove([...path, key])),
      ...(to === "choice" ? [set([...path, "values"], ["first", "second"])] : []),
    ]),
  );
}

export function LookupForm({ id, path }: FormProps) {
  const lookup = fieldsOf(useValue(path));
  const enums = enumsOf(useDocument());
  const detail = useEditor((now) => (now.graphView?.detail?.id === id ? now.graphView.detail : undefined));
  // Until it is called, only the designer knows which enums it goes by.
  const [picked, setPicked] = useState<string[][]>([[], []]);
  const [called, written] = [detail?.keys ?? [], writtenKeys(lookup.cells)];
  const count = written.length || called.length;
  const [rows = [], columns = []] = [0, 1].map((axis) => [
    ...new Set([...(called[axis] ?? picked[axis] ?? []), ...(written[axis] ?? [])]),
  ]);
  const choices = Array.isArray(lookup.values) ? namesOf(lookup.values) : undefined;
  const adding = (label: string, axis: number, shown: string[]) => (
    <AddChoice
      label={label}
      choices={enums.filter((each) => termsOf(each).some((value) => !shown.includes(value))).map(({ name }) => name)}
      onAdd={(name) =>
        setPicked(picked.with(axis, [...(picked[axis] ?? []), ...termsOf(enums.find((each) => each.name === name))]))
      }
    />
  );
  return (
    <Form of="Lookup" path={path}>
      <Section title="Cells" keys={["cells"]}>
        {rows.length > 0 && (
          <LookupGrid
            path={[...path, "cells"]}
            rows={rows}
            columns={count !== 1 && columns.length ? columns : undefined}
            choices={choices}
            fallback={cellAt(lookup, ["default"]) ?? choices?.[0] ?? 0}
            read={detail?.cells_read ?? []}
          />
        )}
        <div className="wrap">
          {(count === 1 ? [rows] : [rows, columns]).map((keys, axis) => (
            <AddKey
              key={axis}
              noun={axis ? "column" : "row"}
              keys={keys}
              onAdded={(key) => setPicked((now) => now.with(axis, [...keys, key]))}
            />
          ))}
        </div>
        {!enums.length && <Hint>It goes by the choices of a variable. Add an input of the type Choice first.</Hint>}
        {!called.length && (
          <div className="wrap">
            {adding("Rows for", 0, rows)}
            {count !== 1 && adding("Columns for", 1, columns)}
          </div>
        )}
        <Problems path={[...path, "cells"]} isDeep />
      </Section>
      <Row name="values" label="Gives">
        <Segments
          label="Gives"
          value={choices ? "choice" : "number"}
          choices={{ number: "A number", choice: "A choice" }}
          onChange={(to) => retype(path, lookup, to)}
        />
      </Row>
      {choices ? (
        <ChoiceKey name="default" label="If empty" none="The first" choices={choices} />
      ) : (
        <NumberKey name="default" label="If empty" unset={0} />
      )}
      <DescriptionKey />
      {choices && <EnumValues id={id} path={path} />}
      <Callers id={id} call={`${lastOf(path)}(${count === 1 ? "row" : "row, column"})`} />
    </Form>
  );
}
