import { useReactFlow } from "@xyflow/react";
import { useEffect, useEffectEvent, useRef, useState } from "react";
import { clamped } from "../document/numbers";
import { pointer } from "../document/paths";
import { update, useEditor } from "../state/store";
import type { Box, Positions } from "./layout";
import { isLarge, MANY_NODES, OVERVIEW } from "./scene";
import { READABLE_ZOOM } from "./useArrangement";
import { boundsOf, CLOSEST_FIT } from "./viewport";

// Room for the tools above, and the minimap below.
const MARGIN = { top: 52, bottom: 22, side: 18 };
const LEGIBLE_ZOOM = 0.5;

/** Fits the graph until the designer moves the view, and always keeps the selected node in sight. */
export function useCamera(
  { scene, boxes, positions }: { scene: string; boxes: Box[]; positions: Positions },
  width: number,
  height: number,
) {
  const flow = useReactFlow();
  const selected = useEditor((now) => now.selected);
  const selectedNode = useEditor((now) => now.nodes[now.selected ?? ""]?.id);
  const isFollowing = useRef(true);
  const [fits, setFits] = useState(0);

  function fit(leastZoom = 0) {
    const rectangles = boxes.map((box) => ({ ...box, x: 0, y: 0, ...positions.get(box.id) }));
    if (!rectangles.length || !width) return;
    const { x: left, y: top, width: wide, height: tall } = boundsOf(rectangles);
    const room = { width: width - 2 * MARGIN.side, height: height - MARGIN.top - MARGIN.bottom };
    const zoom = Math.max(leastZoom, Math.min(CLOSEST_FIT, room.width / wide, room.height / tall));
    // What does not fit is lost on the left, so that the decision stays in sight.
    const spare = room.width - wide * zoom;
    const x = MARGIN.side + (spare < 0 ? spare : spare / 2) - left * zoom;
    const { selected, graphView } = useEditor.getState();
    const centre =
      positions.get(selected ?? "") ?? positions.get(pointer(["actions", graphView?.decision.action ?? ""]));
    const spareBelow = room.height - tall * zoom;
    const wanted = scene === OVERVIEW ? 0 : room.height / 2 - ((centre?.y ?? top) - top) * zoom;
    void flow.setViewport({
      x,
      y: MARGIN.top + (spareBelow < 0 ? clamped(wanted, spareBelow, 0) : spareBelow / 2) - top * zoom,
      zoom,
    });
    isFollowing.current = true;
  }

  const refit = useEffectEvent(
    () => isFollowing.current && fit(scene === OVERVIEW ? READABLE_ZOOM : boxes.length > MANY_NODES ? 0 : LEGIBLE_ZOOM),
  );

  const reveal = useEffectEvent(() => {
    const { nodes, graphView, isCollapsed, visitors } = useEditor.getState();
    // Settled on opening, so that a brain does not collapse as it grows.
    if (graphView && isCollapsed === null) update({ isCollapsed: isLarge(graphView) });
    const [node, box, position] = [
      nodes[selected ?? ""],
      boxes.find(({ id }) => id === selected),
      positions.get(selected ?? ""),
    ];
    // A named part is drawn only where it is used.
    if (!node || node.uses) return;
    if (!box || !position) {
      const owner = node.kind === "consideration" ? pointer(node.path.slice(0, 2)) : null;
      update(
        scene === OVERVIEW || owner ? { focus: owner ?? node.id, visitors: [] } : { visitors: [...visitors, node.id] },
      );
      return;
    }
    const { x, y, zoom } = flow.getViewport();
    const [left, top] = [x + position.x * zoom, y + position.y * zoom];
    const isInSight =
      left + box.width * zoom > 40 && left < width - 40 && top + box.height * zoom > MARGIN.top && top < height - 20;
    if (width && !isInSight)
      void flow.setCenter(position.x + box.width / 2, position.y + box.height / 2, {
        zoom: Math.max(zoom, READABLE_ZOOM),
      });
  });

  // biome-ignore lint/correctness/useExhaustiveDependencies: these are the occasions, not what is read.
  useEffect(() => {
    isFollowing.current = true;
  }, [scene, fits]);
  // biome-ignore lint/correctness/useExhaustiveDependencies: as above.
  useEffect(() => void refit(), [scene, fits, width, height, boxes.length]);
  // biome-ignore lint/correctness/useExhaustiveDependencies: as above.
  useEffect(() => reveal(), [selectedNode, boxes.length > 0, width > 0]);

  return {
    fit: () => fit(),
    fitSoon: () => setFits(fits + 1),
    onMoveStart(event: unknown) {
      if (event) isFollowing.current = false;
    },
  };
}
