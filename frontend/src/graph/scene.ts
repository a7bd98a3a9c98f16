/** Which nodes the graph shows, and how large each is. */

import type { GraphEdge, GraphNode, GraphView } from "../api/types";
import { pointer } from "../document/paths";
import type { EditorState } from "../state/store";
import type { Box } from "./layout";

export const [EVERYTHING, OVERVIEW] = ["everything", "overview"];
const LARGE = 40;
/** More than this are drawn only where they are in sight, and from afar as one image. */
export const MANY_NODES = 120;
export const MOST_OUTPUT_ROWS = 8;

export const isLarge = ({ nodes }: GraphView): boolean =>
  nodes.length > LARGE && nodes.some((node) => node.kind === "action");
export const isInOverview = (node: GraphNode): boolean =>
  ["action", "decision", "layer", "outputs"].includes(node.kind);

export function boxOf(node: GraphNode, outputCount: number): Box {
  const { id, kind, name, path } = node;
  const hasPlot = kind === "consideration" || kind === "curve" || node.sets.length > 0;
  const heights: Record<string, number> = {
    group: 30,
    table: 30,
    action: 62,
    event: 30,
    decision: 62,
    layer: 62,
    rule_set: 62,
    network: 124,
    outputs: 36 + 19 * Math.min(outputCount, MOST_OUTPUT_ROWS),
  };
  const height = heights[kind] ?? (hasPlot ? 80 : 44);
  return {
    id,
    kind,
    name,
    width: kind === "decision" || kind === "layer" ? 140 : 164,
    height,
    owner: path.length > 2 ? pointer(path.slice(0, 2)) : undefined,
  };
}

/** A group stands over its variables, and an action says what it is for, so neither needs a wire. A count has one. */
export const isDrawn = (edge: GraphEdge): boolean => edge.kind !== "for" && !/^\/(targets|tables)\//.test(edge.target);

/** All that feeds a node, and what it feeds directly. */
export function around(focus: string, edges: GraphEdge[]): Set<string> {
  const ids = new Set([focus]);
  for (const id of ids) for (const edge of edges) if (edge.target === id) ids.add(edge.source);
  for (const edge of edges) if (edge.source === focus) ids.add(edge.target);
  for (const edge of edges) if (edge.kind === "score" && ids.has(edge.source)) ids.add(edge.target);
  return ids;
}

/** The overview, everything, or the id of the node in focus. */
export function sceneOf({ focus, nodes, isCollapsed, graphView }: EditorState): string {
  if (focus !== null && nodes[focus]) return focus;
  return (isCollapsed ?? (graphView && isLarge(graphView))) ? OVERVIEW : EVERYTHING;
}
