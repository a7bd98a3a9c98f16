import { useRef } from "react";
import { type Id, rowsOf } from "../document/groups";
import { numberOf, rangeOf } from "../document/numbers";
import { type Fields, isFields, listOf, namesOf } from "../document/paths";
import type { Gesture } from "../state/previews";
import { settled } from "../state/queue";
import { state } from "../state/store";
import { ChoiceInput, NumberInput, Slider, Toggle } from "./inputs";
import { ReferenceInput } from "./ReferenceInput";
import { TagsInput } from "./TagsInput";

interface Props {
  label: string;
  /** The variable's declaration. */
  definition: Fields;
  value: unknown;
  hasSlider?: boolean;
  /** For a reference to a sent group: its members, where they are known. */
  members?: Id[];
  onChange: (value: unknown, gesture?: Gesture) => void;
}

const AXES = ["x", "y", "z"];

/** A value that suits a variable: what a scenario or a default starts from. */
export function startingValue(definition: Fields): unknown {
  if (definition.values) return namesOf(definition.values)[0];
  if (definition.tags) return [];
  if (definition.of) return rowsOf(state().document, `${definition.of}`)[0] ?? null;
  if (definition.type === "bool" || definition.type === "vector") return definition.type === "bool" ? false : [0, 0, 0];
  return rangeOf(definition.range)?.[0] ?? 0;
}

export function ValueInput({ label, definition, value, hasSlider, members, onChange }: Props) {
  if (definition.tags)
    return <TagsInput label={label} tags={namesOf(definition.tags)} held={namesOf(value)} onChange={onChange} />;
  if (definition.of)
    return (
      <ReferenceInput label={label} group={`${definition.of}`} members={members} value={value} onChange={onChange} />
    );
  if (definition.values) {
    return <ChoiceInput label={label} value={String(value)} choices={namesOf(definition.values)} onChange={onChange} />;
  }
  if (definition.type === "bool") return <Toggle label={label} value={!!value} onChange={onChange} />;
  if (definition.type === "vector") return <VectorInput label={label} value={value} onChange={onChange} />;
  const range = hasSlider && rangeOf(definition.range);
  return (
    <>
      {range && <Slider label={label} value={numberOf(value) ?? 0} range={range} onChange={onChange} />}
      <NumberInput label={label} value={numberOf(value)} onChange={onChange} />
    </>
  );
}

function VectorInput({ label, value, onChange }: Pick<Props, "label" | "value" | "onChange">) {
  const saved = AXES.map((axis, index) => numberOf(isFields(value) ? value[axis] : listOf(value)[index]) ?? 0);
  // One part may be typed before another's edit is in.
  const typed = useRef<number[]>(null);

  async function change(index: number, part: number, gesture: Gesture) {
    const parts = (typed.current ?? saved).with(index, part);
    typed.current = parts;
    onChange(parts, gesture);
    await settled();
    if (typed.current === parts) typed.current = null;
  }

  return AXES.map((axis, index) => (
    <NumberInput
      key={axis}
      label={`${label} ${axis}`}
      value={saved[index]}
      onChange={(part, gesture) => change(index, part, gesture)}
    />
  ));
}
