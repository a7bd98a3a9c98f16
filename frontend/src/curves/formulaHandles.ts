/**
 * Where a formula's handles stand along x, and which parameters put one at a new place. Their heights, like the
 * line itself, come from the engine. Everything here is in the unit square.
 */

import { clamped } from "../document/numbers";
import type { Moves } from "../plot/DragHandle";

export interface Parameters {
  slope: number;
  exponent: number;
  x_shift: number;
  y_shift: number;
}

interface FormulaHandle {
  label: string;
  x: number;
  /** Where it is not simply on the line. */
  y?: number;
  moves: Moves;
  solve: (x: number, y: number) => Partial<Parameters>;
}

export const DEFAULTS: Parameters = { slope: 1, exponent: 1, x_shift: 0, y_shift: 0 };

// Keeps divisions and logarithms finite.
const NEAR = 0.005;
const apart = (value: number) => (Math.abs(value) < NEAR ? (value < 0 ? -NEAR : NEAR) : value);

function linear({ slope: m, x_shift: c, y_shift: b }: Parameters, heightAt: (x: number) => number): FormulaHandle[] {
  // Where the line leaves the square, through a side or through the floor or the ceiling.
  const crossings = [0, 1].map((y) => clamped(c + (y - b) / m, 0, 1)).sort();
  const ends = m === 0 || crossings[0] === crossings[1] ? [0, 1] : crossings;
  return ends.map((x, index) => {
    const otherX = ends[1 - index] ?? 0;
    const solve = (toX: number, toY: number) => {
      const slope = (toY - heightAt(otherX)) / (index ? Math.max(toX - otherX, NEAR) : Math.min(toX - otherX, -NEAR));
      return { slope, y_shift: heightAt(otherX) - slope * (otherX - c) };
    };
    return { label: index ? "End" : "Start", x, moves: "both", solve };
  });
}

function polynomial({ slope: m, exponent: k, x_shift: c, y_shift: b }: Parameters): FormulaHandle[] {
  // Left of its vertex a power exists only for whole exponents, and an odd one turns the curve over.
  const isLeftward = c > 0.5 && Number.isInteger(k);
  const [vertex, end] = [clamped(c, 0, 1), isLeftward ? 0 : 1];
  const sign = (exponent: number) => (isLeftward && exponent % 2 ? -1 : 1);
  const reach = (x: number) => sign(k) * Math.max(Math.abs(x - c), NEAR) ** k;
  const bend = (x: number, y: number) => {
    const share = clamped((y - b) / apart(m * sign(k)), NEAR, 1 - NEAR);
    const exact = clamped(Math.log(share) / Math.log(clamped(Math.abs(x - c), NEAR, 1 - NEAR)), 0.05, 20);
    const exponent = isLeftward ? Math.max(1, Math.round(exact)) : exact;
    return { exponent, slope: m * sign(k) * sign(exponent) };
  };
  return [
    {
      label: "Vertex",
      x: vertex,
      moves: "both",
      solve: (x, y) => ({ x_shift: c + x - vertex, y_shift: y, slope: m - (y - b) / reach(end) }),
    },
    { label: "Bend", x: (vertex + end) / 2, moves: "both", solve: bend },
    { label: "End", x: end, moves: "y", solve: (_, y) => ({ slope: (y - b) / reach(end) }) },
  ];
}

function logistic(
  { slope: m, exponent: k, x_shift: c, y_shift: b }: Parameters,
  heightAt: (x: number) => number,
): FormulaHandle[] {
  // Four fifths of the way up.
  const run = Math.log(4) / 10;
  const [low, high] = k < 0 ? [1, 0] : [0, 1];
  return [
    {
      label: "Floor",
      x: low,
      moves: "y",
      solve: (_, y) => ({ y_shift: b + y - heightAt(low), slope: m - y + heightAt(low) }),
    },
    { label: "Ceiling", x: high, moves: "y", solve: (_, y) => ({ slope: m + y - heightAt(high) }) },
    {
      label: "Steepness",
      x: 0.5 + c + run / apart(k),
      moves: "x",
      solve: (x) => ({ exponent: run / apart(x - 0.5 - c) }),
    },
    { label: "Middle", x: 0.5 + c, moves: "x", solve: (x) => ({ x_shift: x - 0.5 }) },
  ];
}

const logit = ({ x_shift: c, y_shift: b }: Parameters): FormulaHandle[] => [
  { label: "Middle", x: 0.5 + c, moves: "both", solve: (x, y) => ({ x_shift: x - 0.5, y_shift: y - 0.5 }) },
  { label: "Steepness", x: 0.8 + c, moves: "y", solve: (_, y) => ({ slope: (5 * (y - 0.5 - b)) / Math.log(4) }) },
];

function normal({ exponent: k, x_shift: c, y_shift: b }: Parameters): FormulaHandle[] {
  const halfWidth = Math.sqrt(Math.LN2 / (30 * Math.abs(apart(k))));
  const width = (x: number) => ({ exponent: Math.min(Math.LN2 / (30 * apart(x - 0.5 - c) ** 2), 100) });
  return [
    { label: "Peak", x: 0.5 + c, moves: "both", solve: (x, y) => ({ x_shift: x - 0.5, slope: y - b }) },
    { label: "Width", x: 0.5 + c + (c > 0 ? -halfWidth : halfWidth), moves: "x", solve: width },
  ];
}

function sine({ x_shift: c, y_shift: b }: Parameters): FormulaHandle[] {
  const wrapped = (x: number) => x - Math.floor(x);
  const [crest, middle] = [wrapped(c + 0.25), wrapped(c + 0.5)];
  return [
    {
      label: "Crest",
      x: crest,
      moves: "both",
      solve: (x, y) => ({ x_shift: c + x - crest, slope: 2 * (y - 0.5 - b) }),
    },
    { label: "Level", x: middle, moves: "y", solve: (_, y) => ({ y_shift: y - 0.5 }) },
  ];
}

const step = ({ slope: m, x_shift: c, y_shift: b }: Parameters): FormulaHandle[] => [
  { label: "Floor", x: 0, y: b, moves: "y", solve: (_, y) => ({ y_shift: y, slope: m + b - y }) },
  { label: "Edge", x: 0.5 + c, y: m + b, moves: "both", solve: (x, y) => ({ x_shift: x - 0.5, slope: y - b }) },
];

const HANDLES = new Map(Object.entries({ linear, polynomial, logistic, logit, normal, sine, step }));

export const formulaHandles = (
  formula: string,
  parameters: Parameters,
  heightAt: (x: number) => number,
): FormulaHandle[] => HANDLES.get(formula)?.(parameters, heightAt) ?? [];
