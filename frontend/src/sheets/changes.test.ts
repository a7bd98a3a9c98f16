import { expect, test } from "vitest";
import { combinedCells } from "../document/merging";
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

test("changes to different cells are combined, even in one row", () => {
  const mine = BASE.replace("1,5", "2").replace("4", "5");
  expect(combinedCells(mine, BASE, BASE.replace("light", "sharp"))).toBe(mine.replace("light", "sharp"));
  expect(combinedCells(mine, BASE, BASE.replace("1,5", "3"))).toBeUndefined();
  expect(combinedCells(mine, BASE, BASE.replace("slash", "stab"))).toBeUndefined();
});
