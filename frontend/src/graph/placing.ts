/** Keeps every node where it is through an edit, and finds room for the new ones. */

import { type Box, GAP, type Position, type Positions, type Wire } from "./layout";

export interface Arrangement {
  boxes: Box[];
  positions: Positions;
}

const isListed = (box: Box) => /\/consider\/\d+$/.test(box.id);
const KIN = new Set(["decision", "action", "consideration", "input", "group", "table"]);

/** Which earlier node each one is. An id can change, by a rename or as a list closes up. */
function predecessors(before: Box[], boxes: Box[]): Map<string, string> {
  const found = new Map<string, string>();
  const unclaimed = new Set(before);
  const rounds: ((old: Box, box: Box) => boolean)[] = [
    (old, box) => old.id === box.id && (!isListed(box) || old.name === box.name),
    (old, box) => isListed(box) && old.owner === box.owner && old.name === box.name,
    (old, box) => old.id === box.id,
    (old, box) => before.length === boxes.length && old.kind === box.kind,
  ];
  for (const matches of rounds) {
    for (const box of boxes.filter(({ id }) => !found.has(id))) {
      for (const old of unclaimed) {
        if (!matches(old, box)) continue;
        found.set(box.id, old.id);
        unclaimed.delete(old);
        break;
      }
    }
  }
  return found;
}

/** `tidy` is where each would stand if all were laid out afresh. */
export function rearranged(before: Arrangement, boxes: Box[], wires: Wire[], tidy: Positions): Positions {
  const positions: Positions = new Map();
  const olds = new Map(before.boxes.map((box) => [box.id, box]));
  const grown: Box[] = [];
  const earlier = predecessors(before.boxes, boxes);
  for (const box of boxes) {
    const old = olds.get(earlier.get(box.id) ?? "");
    const position = old && before.positions.get(old.id);
    if (old && position && box.height > old.height) grown.push(box);
    if (position) positions.set(box.id, position);
  }

  const collides = (box: Box, { x, y }: Position) =>
    boxes.some((other) => {
      const at = other !== box && positions.get(other.id);
      return (
        at &&
        x < at.x + other.width &&
        at.x < x + box.width &&
        y < at.y + other.height + GAP &&
        at.y < y + box.height + GAP
      );
    });

  function nearestRoom(box: Box, { x, y }: Position): Position {
    // Downwards is preferred, so that what is added later stands lower.
    for (let step = 0; ; step++) {
      const position = [y + 4 * step, y - step].map((each) => ({ x, y: each })).find((each) => !collides(box, each));
      if (position) return position;
    }
  }

  function wanted(box: Box): Position {
    const ideal = tidy.get(box.id) ?? { x: 0, y: 0 };
    const neighbours = [
      box.owner,
      ...wires.flatMap(({ source, target }) => (source === box.id ? target : target === box.id ? source : [])),
    ];
    const kin = boxes.findLast(
      (other) =>
        other.kind === box.kind && KIN.has(box.kind) && positions.has(other.id) && tidy.get(other.id)?.x === ideal.x,
    );
    const anchor =
      (box.kind === "action" ? kin?.id : undefined) ?? neighbours.find((id) => id && positions.has(id)) ?? kin?.id;
    const [at, anchorIdeal] = [positions.get(anchor ?? ""), tidy.get(anchor ?? "")];
    return at && anchorIdeal ? { x: at.x + ideal.x - anchorIdeal.x, y: at.y + ideal.y - anchorIdeal.y } : ideal;
  }

  for (const box of grown) positions.set(box.id, nearestRoom(box, positions.get(box.id) as Position));
  for (const box of boxes) if (!positions.has(box.id)) positions.set(box.id, nearestRoom(box, wanted(box)));
  return positions;
}
