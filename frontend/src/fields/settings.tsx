/** Keys that hold a number, or an expression in its place. */

import { SquareFunction } from "lucide-react";
import { useState } from "react";
import { numberOf } from "../document/numbers";
import { listOf } from "../document/paths";
import { ExpressionInput } from "../expressions/ExpressionInput";
import { takeBack } from "../state/previews";
import { Edits, Labelled, Problems, useKey } from "./Form";
import { IconButton } from "./inputs";
import { ExpressionKey, NumberKey, type NumberKeyProps, RangeKey } from "./keys";

export const isExpression = (value: unknown): boolean => typeof value === "string" && numberOf(value) === undefined;

/** Whether expressions are on show, and the button that changes it. They stay while a number is typed into one. */
function useExpressions(label: string, hasAny: boolean, toNumbers: () => void) {
  const [isAsked, setAsked] = useState(hasAny);
  const isShown = isAsked || hasAny;
  const toggle = () => {
    if (hasAny) toNumbers();
    setAsked(!isShown);
  };
  const name = `Write ${label.toLowerCase()} as an expression`;
  return [
    isShown,
    <IconButton key="" label={name} icon={SquareFunction} isPressed={isShown} onClick={toggle} />,
  ] as const;
}

export function SettingKey(props: NumberKeyProps) {
  const { value, schema, write } = useKey(props.name);
  const [isShown, button] = useExpressions(props.label, isExpression(value), () => write(undefined));
  if (!isShown) return <NumberKey {...props}>{button}</NumberKey>;
  return (
    <ExpressionKey name={props.name} label={props.label} unset={String(props.unset ?? schema.default)}>
      {button}
    </ExpressionKey>
  );
}

/** `unset` is the range that applies where none is written. */
export function SettingRange({ label, ends, unset }: { label: string; ends: [string, string]; unset?: number[] }) {
  const { path, value, update } = useKey("range");
  const filled = (old: unknown) => [0, 1].map((index) => listOf(old)[index] ?? unset?.[index] ?? index);
  const toNumbers = () =>
    update((old) => {
      const [zeroAt, oneAt] = filled(old).map(numberOf);
      return [zeroAt ?? (oneAt === 0 ? 100 : 0), oneAt ?? (zeroAt ? 0 : 100)];
    });
  const [isShown, button] = useExpressions(label, listOf(value).some(isExpression), toNumbers);
  if (!isShown) {
    return (
      <RangeKey label={label} ends={ends} unset={unset}>
        {button}
      </RangeKey>
    );
  }
  return (
    <Edits keys={["range"]}>
      {ends.map((end, index) => (
        <Labelled key={end} label={end}>
          <ExpressionInput
            label={end}
            path={[...path, index]}
            value={listOf(value)[index]}
            placeholder={String(filled(value)[index])}
            onChange={(typed, gesture) =>
              typed === undefined ? takeBack(gesture) : update((old) => filled(old).with(index, typed), gesture)
            }
          />
          {index === 0 && button}
        </Labelled>
      ))}
      <Problems path={path} isDeep />
    </Edits>
  );
}
