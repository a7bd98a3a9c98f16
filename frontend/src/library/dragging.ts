/** Drags into the library, which extract a part, and out of it, which use one. */

import type { DragEvent, HTMLAttributes } from "react";
import { create } from "zustand";
import { canExtract, extract, partAt, placeForUse, putUse } from "../changes/reusing";
import { isNamedPart } from "../document/namedParts";
import { type Path, pathOf, pointer } from "../document/paths";
import { state } from "../state/store";

/** A browser hides a drag's data until the drop, and what can take it should show before. */
export const useDragged = create<{ path: Path | null }>(() => ({ path: null }));

type Handlers = HTMLAttributes<HTMLElement>;

export const dragSource = (path: Path): Handlers => ({
  draggable: true,
  onDragStart(event) {
    event.dataTransfer.setData("application/x-impel-part", pointer(path));
    useDragged.setState({ path });
  },
  onDragEnd: () => useDragged.setState({ path: null }),
});

/** `actionFor` gives what a drop would do there, if anything. */
function dropTarget(actionFor: (dragged: Path, event: DragEvent) => (() => void) | undefined): Handlers {
  const actionAt = (event: DragEvent) => {
    const { path } = useDragged.getState();
    const action = path ? actionFor(path, event) : undefined;
    if (action) event.preventDefault();
    return action;
  };
  return {
    onDragEnter: actionAt,
    onDragOver: actionAt,
    onDrop(event) {
      const action = actionAt(event);
      useDragged.setState({ path: null });
      action?.();
    },
  };
}

export const isExtracted = (path: Path): boolean => canExtract(state().document, partAt(path));

export const LIBRARY_DROPS = dropTarget((path) => (isExtracted(path) ? () => extract(path) : undefined));

/** Where the node `id` would take a use of what is dragged. */
export function placeOfDrop(dragged: Path | null, id: string): Path | undefined {
  const root = state().document ?? {};
  return dragged && isNamedPart(dragged) ? placeForUse(root, dragged, pathOf(id, root)) : undefined;
}

export const DIAGRAM_DROPS = dropTarget((part, { target }) => {
  const id = target instanceof Element && target.closest(".react-flow__node")?.getAttribute("data-id");
  const place = id && placeOfDrop(part, id);
  return place ? () => putUse(part, place) : undefined;
});

export const useTakesDrop = (id: string): true | undefined =>
  useDragged(({ path }) => !!placeOfDrop(path, id)) || undefined;

/** For a diagram that moves its nodes by the pointer, which is no drag of the browser's. */
export function isOverLibrary(event: MouseEvent | TouchEvent): boolean {
  const at = "changedTouches" in event ? event.changedTouches[0] : event;
  return !!at && !!document.elementFromPoint(at.clientX, at.clientY)?.closest(".library");
}
