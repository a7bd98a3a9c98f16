import { type Node, type OnNodeDrag, useReactFlow, type Viewport, type XYPosition } from "@xyflow/react";
import { useRef } from "react";
import { extract } from "../changes/reusing";
import { pathOf } from "../document/paths";
import { state } from "../state/store";
import { isExtracted, isOverLibrary, useDragged } from "./dragging";

const pathOfNode = ({ id }: Node) => pathOf(id, state().document);

/** Extracts a node that is moved onto the library, and puts it back with `move`. */
export function useDragToLibrary(move?: (id: string, to: XYPosition) => void) {
  const flow = useReactFlow();
  const start = useRef<{ position: XYPosition; viewport: Viewport }>(null);

  const onNodeDragStart: OnNodeDrag = (_, node) => {
    start.current = { position: node.position, viewport: flow.getViewport() };
    if (isExtracted(pathOfNode(node))) useDragged.setState({ path: pathOfNode(node) });
  };

  const onNodeDragStop: OnNodeDrag = (event, node) => {
    useDragged.setState({ path: null });
    if (!start.current || !isOverLibrary(event as unknown as MouseEvent)) return;
    move?.(node.id, start.current.position);
    // The diagram has panned after the node, on its way over the edge.
    void flow.setViewport(start.current.viewport);
    extract(pathOfNode(node));
  };

  return { onNodeDragStart, onNodeDragStop };
}
