/** What the graph and the flow's diagrams share of React Flow. */

import type { ReactFlowProps, Rect } from "@xyflow/react";

/** The editor has its own keys and its own selection, so React Flow's are off. */
export const PAN_AND_ZOOM = {
  maxZoom: 2,
  deleteKeyCode: null,
  selectionKeyCode: null,
  multiSelectionKeyCode: null,
  panActivationKeyCode: null,
  zoomOnDoubleClick: false,
  selectNodesOnDrag: false,
  attributionPosition: "bottom-left",
} satisfies ReactFlowProps;

/** A fit never comes closer than this. */
export const CLOSEST_FIT = 1.15;

export function boundsOf(rectangles: Rect[]): Rect {
  const [x, y] = [Math.min(...rectangles.map(({ x }) => x)), Math.min(...rectangles.map(({ y }) => y))];
  const width = Math.max(...rectangles.map((each) => each.x + each.width)) - x;
  const height = Math.max(...rectangles.map((each) => each.y + each.height)) - y;
  return { x, y, width, height };
}
