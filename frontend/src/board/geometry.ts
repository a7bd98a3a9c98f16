/** Points on the board. Its y runs down the screen, whichever way the game's axes run. */

import { numberOf, rounded } from "../document/numbers";
import { isFields, listOf } from "../document/paths";

export type Point = [number, number];
export type Vector = [number, number, number];

/** Each has the part of a vector that runs up or down the screen, and the sign that makes it run down. */
export const PLANES = {
  xy: { label: "x and y, y up", part: 1, sign: -1 },
  xy_down: { label: "x and y, y down", part: 1, sign: 1 },
  xz: { label: "x and z, z up", part: 2, sign: -1 },
  xz_down: { label: "x and z, z down", part: 2, sign: 1 },
} as const;
export type Plane = keyof typeof PLANES;

const DIGITS = 6;

export function vectorOf(value: unknown): Vector | undefined {
  const [x, y, z = 0] = (isFields(value) ? [value.x, value.y, value.z] : listOf(value)).map(numberOf);
  return x === undefined || y === undefined ? undefined : [x, y, z];
}

export const project = (vector: Vector, plane: Plane): Point => [
  vector[0],
  vector[PLANES[plane].part] * PLANES[plane].sign + 0,
];

/** It keeps the part that the plane does not show. */
export function movedTo(vector: Vector, [x, y]: Point, plane: Plane): Vector {
  const { part, sign } = PLANES[plane];
  return vector.with(0, rounded(x, DIGITS)).with(part, rounded(y * sign, DIGITS)) as Vector;
}

/** That of the ground, in a game whose y is the height. */
export function likelyPlane(vectors: Vector[]): Plane {
  const spread = (part: number) => new Set(vectors.map((vector) => vector[part])).size;
  return spread(2) > spread(1) ? "xz" : "xy";
}

export const plus = (a: Point, b: Point, times = 1): Point => [a[0] + b[0] * times, a[1] + b[1] * times];
export const distance = (a: Point, b: Point): number => Math.hypot(a[0] - b[0], a[1] - b[1]);

export interface Lattice {
  origin: Point;
  /** The usual distance from a tile to its nearest neighbour. */
  spacing: number;
  /** Whether the tiles are drawn as squares, which then do not overlap. */
  isSquare: boolean;
}

export function latticeOf(points: Point[]): Lattice {
  const nearest = points
    .map((point) => points.reduce((least, other) => Math.min(least, distance(point, other) || Infinity), Infinity))
    .filter(Number.isFinite)
    .sort((a, b) => a - b);
  const usual = rounded(nearest[Math.floor(nearest.length / 4)] ?? 1, DIGITS) || 1;
  const origin = points[0] ?? [0, 0];
  const fits = (spacing: number) =>
    points.filter((point) => distance(point, snapped(point, { origin, spacing })) < spacing / 50).length >=
    0.9 * points.length;
  // A few tiles far apart are still those of a board whose unit is 1.
  const spacing = points.length < 9 && usual < 10 && fits(1) ? 1 : usual;
  return { origin, spacing, isSquare: fits(spacing) };
}

/** Where no tiles tell the scale: a power of ten that suits a game in centimetres as well as one in metres. */
export function latticeFor(points: Point[], origin: Point = [0, 0]): Lattice {
  const extent = Math.max(0, ...points.map((point) => distance(point, points[0] ?? origin)));
  return { origin, spacing: 10 ** Math.max(0, Math.floor(Math.log10(extent / 5))), isSquare: true };
}

export function snapped(point: Point, { origin, spacing }: Pick<Lattice, "origin" | "spacing">): Point {
  const along = (axis: 0 | 1) => origin[axis] + Math.round((point[axis] - origin[axis]) / spacing) * spacing;
  return [along(0), along(1)];
}

/** The position of the nearest point that lies that way, with a preference for straight ahead. */
export function nextToward(points: Point[], from: Point, [right, down]: Point): number | undefined {
  const costs = points.map(([x, y]) => {
    const [ahead, aside] = [(x - from[0]) * right + (y - from[1]) * down, (x - from[0]) * down - (y - from[1]) * right];
    return ahead > 1e-9 ? ahead + 3 * Math.abs(aside) : Infinity;
  });
  const least = Math.min(...costs);
  return Number.isFinite(least) ? costs.indexOf(least) : undefined;
}

/** The nearest place of the lattice to `wanted` that none of `taken` has. */
export function freePlace(wanted: Point, taken: Point[], lattice: Pick<Lattice, "origin" | "spacing">): Point {
  const side = 2 * Math.ceil(Math.sqrt(taken.length) / 2) + 3;
  const places = gridOf(snapped(wanted, lattice), side, side, lattice.spacing).map(({ at }) => at);
  const free = places.filter((place) => taken.every((other) => distance(place, other) > lattice.spacing / 2));
  return free.sort((a, b) => distance(a, wanted) - distance(b, wanted))[0] ?? wanted;
}

export interface Place {
  id: string;
  at: Point;
}

const lettersOf = (index: number): string =>
  (index < 26 ? "" : lettersOf(Math.floor(index / 26) - 1)) + String.fromCharCode(97 + (index % 26));

/** Named as on a chess board, from a1 at the bottom left. One of them is at the centre. */
export function gridOf(centre: Point, columns: number, rows: number, spacing: number): Place[] {
  return Array.from({ length: columns * rows }, (_, index) => {
    const [column, row] = [index % columns, Math.floor(index / columns)];
    const offset: Point = [column - Math.floor((columns - 1) / 2), Math.floor((rows - 1) / 2) - row];
    return { id: `${lettersOf(column)}${row + 1}`, at: plus(centre, offset, spacing) };
  });
}

/** The centre, and rings of 6, 12, 18 and so on round it. */
export function ringsOf(centre: Point, rings: number, spacing: number): Place[] {
  const ring = (number: number) =>
    Array.from({ length: 6 * number }, (_, index): Place => {
      const angle = (2 * Math.PI * index) / (6 * number);
      const offset: Point = [rounded(number * Math.cos(angle), 3), rounded(-number * Math.sin(angle), 3)];
      return { id: `${lettersOf(number - 1)}${index + 1}`, at: plus(centre, offset, spacing) };
    });
  return [{ id: "centre", at: centre }, ...Array.from({ length: rings }, (_, index) => ring(index + 1)).flat()];
}
