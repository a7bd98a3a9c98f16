/** Inputs, target groups, values and fuzzy outputs. */

import { variableTemplates } from "../changes/adding";
import { askForName } from "../changes/naming";
import { afterConfirming } from "../dialogs/Dialog";
import { groupsAndTablesOf } from "../document/groups";
import { freshName, variablesOf } from "../document/names";
import { readingText } from "../document/numbers";
import {
  append,
  type Fields,
  fieldsOf,
  lastOf,
  namesOf,
  type Path,
  pointer,
  remove,
  set,
  valueAt,
  without,
} from "../document/paths";
import type { FormProps } from "../fields/Form";
import { Form, Hint, Labelled, Problems, Row, Section, useKey } from "../fields/Form";
import { AddButton, AddChoice, ChoiceInput, RemoveButton } from "../fields/inputs";
import { ChoiceKey, DescriptionKey, ExpressionKey, NumberKey, RangeKey, ToggleKey } from "../fields/keys";
import { startingValue, ValueInput } from "../fields/ValueInput";
import { NodeLink } from "../nodes/NodeLink";
import { SetsEditor } from "../sets/SetsEditor";
import { TermList } from "../sets/TermList";
import { edit, rewrite } from "../state/previews";
import { state, useDocument, useNode, useValue } from "../state/store";
import { decidedIds } from "../state/whatIf";

const TYPES: Record<string, [string, Fields]> = {
  number: ["Number", { range: [0, 100] }],
  bool: ["Yes or no", { type: "bool" }],
  enum: ["Choice", { values: ["first", "second"] }],
  vector: ["Vector", { type: "vector" }],
  tags: ["Tags", { tags: ["first", "second"] }],
};

/** A reference needs something to refer to. */
function typesIn(root: Fields | null): typeof TYPES {
  const [of] = groupsAndTablesOf(root);
  return of ? { ...TYPES, reference: ["Reference", { of }] } : TYPES;
}

function typeOf({ values, tags, of, type }: Fields): string {
  return values ? "enum" : tags ? "tags" : of ? "reference" : String(type ?? "number");
}

function retype(path: Path, definition: Fields, to: Fields): void {
  const { nodes, graphView } = state();
  const readers =
    graphView?.edges.filter((edge) => edge.source === pointer(path)).map((edge) => nodes[edge.target]?.name) ?? [];
  const lost = ["range", "sets", "values", "tags", "default"].filter((key) => definition[key] !== undefined);
  const loss = lost.length ? `${lastOf(path)} loses its ${lost.join(", ").replace("values", "choices")}. ` : "";
  const uses = readers.length ? `It is read by ${[...new Set(readers)].join(", ")}, which may need fixing.` : "";
  const isUntouched =
    !readers.length &&
    Object.values(typesIn(state().document)).some(([, fresh]) => JSON.stringify(fresh) === JSON.stringify(definition));
  afterConfirming(!isUntouched && loss + uses, () =>
    rewrite(path, (old) => ({
      ...to,
      ...(fieldsOf(old).description ? { description: fieldsOf(old).description } : {}),
    })),
  );
}

function DefaultKey({ definition, label, unset }: { definition: Fields; label: string; unset: string }) {
  const { value, write } = useKey("default");
  const first = () => startingValue(definition) ?? decidedIds(`${definition.of}`)[0] ?? null;
  return (
    <Row name="default" label={label}>
      {value === undefined ? (
        <>
          <span className="hint grow">{unset}</span>
          <AddButton onClick={() => write(first())}>Set default</AddButton>
        </>
      ) : (
        <>
          <ValueInput label={label} definition={definition} value={value} onChange={write} />
          <RemoveButton what="the default" onClick={() => write(undefined)} />
        </>
      )}
    </Row>
  );
}

const NAME_LISTS = { values: { title: "Choices", noun: "choice" }, tags: { title: "Tags", noun: "tag" } } as const;

function NameList({ id, path: owner, list }: FormProps & { list: keyof typeof NAME_LISTS }) {
  const path = [...owner, list];
  const { title, noun } = NAME_LISTS[list];
  const add = () => edit((root) => [append(root, path, freshName("other", namesOf(valueAt(root, path))))]);
  return (
    <Section title={title} keys={[list]}>
      <TermList id={id} path={path} noun={noun} />
      <Problems path={path} isDeep />
      <AddButton onClick={add}>{`Add ${noun}`}</AddButton>
    </Section>
  );
}

export const EnumValues = (props: FormProps) => <NameList {...props} list="values" />;

const Tags = (props: FormProps) => <NameList {...props} list="tags" />;

function ReferredGroup({ path }: { path: Path }) {
  const { value } = useKey("of");
  // Its default names a member of the group that it had.
  const change = (of: string) => edit([set([...path, "of"], of), remove([...path, "default"])]);
  return (
    <Row name="of" label="Refers to">
      <ChoiceInput
        label="Refers to"
        value={String(value)}
        choices={groupsAndTablesOf(useDocument())}
        onChange={change}
      />
    </Row>
  );
}

