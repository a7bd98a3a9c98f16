import { NameDialog } from "../dialogs/Dialog";
import { targetIds } from "../document/groups";
import { freshName, variablesOf } from "../document/names";
import { type Fields, namesOf, own, pointer, set, without } from "../document/paths";
import { Hint } from "../fields/Form";
import { complain } from "../state/notices";
import { edit } from "../state/previews";
import { settled } from "../state/queue";
import { showDialog, state, update, type WhatIf } from "../state/store";
import { decided } from "../state/whatIf";
import { expectationOf } from "./expectations";

function isUsual({ default: usual, tags, of }: Fields, value: unknown): boolean {
  if (tags) return namesOf(usual).toSorted().join() === namesOf(value).toSorted().join();
  return (of ? (usual ?? null) : usual) === value;
}

/** The what-if as a scenario writes it: without what is at its default, and without empty groups. */
export function writtenRequest(root: Fields, request = decided()): Fields {
  const { inputs = {}, targets = {}, ...rest } = request;
  const told = (row: Fields, group?: string) => {
    const usual = variablesOf(root, group).filter(({ path, definition }) =>
      isUsual(definition, own(row, String(path.at(-1)))),
    );
    return without(row, ...usual.map(({ path }) => String(path.at(-1))));
  };
  const groups = Object.entries(targets).filter(([, members]) => members.length);
  const parts = {
    inputs: told(inputs),
    targets: Object.fromEntries(
      groups.map(([group, members]) => [group, members.map((member) => told(member, group))]),
    ),
  };
  return {
    ...Object.fromEntries(Object.entries(parts).filter(([, part]) => namesOf(part).length)),
    ...(rest.seed ? rest : without(rest, "seed")),
  };
}

/** A step of a scenario: only what differs from the request before it, which carries over. */
export function writtenStep(root: Fields, request: WhatIf, before?: WhatIf): Fields {
  if (!before) return writtenRequest(root, request);
  const changed = (now: object = {}, old: object = {}): Fields =>
    Object.fromEntries(
      Object.entries(now).filter(([key, value]) => JSON.stringify(value) !== JSON.stringify(own(old as Fields, key))),
    );
  const { inputs, targets, events, ended, ...rest } = request;
  const parts = { inputs: changed(inputs, before.inputs), targets: changed(targets, before.targets), events, ended };
  return {
    ...changed(rest, before),
    ...Object.fromEntries(Object.entries(parts).filter(([, part]) => namesOf(part).length)),
  };
}

/** The what-if as a scenario, with a step for each of its own, and a way to keep it under a title. */
async function prepared() {
  await settled();
  const { document: root, graphView, isGraphViewCurrent } = state();
  if (!root || !graphView || !isGraphViewCurrent)
    return complain("Fix the problems first, so that there is a decision to keep.");
  const steps = graphView.timeline?.steps.map((step, index, all) => ({
    ...writtenStep(root, step.request, all[index - 1]?.request),
    expect: expectationOf(root, step),
  }));
  const expect = expectationOf(root, graphView.decision);
  if (!expect && !steps?.some((step) => step.expect))
    return complain("There is nothing to expect yet. A scenario tests an action, an output or a value.");
  const scenario = steps ? { steps } : { ...writtenRequest(root), expect };
  const titles = namesOf(root.scenarios);

  async function keep(title: string, signal?: AbortSignal) {
    if (titles.includes(title)) throw new Error("Another scenario has this title.");
    update({ loadedStep: { title, step: (steps?.length ?? 1) - 1 } });
    await edit(
      () => ({ edits: [set(["scenarios", title], scenario)], selected: pointer(["scenarios", title]) }),
      undefined,
      signal,
    );
  }

  const { action, choices } = graphView.decision;
  const ids = targetIds(choices[0] ?? {});
  return {
    keep,
    titles,
    outcome: action ? `chooses ${action}${ids.length ? ` for ${ids.join(", ")}` : ""}` : "gives these results",
  };
}

export async function keepAtOnce(subject: string): Promise<void> {
  const made = await prepared();
  await made?.keep(freshName(`${subject} ${made.outcome}`, made.titles, " "));
}

export async function keepAsScenario(): Promise<void> {
  const made = await prepared();
  if (!made) return;
  showDialog(
    <NameDialog
      title="Keep as a scenario"
      action="Keep"
      label="Title"
      suggestion={freshName(made.outcome, made.titles, " ")}
      onSubmit={made.keep}
    >
      <Hint>It is a test, which turns red if the brain ever decides otherwise for these inputs.</Hint>
    </NameDialog>,
  );
}
