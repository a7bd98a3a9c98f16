/** What a scenario expects of a decision that is kept. */

import type { DecisionSummary } from "../api/types";
import { actionsOf } from "../document/names";
import { rounded } from "../document/numbers";
import { type Fields, isFields, namesOf } from "../document/paths";

/** Four decimals are well within a scenario's tolerance. */
export function expected(value: unknown): unknown {
  if (isFields(value)) return Object.fromEntries(Object.entries(value).map(([key, part]) => [key, expected(part)]));
  return typeof value === "number" ? rounded(value, 4) : Array.isArray(value) ? value.map(expected) : value;
}

/** What each member has would be expected of nobody, where the group is empty. */
function section(key: string, named: Fields): Fields | undefined {
  const telling = Object.entries(named).filter(([, value]) => !isFields(value) || namesOf(value).length);
  return telling.length ? { [key]: expected(Object.fromEntries(telling)) } : undefined;
}

/** Always something that a change to the brain can make false, and undefined where there is no such thing. */
export function expectationOf(
  root: Fields,
  { choices, outputs, values }: Pick<DecisionSummary, "choices" | "outputs" | "values">,
): Fields | undefined {
  const actions = actionsOf(root).length;
  if (!actions) return section("outputs", outputs) ?? section("values", values);
  const pairs = choices.map(({ layer, action, target, targets, score }) => {
    // An action with no rival wins whatever its numbers are.
    const isUnopposed = actions === 1 && action !== null;
    const numbers = isUnopposed && { score: expected(score), ...(layer ? {} : section("outputs", outputs)) };
    return [layer, { action, ...(targets ? { targets } : target !== null && { target }), ...numbers }] as const;
  });
  return choices[0]?.layer ? { layers: Object.fromEntries(pairs) } : pairs[0]?.[1];
}
