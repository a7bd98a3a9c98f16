import { useMemo, useRef, useState } from "react";
import type { GraphEdge } from "../api/types";
import { read, write } from "../browser/storage";
import { isNamedPart } from "../document/namedParts";
import { namesOf } from "../document/paths";
import { isSame, shared } from "../document/sharing";
import { type BrainRef, brainRef, storageKey } from "../state/brains";
import { type EditorState, state, useEditor } from "../state/store";
import { type Box, gridPositions, layeredPositions, type Position, type Wire } from "./layout";
import { type Arrangement, rearranged } from "./placing";
import { around, boxOf, EVERYTHING, isDrawn, isInOverview, OVERVIEW, sceneOf } from "./scene";

export const READABLE_ZOOM = 0.75;
const OVERVIEW_COLUMN = 184;

interface Structure {
  scene: string;
  boxes: Box[];
  wires: Wire[];
}

// They outlast the graph, which goes when another view is shown.
const byBrain = new WeakMap<BrainRef, Map<string, Arrangement>>();

function arrangementsOf(brain: BrainRef): Map<string, Arrangement> {
  const arrangements = byBrain.get(brain) ?? new Map();
  byBrain.set(brain, arrangements);
  return arrangements;
}

function structureOf(now: EditorState): Structure {
  const { nodes = [], edges = [] } = now.graphView ?? {};
  const scene = sceneOf(now);
  const focused = scene === OVERVIEW || scene === EVERYTHING ? null : around(scene, edges);
  const shown = nodes
    .filter((node) => !isNamedPart(node.path))
    .filter((node) =>
      scene === OVERVIEW ? isInOverview(node) : !focused || focused.has(node.id) || now.visitors.includes(node.id),
    );
  const ids = new Set(shown.map((node) => node.id));
  const isShown = (edge: GraphEdge) =>
    scene !== OVERVIEW && isDrawn(edge) && ids.has(edge.source) && ids.has(edge.target);
  const outputCount = namesOf(now.document?.outputs).length;
  return {
    scene,
    boxes: shown.map((node) => boxOf(node, outputCount)),
    wires: edges.filter(isShown).map(({ source, target, kind }) => ({ source, target, kind })),
  };
}

/** The same object for as long as only values change, so that a drag lays nothing out. */
function useStructure(): Structure {
  const last = useRef<{ causes: unknown[]; structure: Structure }>(null);
  return useEditor((now) => {
    const causes = [now.graphView?.nodes, now.graphView?.edges, sceneOf(now), now.visitors];
    if (!last.current || !isSame(last.current.causes, causes)) {
      last.current = { causes, structure: shared(last.current?.structure, structureOf(now)) };
    }
    return last.current.structure;
  });
}

/** The nodes on show, with their positions. Once a designer has moved one, the browser keeps them all until Tidy. */
export function useArrangement(width: number) {
  const { scene, boxes, wires } = useStructure();
  // As many as can be read beside the decision.
  const columns = scene === OVERVIEW ? Math.floor(width / READABLE_ZOOM / OVERVIEW_COLUMN) - 1 : 0;
  const [name, layout] = [state().brain ?? "", `${scene}:${columns}`];
  const [arrangements, key] = [arrangementsOf(brainRef(name)), storageKey("nodePositions", name, layout)];
  const [moves, setMoves] = useState(0);

  // biome-ignore lint/correctness/useExhaustiveDependencies: `moves` counts changes to what is kept outside React.
  const positions = useMemo(() => {
    const stored = read<[Box[], [string, Position][]]>(key);
    const before = arrangements.get(layout) ?? (stored && { boxes: stored[0], positions: new Map(stored[1]) });
    if (before?.boxes === boxes) return before.positions;
    const tidy = scene === OVERVIEW ? gridPositions(boxes, columns) : layeredPositions(boxes, wires);
    const placed = before ? rearranged(before, boxes, wires, tidy) : tidy;
    if (boxes.length) arrangements.set(layout, { boxes, positions: placed });
    if (boxes.length && stored) write(key, [boxes, [...placed]]);
    return placed;
  }, [key, scene, columns, boxes, wires, moves]);

  return {
    scene,
    boxes,
    wires,
    positions,
    move(id: string, position: Position): void {
      arrangements.set(layout, { boxes, positions: new Map(arrangements.get(layout)?.positions).set(id, position) });
      setMoves((count) => count + 1);
    },
    keep: () => write(key, [boxes, [...(arrangements.get(layout)?.positions ?? [])]]),
    tidy(): void {
      arrangements.delete(layout);
      write(key, undefined);
      setMoves((count) => count + 1);
    },
  };
}
