/** Views ask for breakdowns with the preview, so that they come from the same run as the graph, even during a drag. */

import { useEffect } from "react";
import type { Breakdown, BreakdownRequest } from "../api/types";
import { own, without } from "../document/paths";
import { state, update, useEditor } from "./store";

type Requests = Record<string, BreakdownRequest>;

/** The answers to the last that were previewed, under the same keys, which no other view may use. */
export function useBreakdowns(requests: Requests): (key: string) => Breakdown | undefined {
  const asked = JSON.stringify(requests);
  useEffect(() => {
    const wanted: Requests = JSON.parse(asked);
    if (!Object.keys(wanted).length) return;
    update({ breakdowns: { ...state().breakdowns, ...wanted } });
    return () => update({ breakdowns: without(state().breakdowns, ...Object.keys(wanted)) as Requests });
  }, [asked]);
  const answers = useEditor((now) => now.graphView?.breakdowns);
  return (key) => (own(requests, key) ? own(answers, key) : undefined);
}
