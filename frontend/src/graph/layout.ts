/**
 * Columns from inputs to the decision. A general graph layout would reorder the actions, whose order breaks ties,
 * and would scatter each one's considerations.
 */

import type { NodeKind } from "../api/types";
import { sum } from "../document/numbers";

export interface Box {
  id: string;
  kind: NodeKind;
  name: string;
  width: number;
  height: number;
  /** The action of a consideration, the group of a variable, or the rule set or network of an output. */
  owner?: string;
}

export interface Wire {
  source: string;
  target: string;
  kind: string;
}

export interface Position {
  x: number;
  y: number;
}

export type Positions = Map<string, Position>;

const COLUMN = 204;
export const GAP = 12;
const [TALLEST_COLUMN, BAND] = [4000, 2 * COLUMN + 40];
const FIXED_COLUMNS: Partial<Record<NodeKind, number>> = {
  decision: 0,
  layer: 0,
  outputs: 0,
  action: 1,
  consideration: 2,
};

const heightOf = (stack: Box[]) => sum(stack.map((box) => box.height + GAP));

/** Counted from the right. Each node stands just left of all that read it, and inputs stand leftmost. */
function columnsOf(boxes: Box[], readers: Map<string, Wire[]>): Map<string, number> {
  const byId = new Map(boxes.map((box) => [box.id, box]));
  const owned = Map.groupBy(boxes, (box) => box.owner);
  const has = (kind: NodeKind) => boxes.some((box) => box.kind === kind);
  // A brain that is being started keeps room for the considerations to come.
  const isStarting = has("decision") && ![...readers.keys()].some((id) => byId.get(id)?.kind !== "action");
  const first = has("consideration") || isStarting ? 3 : has("action") ? 2 : 1;
  const columns = new Map<string, number>();

  function columnOf(box: Box | undefined): number {
    if (!box) return 0;
    const known = FIXED_COLUMNS[box.kind] ?? columns.get(box.id);
    if (known !== undefined) return known;
    // Rule sets may read each other's outputs, so this can come round.
    columns.set(box.id, first);
    const peers = box.kind === "fuzzy_output" || box.kind === "network_output" ? (owned.get(box.owner) ?? []) : [box];
    const wires = peers.flatMap((peer) => readers.get(peer.id) ?? []);
    const column = Math.max(first, ...wires.map((wire) => columnOf(byId.get(wire.target)) + 1));
    columns.set(box.id, column);
    return column;
  }

  const leftmost = Math.max(...boxes.map(columnOf));
  return new Map(
    boxes.map((box) => [box.id, ["input", "group", "table"].includes(box.kind) ? leftmost : columnOf(box)]),
  );
}

/** Each stack's top, as near to where it is wanted as the others allow. */
function spread(stacks: { height: number; wanted: number }[]): number[] {
  const runs: { top: number; height: number; count: number }[] = [];
  for (const { height, wanted } of stacks) {
    let run = { top: wanted - height / 2, height, count: 1 };
    for (let last = runs.at(-1); last && last.top + last.height > run.top; last = runs.at(-1)) {
      const count = last.count + run.count;
      run = {
        top: (last.top * last.count + (run.top - last.height) * run.count) / count,
        height: last.height + run.height,
        count,
      };
      runs.pop();
    }
    runs.push(run);
  }
  const remaining = [...stacks];
  return runs.flatMap(({ top, count }) => {
    let next = top;
    return remaining.splice(0, count).map(({ height }) => {
      next += height;
      return next - height;
    });
  });
}

export function layeredPositions(boxes: Box[], wires: Wire[]): Positions {
  const readers = Map.groupBy(wires, (wire) => wire.source);
  const columns = columnsOf(boxes, readers);
  const owned = Map.groupBy(boxes, (box) => box.owner);
  const positions: Positions = new Map();
  const middles = new Map<string, number>();

  function stack(stacked: Box[], top: number, shift = 0): void {
    for (const box of stacked) {
      positions.set(box.id, { x: shift - COLUMN * (columns.get(box.id) ?? 0), y: Math.round(top) });
      middles.set(box.id, top + box.height / 2);
      top += box.height + GAP;
    }
  }

  const blocks = boxes
    .filter((box) => box.kind === "action")
    .map((action) => ({ action, considerations: owned.get(action.id) ?? [] }))
    .map((block) => ({ ...block, height: Math.max(heightOf(block.considerations), heightOf([block.action])) }));
  // One column of very many actions would be a thread, so it wraps into bands that fill a screen's shape.
  const total = sum(blocks.map(({ height }) => height + 2 * GAP));
  const limit = total > TALLEST_COLUMN ? Math.sqrt((total * BAND) / 1.6) : total;
  let [bottom, lowest, shift] = [0, 0, 0];
  for (const { action, considerations, height } of blocks) {
    if (bottom >= limit) [bottom, shift] = [0, shift + BAND];
    stack(considerations, bottom + (height - heightOf(considerations)) / 2, shift);
    stack([action], bottom + (height - heightOf([action])) / 2, shift);
    bottom += height + 2 * GAP;
    lowest = Math.max(lowest, bottom);
  }
  const middle = (lowest - 3 * GAP) / 2;
  const rest = Map.groupBy(
    boxes.filter((box) => !positions.has(box.id)),
    (box) => columns.get(box.id) ?? 0,
  );
  for (const [number, column] of [...rest].sort(([a], [b]) => a - b)) {
    const together = [...Map.groupBy(column, (box) => box.owner ?? box.id).values()];
    const stacks = together.map((members) => {
      const pulls = members
        .flatMap((box) => readers.get(box.id) ?? [])
        .flatMap((wire) => middles.get(wire.target) ?? []);
      return {
        members,
        height: heightOf(members) + GAP,
        wanted: GAP + (pulls.length ? sum(pulls) / pulls.length : middle),
      };
    });
    stacks.sort((a, b) => a.wanted - b.wanted);
    spread(stacks).forEach((top, index) => {
      stack(stacks[index]?.members ?? [], top, number === 0 ? shift : 0);
    });
  }
  return positions;
}

/** Actions alone, in reading order, with the decision beside them. */
export function gridPositions(boxes: Box[], columns: number): Positions {
  const actions = boxes.filter((box) => box.kind === "action");
  const across = Math.max(1, Math.min(columns, Math.ceil(Math.sqrt(actions.length * 0.7))));
  const [width, height] = [(actions[0]?.width ?? 0) + GAP, (actions[0]?.height ?? 0) + GAP];
  const positions: Positions = new Map(
    actions.map((box, index) => [box.id, { x: (index % across) * width, y: Math.floor(index / across) * height }]),
  );
  let y = 0;
  for (const box of boxes.filter((each) => each.kind !== "action")) {
    positions.set(box.id, { x: across * width + 2 * GAP, y });
    y += box.height + GAP;
  }
  return positions;
}
