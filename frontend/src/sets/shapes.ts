/** For each shape of a fuzzy set: where its handles stand, and how to fit it over a span. */

import type { Range } from "../document/numbers";
import type { Fields } from "../document/paths";

/** A parameter that is a place on the axis or, with `from`, a distance of `factor` times it from another. */
interface ShapeHandle {
  parameter: number;
  /** Else it sits on the line. */
  degree?: number;
  from?: number;
  factor?: number;
}

interface Shape {
  handles: ShapeHandle[];
  isAscending?: boolean;
  /** Its parameters, given a left foot, a middle and a right foot. */
  fit: (left: number, middle: number, right: number) => unknown;
}

const places = (...degrees: number[]): ShapeHandle[] => degrees.map((degree, parameter) => ({ parameter, degree }));
const centred = (factor: number): ShapeHandle[] => [{ parameter: 0 }, { parameter: 1, from: 0, factor }];
const ends = (a: number, _: number, c: number) => [a, c];
const plateau = (a: number, b: number, c: number) => [a, (a + b) / 2, (b + c) / 2, c];
const peak = (a: number, b: number, c: number) => [
  [a, 0],
  [b, 1],
  [c, 0],
];
const sigmoids = (sign: number): Shape => ({
  handles: [{ parameter: 0 }, { parameter: 3 }],
  fit: (a, b, c) => [(a + b) / 2, 20 / (c - a), (sign * 20) / (c - a), (b + c) / 2],
});

export const SHAPES: Record<string, Shape> = {
  triangle: { handles: places(0, 1, 0), isAscending: true, fit: (a, b, c) => [a, b, c] },
  trapezoid: { handles: places(0, 1, 1, 0), isAscending: true, fit: plateau },
  ramp: { handles: places(0, 1), fit: ends },
  rectangle: { handles: places(1, 1), isAscending: true, fit: ends },
  gaussian: { handles: centred(1), fit: (a, b, c) => [b, (c - a) / 5] },
  bell: { handles: centred(1), fit: (a, b, c) => [b, (c - a) / 4, 2] },
  sigmoid: { handles: [{ parameter: 0 }], fit: (a, b, c) => [b, 10 / (c - a)] },
  points: { handles: [], fit: peak },
  singleton: { handles: places(1), fit: (_, b) => b },
  arc: { handles: places(0, 1), fit: ends },
  binary: { handles: places(1), fit: (_, b) => [b, { $number: ".inf" }] },
  concave: { handles: places(0.5, 1), fit: (_, b, c) => [b, c] },
  constant: { handles: [], fit: () => 1 },
  cosine: { handles: centred(0.5), fit: (a, b, c) => [b, c - a] },
  discrete: { handles: [], fit: peak },
  gaussian_product: {
    handles: [
      { parameter: 0 },
      { parameter: 1, from: 0, factor: -1 },
      { parameter: 2 },
      { parameter: 3, from: 2, factor: 1 },
    ],
    fit: (a, b, c) => [(a + b) / 2, (c - a) / 10, (b + c) / 2, (c - a) / 10],
  },
  pi_shape: { handles: places(0, 1, 1, 0), isAscending: true, fit: plateau },
  s_shape: { handles: places(0, 1), isAscending: true, fit: ends },
  z_shape: { handles: places(1, 0), isAscending: true, fit: ends },
  semi_ellipse: { handles: places(0, 0), fit: ends },
  sigmoid_difference: sigmoids(1),
  sigmoid_product: sigmoids(-1),
  spike: { handles: centred(0.1), fit: (a, b, c) => [b, c - a] },
  function: {
    handles: [],
    fit: (a, b, c) => `1 - abs(x - ${Number(b.toPrecision(6))}) / ${Number(((c - a) / 2).toPrecision(3))}`,
  },
  expression: { handles: [], fit: (_, b) => b },
};

export const shapeOf = (set: Fields): string =>
  Object.keys(SHAPES).find((kind) => set[kind] !== undefined) ?? "triangle";

export function fitted(kind: string, [left, right]: Range): unknown {
  const tidy = (value: unknown): unknown =>
    Array.isArray(value)
      ? value.map(tidy)
      : typeof value === "number"
        ? Number(value.toPrecision(Math.max(3, digitsToTell(left, right))))
        : value;
  return tidy(SHAPES[kind]?.fit(left, (left + right) / 2, right));
}

const digitsToTell = (left: number, right: number): number =>
  Math.min(15, 2 + Math.ceil(Math.log10(Math.max(Math.abs(left), Math.abs(right)) / (right - left))));

/** The schema's description of a shape opens with its parameters' names, as in "[mean, sd]: …". */
export const parameterNames = (description = ""): string[] => /^\[(.+?)\]/.exec(description)?.[1]?.split(", ") ?? [];
