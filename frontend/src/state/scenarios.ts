/** Runs the draft's scenarios after each change, and loads the selected one into the what-if. */

import { answer, api } from "../api/client";
import type { ScenarioResult } from "../api/types";
import { pointer } from "../document/paths";
import { shared } from "../document/sharing";
import { draftBody } from "./drafts";
import { type EditorState, type Shown, state, update, useEditor } from "./store";

const SCENARIO_DELAY_MILLISECONDS = 150;

export function loadScenario({ title, requests }: ScenarioResult, step = 0): void {
  update({
    whatIf: requests[step] ?? null,
    history: requests.slice(0, step),
    members: {},
    loadedStep: { title, step },
  });
}

export function loadedStep({ loadedStep, whatIf, scenarios }: EditorState): Shown["loadedStep"] {
  return (
    loadedStep ?? (whatIf === null && scenarios[0]?.dropped_by === null ? { title: scenarios[0].title, step: 0 } : null)
  );
}

let loadedSelection: string | null = null;

// However a scenario comes to be selected, it is loaded once: by a link, a new title or the caret in the YAML.
useEditor.subscribe((now, before) => {
  if (now.selected !== before.selected) {
    // One that was just kept is in the what-if already, and the designer may move on before its results come.
    const isLoaded = now.loadedStep && pointer(["scenarios", now.loadedStep.title]) === now.selected;
    loadedSelection = isLoaded ? now.selected : null;
  }
  if (now.selected === loadedSelection || (now.selected === before.selected && now.scenarios === before.scenarios))
    return;
  const scenario = now.scenarios.find(({ title }) => pointer(["scenarios", title]) === now.selected);
  if (!scenario) return;
  loadedSelection = now.selected;
  if (now.loadedStep?.title !== scenario.title) loadScenario(scenario);
});

let timer: ReturnType<typeof setTimeout> | undefined;

async function runScenarios(name: string, text: string): Promise<void> {
  const through = state().through?.name;
  // A mistake in the draft is shown by its preview, and a lost server by the banner.
  const reply = await answer(api.POST("/v1/drafts/scenarios", { body: { ...draftBody(name), source: text } })).catch(
    () => null,
  );
  const now = state();
  if (!reply?.scenarios || now.brain !== name || now.previewedText !== text || now.through?.name !== through) return;
  const scenarios = shared(now.scenarios, reply.scenarios);
  const requests = scenarios.find(({ title }) => title === now.loadedStep?.title)?.requests ?? [];
  const step = now.loadedStep?.step ?? 0;
  const isChanged = requests[step] && scenarios !== now.scenarios;
  update({ scenarios, ...(isChanged ? { whatIf: requests[step], history: requests.slice(0, step) } : {}) });
}

useEditor.subscribe((now, before) => {
  const { brain, previewedText: text } = now;
  const isSame = now.graphView?.revision === before.graphView?.revision && now.isProvisional === before.isProvisional;
  if (text === before.previewedText && isSame && now.through?.name === before.through?.name) return;
  clearTimeout(timer);
  if (brain === null || text === null || !now.isGraphViewCurrent || now.isProvisional) return;
  timer = setTimeout(() => runScenarios(brain, text), before.graphView ? SCENARIO_DELAY_MILLISECONDS : 0);
});