export function InputForm({ id, path }: FormProps) {
  const definition = fieldsOf(useValue(path));
  const [type, types] = [typeOf(definition), typesIn(useDocument())];
  const rows = (
    <>
      <Row name="type" label="Type">
        <ChoiceInput
          label="Type"
          value={type}
          choices={Object.entries(types).map(([each, [label]]) => [each, label])}
          onChange={(to) => retype(path, definition, types[to]?.[1] ?? {})}
        />
      </Row>
      {type === "reference" && <ReferredGroup path={path} />}
      {type === "number" && <RangeKey label="Range" ends={["From", "To"]} />}
      <DefaultKey
        definition={definition}
        label={path[0] === "tables" ? "If empty" : "If not sent"}
        unset={{ tags: "no tags", reference: "none" }[type] ?? "refused"}
      />
      {!!definition.sets && <ToggleKey name="clamp" label="Keep in range" />}
      <DescriptionKey />
    </>
  );
  return (
    <Form of="Variable" path={path}>
      {type === "number" ? (
        <SetsEditor id={id} path={path}>
          {rows}
        </SetsEditor>
      ) : (
        rows
      )}
      {type === "enum" && <EnumValues id={id} path={path} />}
      {type === "tags" && <Tags id={id} path={path} />}
    </Form>
  );
}

export function GroupForm({ path }: FormProps) {
  const group = lastOf(path);
  const templates = variableTemplates(group);
  const hasNote = typeof useValue([...path, "description"]) !== "object";
  return (
    <Form of="Group" path={path}>
      <Hint>The game sends a list of these. An action that is for each {group} is scored once for every one.</Hint>
      {hasNote && <DescriptionKey />}
      <Section title={`What the game sends about each ${group}`}>
        {variablesOf(useDocument(), group).map((variable) => (
          <NodeLink key={variable.name} id={pointer(variable.path)} name={variable.name} />
        ))}
        <AddChoice
          label="Add variable"
          choices={templates.map(({ label }) => label)}
          onAdd={(chosen) => askForName(templates.find(({ label }) => label === chosen))}
        />
      </Section>
    </Form>
  );
}

const longValue = (short: unknown): Fields => ({ value: short });

export function ValueForm({ id, path }: FormProps) {
  const definition = fieldsOf(useValue(path));
  const type = useNode(id)?.type;
  const expression = <ExpressionKey name="value" label="Expression" isTruth={type === "bool"} isTall />;
  return (
    <Form of="Value" path={path} expand={longValue}>
      {expression}
      {type === "number" || definition.range || definition.sets ? (
        <SetsEditor id={id} path={path} expand={longValue}>
          <RangeKey label="Range" ends={["From", "To"]} />
          {!!definition.sets && <ToggleKey name="clamp" label="Keep in range" />}
          <DescriptionKey />
        </SetsEditor>
      ) : (
        <DescriptionKey />
      )}
    </Form>
  );
}

export function FuzzyOutputForm({ id, path }: FormProps) {
  const definition = fieldsOf(useValue(path));
  const value = useNode(id)?.value;
  const isWeighted = /weighted|tsukamoto/.test(String(definition.defuzzify));
  const names = namesOf(definition.values ?? definition.sets);
  const rows = (
    <>
      <Labelled label="Type">
        <ChoiceInput
          label="Type"
          value={definition.values ? "enum" : "number"}
          choices={[
            ["number", "Number"],
            ["enum", "Choice"],
          ]}
          onChange={(to) =>
            retype(path, definition, to === "enum" ? { values: names } : { range: [0, 1], sets: names })
          }
        />
      </Labelled>
      <DefaultKey
        definition={without(definition, "sets")}
        label="If no rule fires"
        unset={definition.values ? "the first" : "nearest to 0"}
      />
      <DescriptionKey />
    </>
  );
  return (
    <Form of="FuzzyOutput" path={path}>
      {definition.values ? (
        <>
          {rows}
          <EnumValues id={id} path={path} />
        </>
      ) : (
        <SetsEditor id={id} path={path}>
          <Hint>
            The shading is what the rules conclude.{" "}
            {isWeighted ? "Weighting the sets by their activation" : "Defuzzifying it"} gives{" "}
            <strong>{readingText(value)}</strong>.
          </Hint>

          <ChoiceKey name="defuzzify" label="Method" />
          {(!isWeighted || definition.resolution !== undefined) && (
            <NumberKey name="resolution" label="Samples" unset="exact" />
          )}
          {(definition.resolution !== undefined || definition.sampling !== undefined) && (
            <ChoiceKey name="sampling" label="Sampled at" />
          )}
          <RangeKey label="Range" ends={["From", "To"]} isRequired={!isWeighted} />
          {(isWeighted || definition.clamp !== undefined) && <ToggleKey name="clamp" label="Keep in range" />}
          {(/weighted/.test(String(definition.defuzzify)) || definition.merge_equal !== undefined) && (
            <ToggleKey name="merge_equal" label="Merge equal sets" />
          )}
          <ToggleKey name="keep_last" label="Keep the last" />
          {rows}
        </SetsEditor>
      )}
    </Form>
  );
}
