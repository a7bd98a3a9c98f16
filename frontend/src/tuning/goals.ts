import type { TuningChoices } from "../api/types";
import { counted } from "../document/numbers";

export const canImitate = (choices: TuningChoices): boolean => choices.recorded_decisions >= choices.decisions_needed;

/** The goal that the dialog starts on. It is the `last` one used, if that is still possible. */
export function firstGoal(choices: TuningChoices, last?: string): string {
  const goals = { world: choices.worlds.length, imitate: canImitate(choices), scenarios: choices.scenarios };
  const possible = Object.entries(goals).flatMap(([goal, isPossible]) => (isPossible ? goal : []));
  return possible.find((goal) => goal === last) ?? possible[0] ?? "scenarios";
}

export function goalHint(name: string, goal: string, choices: TuningChoices, file = "the live recording"): string {
  const { worlds, scenarios, recorded_decisions: decisions, decisions_needed: needed, remarks } = choices;
  if (goal === "world")
    return [...(worlds.length ? [] : [`${name} plays in no world that has a metric.`]), ...remarks].join(" ");
  if (goal === "scenarios")
    return scenarios ? `Pass its ${counted(scenarios, "scenario")}.` : `${name} has no scenarios.`;
  if (canImitate(choices)) return `Decide as in ${file}, which has ${counted(decisions, "decision")}.`;
  const lack = decisions
    ? `Imitating needs ${needed} decisions, and ${file} has ${decisions}.`
    : "Nothing is recorded.";
  return `${lack} Under Live, watch the game or open a saved recording.`;
}
