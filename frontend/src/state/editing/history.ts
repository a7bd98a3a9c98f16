/** Undo and Redo. A step that changed several drafts is taken in all of them or in none. */

import { draftLabel, isBrain } from "../../document/worlds";
import { brainRef } from "../brains";
import { changeTogether, draftOf } from "../drafts";
import { enqueue } from "../queue";
import { type SharedStep, state, type UndoStep, update } from "../store";
import { nextToRedo, redoEdit, undoEdit, waitingEdits } from "./waitingEdits";

export type Direction = "undo" | "redo";

/** Why a shared step cannot be taken from this brain now, if it cannot. */
function obstacle(name: string, direction: Direction, { id, origin, brains }: SharedStep): string | undefined {
  const stepsOf = (brain: string) => draftOf(brain)?.[direction] ?? [];
  const ended = brains.find((each) => !stepsOf(each).some(({ shared }) => shared?.id === id));
  if (ended)
    return `That step also changed ${draftLabel(ended)}, whose history no longer has it. Make the change anew instead.`;
  if (origin !== undefined && origin !== name) return `That step came from ${origin}, so ${direction} it there.`;
  const movedOn = brains.find((each) => stepsOf(each).at(-1)?.shared?.id !== id);
  if (!movedOn) return undefined;
  const later = stepsOf(movedOn).at(-1)?.shared;
  const where = later?.origin ?? later?.brains.find(isBrain) ?? movedOn;
  const advice = direction === "undo" ? `Undo the later changes in ${where}` : `Redo the earlier changes in ${where}`;
  return `That step also changed ${draftLabel(movedOn)}, which has other steps in the way. ${advice} first.`;
}

function takeStep(name: string, from: Direction): void {
  const step = draftOf(name)?.[from].at(-1);
  if (!step) return;
  const { shared } = step;
  const refusal = shared && obstacle(name, from, shared);
  if (refusal) throw new Error(refusal);
  const to = from === "undo" ? "redo" : "undo";
  changeTogether(
    shared?.brains ?? [name],
    (draft) => {
      const { text, moves } = draft[from].at(-1) as UndoStep;
      const opposite = [...draft[to], { text: draft.text, moves: draft.moves, shared }];
      return { text, moves, [from]: draft[from].slice(0, -1), [to]: opposite };
    },
    shared?.isRename,
  );
}

/** It comes after the edits that are waiting. If the server is lost, it takes the last of them back unmade. */
export function undo(name: string): void {
  const brain = brainRef(name);
  const earlier = waitingEdits(brain);
  const undoStep = () => takeStep(brain.name, "undo");
  function ifOffline(): void {
    const last = waitingEdits(brain).findLast((edit) => earlier.includes(edit));
    if (last && last.text === draftOf(brain.name)?.text) undoEdit(last);
    else undoStep();
  }
  void enqueue(undoStep, { ifOffline });
}

export function redo(name: string): void {
  const brain = brainRef(name);
  function redoNext(): void {
    const edit = nextToRedo(brain, draftOf(brain.name));
    if (edit) redoEdit(edit);
    else takeStep(brain.name, "redo");
  }
  void enqueue(redoNext, { ifOffline: redoNext });
}

/** A deleted brain holds up no step that it shared. If the step came from it, any of the others may take it. */
export function leaveSharedSteps(name: string): void {
  function without(step: UndoStep): UndoStep {
    const { shared } = step;
    if (!shared?.brains.includes(name)) return step;
    const brains = shared.brains.filter((each) => each !== name);
    return { ...step, shared: { ...shared, brains, origin: shared.origin === name ? undefined : shared.origin } };
  }
  const drafts = Object.entries(state().drafts).map(([each, draft]) => [
    each,
    { ...draft, undo: draft.undo.map(without), redo: draft.redo.map(without) },
  ]);
  update({ drafts: Object.fromEntries(drafts) });
}
