/** A row for each common kind of key, inside a Form. */

import type { ReactNode } from "react";
import { numberOf, type Range, rounded, written } from "../document/numbers";
import { listOf } from "../document/paths";
import { choicesOf } from "../document/schema";
import { ExpressionInput } from "../expressions/ExpressionInput";
import { takeBack } from "../state/previews";
import { schemaOf, state } from "../state/store";
import { Row, useKey } from "./Form";
import { type Choice, ChoiceInput, NumberInput, RemoveButton, Slider, TextInput, Toggle } from "./inputs";

interface Named {
  name: string;
  label: string;
}

export const spoken = (word: string): string => word.charAt(0).toUpperCase() + word.slice(1).replaceAll("_", " ");

export interface NumberKeyProps extends Named {
  slider?: Range;
  /** What leaving it out means, where the schema does not say. */
  unset?: number | string;
  isRequired?: boolean;
  allowsInfinity?: boolean;
  /** Ends the row. */
  children?: ReactNode;
}

export function NumberKey({ name, label, slider, unset, isRequired, allowsInfinity, children }: NumberKeyProps) {
  const { value, schema, write } = useKey(name);
  const fallback = unset ?? numberOf(schema.default);
  return (
    <Row name={name} label={label}>
      {slider && <Slider label={label} value={numberOf(value) ?? Number(fallback)} range={slider} onChange={write} />}
      <NumberInput
        label={label}
        value={numberOf(value)}
        placeholder={typeof fallback === "number" ? String(rounded(fallback, 3)) : fallback}
        allowsInfinity={allowsInfinity}
        onChange={(number, gesture) => write(written(number), gesture)}
        onClear={isRequired ? undefined : (gesture) => write(undefined, gesture)}
      />
      {children}
    </Row>
  );
}

/** `none` names the choice of leaving the key out. Without `choices`, they are the schema's. */
export function ChoiceKey({ name, label, choices, none }: Named & { choices?: Choice[]; none?: string }) {
  const { value, schema, write } = useKey(name);
  const offered = choices ?? choicesOf(schemaOf(state()), schema).map((each): Choice => [each, spoken(each)]);
  return (
    <Row name={name} label={label}>
      <ChoiceInput
        label={label}
        value={String(value ?? schema.default ?? "")}
        choices={none ? [["", none], ...offered] : offered}
        onChange={(choice) => write(choice === "" || choice === schema.default ? undefined : choice)}
      />
    </Row>
  );
}

export function ToggleKey({ name, label }: Named) {
  const { value, schema, write } = useKey(name);
  return (
    <Row name={name} label={label}>
      <Toggle
        label={label}
        value={!!(value ?? schema.default)}
        onChange={(isOn) => write(isOn === schema.default ? undefined : isOn)}
      />
    </Row>
  );
}

interface ExpressionKeyProps extends Named {
  /** What leaving it out means. Without it, the key is required. */
  unset?: string;
  isTruth?: boolean;
  isTall?: boolean;
  children?: ReactNode;
}

export function ExpressionKey({ name, label, unset, isTruth, isTall, children }: ExpressionKeyProps) {
  const { path, value, write } = useKey(name);
  return (
    <Row name={name} label={label} isTall={isTall}>
      <ExpressionInput
        label={label}
        path={path}
        value={value}
        placeholder={unset}
        isTruth={isTruth}
        onChange={(text, gesture) => (text !== undefined || unset ? write(text, gesture) : takeBack(gesture))}
      />
      {children}
    </Row>
  );
}

/** `unset` is the range that applies where none is written. */
export function RangeKey({
  label,
  ends,
  unset,
  isRequired,
  children,
}: {
  label: string;
  ends: [string, string];
  unset?: number[];
  isRequired?: boolean;
  children?: ReactNode;
}) {
  const { value, write, update } = useKey("range");
  const isNeeded = Array.isArray(useKey("sets").value) || isRequired;
  const numbers = listOf(value).map(numberOf);
  return (
    <Row name="range" label={label}>
      {ends.map((end, index) => (
        <NumberInput
          key={end}
          label={end}
          value={numbers[index]}
          placeholder={String(unset?.[index] ?? end.toLowerCase())}
          onChange={(number, gesture) =>
            update((old) => {
              const other =
                listOf(old)[1 - index] ?? unset?.[1 - index] ?? (index ? Math.min(0, number - 1) : number + 100);
              return index ? [other, number] : [number, other];
            }, gesture)
          }
        />
      ))}
      {value !== undefined && !isNeeded && <RemoveButton what="the range" onClick={() => write(undefined)} />}
      {children}
    </Row>
  );
}

export function DescriptionKey({ label = "Note", isTall }: { label?: string; isTall?: boolean }) {
  const { value, write } = useKey("description");
  const text = typeof value === "string" ? value : "";
  // A block of text ends in a line break, which is kept out of sight so that the block stays one.
  const ending = text.endsWith("\n") ? "\n" : "";
  return (
    <Row name="description" label={label} isTall={isTall}>
      <TextInput
        label={label}
        value={text.slice(0, text.length - ending.length)}
        placeholder="What it is for"
        onChange={(typed, gesture) => write(typed ? typed + ending : undefined, gesture)}
      />
    </Row>
  );
}
