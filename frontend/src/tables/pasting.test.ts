import { expect, test } from "vitest";
import { clipboardText } from "../sheets/clipboard";
import type { Block, Position } from "../sheets/Grid";
import { cellText, columnsOf, declarationFor, parseCell } from "./columns";
import { pasted } from "./pasting";

const root = {
  tables: {
    ability: {
      columns: {
        reach: {},
        element: { values: ["steel", "deep_ice"], default: "steel" },
        marks: { tags: ["wet", "oiled"], default: ["wet"] },
        offset: { type: "vector" },
        loud: { type: "bool" },
        follow: { of: "ability" },
      },
      rows: { slash: {}, ember: {}, "=sum": {} },
    },
  },
};
const columns = columnsOf(root, "ability");
const target = { root, name: "ability", columns, rows: ["slash", "ember", "=sum"], shown: ["ember", "slash"] };

function cellsOf(text: string, at: Position, block?: Block, adopted?: string[]) {
  const { cells } = pasted(target, text, at, block, adopted);
  return Object.fromEntries([...cells].map(([row, held]) => [row, Object.fromEntries(held)]));
}

test.each<[string, Position, object]>([
  ["1,5\r\n2\r\n", [0, 0], { ember: { reach: 1.5 }, slash: { reach: 2 } }],
  ["Deep Ice\tOiled, wet\n", [1, 1], { slash: { element: "deep_ice", marks: ["wet", "oiled"] } }],
  ["Slash\t3\n\nkick\t1", [0, -1], { slash: { reach: 3 }, kick: { reach: 1 } }],
  [
    "Act one\t\nName\tReach (m)\tFollow\nkick\t1\tjab\njab\t2\t",
    [1, 3],
    { kick: { reach: 1, follow: "jab" }, jab: { reach: 2 } },
  ],
  ["name;loud\nember;WAHR", [0, 0], { ember: { loud: true } }],
  ["loud\treach\nno\t4", [1, 2], { slash: { loud: false, reach: 4 } }],
])("%j is placed by its headings, or else from the selected cell", (text, at, cells) => {
  expect(cellsOf(text, at)).toEqual(cells);
});

test("one cell fills a block", () => {
  const block = { rows: target.shown, columns: ["reach"], hasNames: false };
  expect(cellsOf("7\r\n", [0, 0], block)).toEqual({ ember: { reach: 7 }, slash: { reach: 7 } });
});

test.each<[string, Position, string]>([
  ["1\nfar", [0, 0], '"far", the reach of slash, is not a number'],
  ["1,500\n2", [0, 0], '"1,500", the reach of ember, is not a number'],
  ["fire\n", [0, 1], "is not one of steel and deep_ice"],
  ["1\n2\n3", [0, 0], "3 rows do not fit"],
  ["slash\tember", [0, 5], "more cells in a row than columns"],
  ["a\t1\na\t2", [0, -1], '"a" is there twice'],
])("%j is refused whole", (text, at, message) => {
  expect(() => cellsOf(text, at)).toThrow(message);
});

test("a title that the table lacks is offered with a type that reads its cells, and a default for the other rows", () => {
  const text = "name\tCast Time\ttip\nslash\t2\tSo quick";
  expect(pasted(target, text, [0, 0]).strangers).toEqual([
    { title: "Cast Time", name: "cast_time", declaration: { range: [0, 2], default: 0 } },
    { title: "tip", name: "tip" },
  ]);
  expect(cellsOf(text, [0, 0], undefined, ["cast_time"])).toEqual({ slash: { cast_time: 2 } });
  expect([["Fire", "ice"], ["a|b", "b"], ["yes", ""], ["(1, 2)"]].map(declarationFor)).toEqual([
    { values: ["fire", "ice"] },
    { tags: ["a", "b"] },
    { type: "bool", default: false },
    { type: "vector" },
  ]);
});

test("what is copied pastes back as it was, and no spreadsheet takes it for a formula", () => {
  const row: Record<string, unknown> = {
    reach: -1.5,
    element: "steel",
    marks: [],
    offset: [-1, 2.5],
    loud: false,
    follow: "=sum",
  };
  const text = clipboardText([["=sum", ...columns.map((column) => cellText(column, row[column.name]))]]);
  expect(text).toBe("'=sum\t-1.5\tsteel\tnone\t(-1, 2.5)\tFALSE\t'=sum");
  expect(cellsOf(text, [0, -1])).toEqual({ "=sum": row });
  expect(columns.map((column) => parseCell(column, " "))).toEqual(columns.map(() => undefined));
});
