import { expect, test } from "vitest";
import { asText, readingsOf, type Sheet } from "./spreadsheet";

const LEVELS = ["low", "medium", "high"];
const empty = (rows: string[], columns: string[]): Sheet => ({
  rows,
  columns,
  cells: rows.map(() => columns.map(() => null)),
  axes: ["distance", "ammo"],
});
const ALIKE = empty(LEVELS, LEVELS);
const OBLONG = empty(["near", "far"], ["none_left", "some", "lots"]);

/** Each table as its cells' first letters. */
const tables = (sheet: Sheet, text: string, at: [number, number] = [0, 0]) =>
  readingsOf(sheet, text, at, LEVELS).map(({ cells }) =>
    cells.map((row) => row.map((cell) => cell?.[0] ?? "-").join("")).join(" "),
  );

test.each([
  ["cells alone", "low\tlow\thigh\nhigh\t\tmedium"],
  ["Excel's line ends, capitals and dash", "Low \tLOW\tHigh\r\nhigh\t-\tmedium\r\n"],
  ["quoted, with semicolons", '"low";"low";"high"\n"high";"";"medium"'],
  ["quoted, with a space after each comma", '"low", "low", "high"\n"high", "", "medium"'],
  ["a heading that wraps in its cell", '\t"None\nleft"\tsome\tlots\nnear\tlow\tlow\thigh\nfar\thigh\t\tmedium'],
  ["headings in another order", "\tlots\tsome\tNone left\nfar\tmedium\t\thigh\nnear\thigh\tlow\tlow"],
  [
    "a title and empty rows",
    "Mood\t\t\t\n\t\t\t\n\tnone_left\tsome\tlots\nnear\tlow\tlow\thigh\n\nfar\thigh\t\tmedium",
  ],
  ["no corner", "none_left\tsome\tlots\nnear\tlow\tlow\thigh\nfar\thigh\t\tmedium"],
  ["headings above alone", "none_left\tsome\tlots\nlow\tlow\thigh\nhigh\t\tmedium"],
  ["headings at the left alone", "far\thigh\t\tmedium\nnear\tlow\tlow\thigh"],
  ["turned, with headings", "\tnear\tfar\nnone_left\tlow\thigh\nsome\tlow\t\nlots\thigh\tmedium"],
  ["turned, with headings above", "near\tfar\nlow\thigh\nlow\t\nhigh\tmedium"],
  ["turned, with none", "low\thigh\nlow\t\nhigh\tmedium"],
])("%s", (_, text) => expect(tables(OBLONG, text)).toEqual(["llh h-m"]));

test("a part goes at the selected cell", () => {
  expect(tables(ALIKE, "high\thigh\nhigh\tlow", [1, 1])).toEqual(["--- -hh -hl"]);
});

test("a part with headings that are also sets is asked about, headings first", () => {
  expect(tables(ALIKE, "\tmedium\thigh\nlow\thigh\thigh")).toEqual(["-hh --- ---", "--- h-- h--", "-mh lhh ---"]);
});

test("so is a row of sets in the headings' order", () => {
  expect(tables(ALIKE, "medium\thigh\nlow\tlow")).toContain("-ll --- ---");
});

test("which way round a whole table goes is asked, unless it is the same both ways or its corner tells", () => {
  const body = "\tlow\tmedium\thigh\nlow\tlow\thigh\thigh\nmedium\t\tlow\thigh\nhigh\t\t\tlow";
  expect(tables(ALIKE, body)).toEqual(["lhh -lh --l", "l-- hl- hhl"]);
  expect(tables(ALIKE, `Ammo \\ Distance${body}`)).toEqual(["l-- hl- hhl"]);
  expect(tables(ALIKE, `ammo → distance ↓${body}`)).toEqual(["lhh -lh --l"]);
  expect(tables(ALIKE, "\tlow\tmedium\thigh\nlow\tlow\t\t\nmedium\t\tlow\t\nhigh\t\t\thigh")).toEqual(["l-- -l- --h"]);
});

test("what the grid copies is pasted without a question", () => {
  const cells = [[null, "high", "low"], LEVELS, [null, null, null]];
  expect(tables(ALIKE, asText({ ...ALIKE, cells }), [2, 2])).toEqual(["-hl lmh ---"]);
});

test("what is unknown or does not fit is refused whole", () => {
  expect(() => tables(ALIKE, "low\thgih")).toThrow('"hgih", for low and medium');
  expect(() => tables(OBLONG, "\tsome\nfar\thgih")).toThrow('"hgih", for far and some');
  expect(() => tables(OBLONG, "\tsome\nremote\tlow")).toThrow('no row or column is called "remote"');
  expect(() => tables(ALIKE, "low\tlow", [0, 2])).toThrow("do not fit");
});

test("a blank cell, pasted alone, removes a rule", () => {
  const sheet = { ...OBLONG, cells: OBLONG.cells.map((row) => row.map(() => "low")) };
  expect(tables(sheet, "\r\n", [1, 1])).toEqual(["lll l-l"]);
});

test.each([
  ["0,5\r\n3\r\n", ["0.5,,,3,,"]],
  ["1,2\n3,4", ["1.2,,,3.4,,", "1,2,,3,4,"]],
  ["1.5,2\n3,4", ["1.5,2,,3,4,"]],
  ["1,5;2\n3;-4e1", ["1.5,2,,3,-40,"]],
  ["1,2,3", ["1,2,3,,,"]],
])("the numbers %j are read in every way that they can be meant", (text, expected) => {
  expect(readingsOf(OBLONG, text, [0, 0], "numbers").map(({ cells }) => `${cells}`)).toEqual(expected);
});
