/** Places labels beside what they name, clear of each other and of what else matters. */

import { sum } from "../document/numbers";
import { distance, type Point, plus } from "./geometry";

export interface Box {
  centre: Point;
  size: Point;
}

export interface Wanted {
  /** What it names. */
  anchor: Box;
  size: Point;
}

/** In order of preference, with below first. */
const SIDES: Point[] = [
  [0, 1],
  [0, -1],
  [1, 0],
  [-1, 0],
  [0.8, 1],
  [-0.8, 1],
  [0.8, -1],
  [-0.8, -1],
];
const GAP = 2;
const STEP_ALONG_A_LINE = 10;

const overlap = (a: Box, b: Box, axis: 0 | 1) =>
  Math.max(
    0,
    Math.min(a.size[axis], b.size[axis], (a.size[axis] + b.size[axis]) / 2 - Math.abs(a.centre[axis] - b.centre[axis])),
  );
const sharedArea = (a: Box, b: Box) => overlap(a, b, 0) * overlap(a, b, 1);

/** A line as a row of small boxes. */
export function boxesAlong(from: Point, to: Point): Box[] {
  const count = Math.min(Math.ceil(distance(from, to) / STEP_ALONG_A_LINE), 200);
  return Array.from({ length: count }, (_, index) => ({
    centre: plus(from, plus(to, from, -1), index / count),
    size: [8, 8],
  }));
}

/** The centre of each label. The earlier ones have the first choice, and all keep within `view` if they can. */
export function placeLabels(labels: Wanted[], obstacles: Box[], view: Point): Point[] {
  const taken = [...obstacles, ...labels.map(({ anchor }) => anchor)];
  const whole: Box = { centre: plus([0, 0], view, 0.5), size: view };
  return labels.map(({ anchor, size }) => {
    const reach = plus(plus([GAP, GAP], anchor.size, 0.5), size, 0.5);
    const boxes = SIDES.map(([x, y]): Box => ({ centre: plus(anchor.centre, [x * reach[0], y * reach[1]]), size }));
    const costs = boxes.map((box) =>
      Math.round(sum(taken.map((other) => sharedArea(box, other))) - sharedArea(box, whole)),
    );
    const best = boxes[costs.indexOf(Math.min(...costs))] as Box;
    taken.push(best);
    return best.centre;
  });
}
