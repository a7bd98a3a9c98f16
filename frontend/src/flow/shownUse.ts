/** A named decider has a copy for each use, and the flow view shows what one of them does. */

import { create } from "zustand";
import type { DecisionSummary, GraphNode, PartUse } from "../api/types";
import { own } from "../document/paths";
import { useEditor } from "../state/store";

/** The use that the designer has picked. It counts for as long as the decider on show has it. */
export const usePickedUse = create<{ id?: string }>(() => ({}));

export function shownUse(
  node: GraphNode | undefined,
  decision: DecisionSummary | undefined,
  picked?: string,
): PartUse | undefined {
  const uses = node?.uses ?? [];
  return uses.find(({ id }) => id === picked) ?? uses.find(({ id }) => own(decision?.deciders, id)) ?? uses[0];
}

/** The decision, in which the deciders of the named one that holds `id` read as those of its shown use. */
export function useDecisionAt(id: string): DecisionSummary | undefined {
  const part = /^\/deciders\/[^/]+/.exec(id)?.[0] ?? "";
  const decision = useEditor((now) => now.graphView?.decision);
  const node = useEditor((now) => now.nodes[part]);
  const use = shownUse(node, decision, usePickedUse().id)?.id;
  if (!decision || !use) return decision;
  const written = (place: string) => part + place.slice(use.length);
  const readings = Object.entries(decision.deciders)
    .filter(([place]) => `${place}/`.startsWith(`${use}/`))
    .map(([place, each]) => [written(place), { ...each, transition: each.transition && written(each.transition) }]);
  return { ...decision, deciders: Object.fromEntries(readings) };
}
