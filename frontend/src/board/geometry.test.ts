import { expect, test } from "vitest";
import {
  freePlace,
  gridOf,
  latticeFor,
  latticeOf,
  likelyPlane,
  movedTo,
  nextToward,
  type Point,
  project,
  ringsOf,
} from "./geometry";
import { placeLabels } from "./labels";

const pointsOf = (places: { at: Point }[]) => places.map(({ at }) => at);

test("a move in a plane keeps the height", () => {
  expect(movedTo([1, 7, 2], [4, -5], "xz")).toEqual([4, 7, 5]);
  expect(movedTo([1, 2, 7], [4, -5], "xy_down")).toEqual([4, -5, 7]);
  expect(project([4, 7, 5], "xz")).toEqual([4, -5]);
  expect(
    likelyPlane([
      [0, 1, 0],
      [2, 1, 3],
    ]),
  ).toBe("xz");
  expect(
    likelyPlane([
      [0, 0, 0],
      [2, 0, 0],
    ]),
  ).toBe("xy");
});

test("tiles are found to be squares of their spacing, even if one is out of line", () => {
  const points = pointsOf(gridOf([50, 25], 8, 8, 100));
  expect(latticeOf([...points, [63, 31]])).toMatchObject({ spacing: 100, isSquare: true });
  expect(
    latticeOf([
      [0, 0],
      [5, 0],
      [7, 0],
    ]),
  ).toMatchObject({ spacing: 1, isSquare: true });
  expect(latticeOf(pointsOf(ringsOf([0, 0], 4, 2))).isSquare).toBe(false);
});

test("with no tiles, the spacing suits how far apart the units are", () => {
  expect(
    [0, 12, 1300].map(
      (x) =>
        latticeFor([
          [0, 0],
          [x, 0],
        ]).spacing,
    ),
  ).toEqual([1, 1, 100]);
});

test("each place has an id of its own, from a1 at the bottom left", () => {
  const places = gridOf([0, 0], 29, 3, 1);
  expect([places[0], places.at(-1)]).toEqual([
    { id: "a1", at: [-14, 1] },
    { id: "ac3", at: [14, -1] },
  ]);
  expect(new Set(places.map(({ id }) => id)).size).toBe(87);
  expect(new Set(ringsOf([0, 0], 3, 1).map(({ id }) => id)).size).toBe(37);
});

test("an arrow key goes straight ahead if it can, and nowhere from the edge", () => {
  const points: Point[] = [
    [0, 0],
    [1, 1],
    [2, 0],
  ];
  expect([nextToward(points, [0, 0], [1, 0]), nextToward(points, [0, 0], [-1, 0])]).toEqual([2, undefined]);
});

test("a new member goes beside one that is there", () => {
  expect(freePlace([0.2, 0], [[0, 0]], { origin: [0, 0], spacing: 1 })).toEqual([1, 0]);
});

test("the names of neighbours take different sides", () => {
  const label = (x: number) => ({
    anchor: { centre: [x, 100] as Point, size: [20, 20] as Point },
    size: [60, 16] as Point,
  });
  expect(placeLabels([label(100), label(120)], [], [300, 300])).toEqual([
    [100, 120],
    [120, 80],
  ]);
});
