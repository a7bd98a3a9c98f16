import { expect, test } from "vitest";
import { sheetChanges } from "./changes";

const BASE = 'name;reach;tip\r\nslash;1,5;"Quick; light"\r\nember;4;\r\n';

test("rows go by name and columns by title", () => {
  expect(sheetChanges(BASE, "name,tip,reach,cost\nember,,4,\nslash,Quick; light,2,\nkick,,1,3\n")).toEqual({
    columns: ["tip", "reach", "cost"],
    added: ["cost"],
    removed: [],
    isReordered: true,
    rows: [
      { name: "slash", before: ["Quick; light", "1,5", ""], after: ["Quick; light", "2", ""] },
      { name: "kick", after: ["", "1", "3"] },
    ],
  });
});

test("what cells cannot show is left to the text", () => {
  expect(sheetChanges(BASE, BASE.replaceAll("\r", ""))).toBeUndefined();
  expect(sheetChanges(BASE, `${BASE}ember;5;\r\n`)).toBeUndefined();
});

test("a cell that a spreadsheet only writes its own way has not changed", () => {
  expect(sheetChanges(BASE, "name,reach,tip\nslash,1.50,Quick; light\nember,4.5,\n")?.rows).toEqual([
    { name: "ember", before: ["4", ""], after: ["4.5", ""] },
  ]);
});
