import type { Option } from "../api/types";
import { pointer, stepsOf, valueAt } from "../document/paths";
import { select, state } from "../state/store";
import { positionsOf, showMembers } from "../state/whatIf";

/** Selects the action or one of its considerations, with the option's targets on show. */
export function goToOption(option: Option, position?: number): void {
  const path = ["actions", option.action];
  showMembers(positionsOf(option));
  const step = stepsOf(valueAt(state().document, [...path, "consider"]))[position ?? -1];
  select(pointer(step === undefined ? path : [...path, "consider", step]));
}

/** In the words of the forms, where the server's are those of the file. */
export const reasonText = (reason: string): string =>
  reason
    .replace("its when does not hold:", "only when")
    .replace("no decider that was asked lists it", "not among those that compete");
