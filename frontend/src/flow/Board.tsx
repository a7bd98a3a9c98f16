import { useComputedColorScheme } from "@mantine/core";
import { useElementSize } from "@mantine/hooks";
import {
  Background,
  type Node,
  type NodeProps,
  ReactFlow,
  type Rect,
  useReactFlow,
  ViewportPortal,
} from "@xyflow/react";
import { type ReactNode, useEffect } from "react";
import type { Position } from "../graph/layout";
import { boundsOf, CLOSEST_FIT, PAN_AND_ZOOM } from "../graph/viewport";
import { DIAGRAM_DROPS } from "../library/dragging";
import { useDragToLibrary } from "../library/useDragToLibrary";
import { select } from "../state/store";

interface Piece extends Position {
  id: string;
  label: string;
  width: number;
  height: number;
  content: ReactNode;
}

interface Props {
  pieces: Piece[];
  /** What else a fit must show. */
  labels?: Rect[];
  selected: string | null;
  /** It is fitted to the window again whenever this changes. */
  fitting: unknown;
  /** The room that the lines need around the pieces. */
  margin?: number;
  /** Without it, pieces stay where they are. */
  onMove?: (id: string, to: Position) => void;
  /** The lines between the pieces. */
  children: ReactNode;
}

const NODE_TYPES = { piece: ({ data }: NodeProps) => data.content as ReactNode };
const [TOOLS_HEIGHT, PADDING] = [40, 12];

/** A surface to pan and zoom, for trees and for machines. */
export function Board({ pieces, labels = [], selected, fitting, margin = 0, onMove, children }: Props) {
  const flow = useReactFlow();
  const dragging = useDragToLibrary(onMove);
  const { ref, width, height } = useElementSize();
  const nodes = pieces.map(
    ({ id, label, x, y, content, ...size }): Node => ({
      id,
      type: "piece",
      position: { x, y },
      data: { content },
      ...size,
      measured: size,
      selected: id === selected,
      ariaLabel: label,
    }),
  );
  // biome-ignore lint/correctness/useExhaustiveDependencies: a piece that is dragged must not move the camera.
  useEffect(() => {
    if (!width || !pieces.length) return;
    const { x: left, y: top, width: across, height: down } = boundsOf([...pieces, ...labels]);
    const room = { x: width - 2 * PADDING, y: height - TOOLS_HEIGHT - 2 * PADDING };
    const zoom = Math.max(0.1, Math.min(CLOSEST_FIT, room.x / (across + 2 * margin), room.y / (down + 2 * margin)));
    void flow.setViewport({
      x: width / 2 - (left + across / 2) * zoom,
      y: (height + TOOLS_HEIGHT) / 2 - (top + down / 2) * zoom,
      zoom,
    });
  }, [fitting, pieces.length, width, height]);
  return (
    <div ref={ref} className="board" {...DIAGRAM_DROPS}>
      <ReactFlow
        {...PAN_AND_ZOOM}
        {...dragging}
        nodes={nodes}
        nodeTypes={NODE_TYPES}
        forceColorMode={useComputedColorScheme()}
        minZoom={0.1}
        nodesDraggable={!!onMove}
        onNodesChange={(changes) => {
          for (const change of changes) {
            if (change.type === "position" && change.position) onMove?.(change.id, change.position);
            if (change.type === "select" && change.selected) select(change.id);
          }
        }}
      >
        <Background gap={20} />
        <ViewportPortal>{children}</ViewportPortal>
      </ReactFlow>
    </div>
  );
}
