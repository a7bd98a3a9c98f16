import { expect, test } from "vitest";
import { combinedCells } from "./cellMerging";

const BASE = 'name,reach,loud,tip\nslash,1.50,false,"Quick, light"\nember,4,true,\nkick,1,,\n';
const MINE = BASE.replace("4", "4.5");

test("changes to different cells are combined, even in one row", () => {
  const mine = MINE.replace("1.50", "2");
  expect(combinedCells(mine, BASE, BASE.replace("light", "sharp"))).toBe(mine.replace("light", "sharp"));
});

test("a spreadsheet may sort the rows, move the columns and write every cell its own way", () => {
  const theirs = "\ufeffname;tip;reach;loud\r\nember;;4;TRUE\r\nkick;;2;\r\nslash;Quick, light;1,5;FALSE\r\n";
  expect(combinedCells(MINE.replace("Quick,", "Quick;"), BASE, theirs)).toBe(
    theirs.replace("4", "4,5").replace("Quick, light", '"Quick; light"'),
  );
});

test("both may add rows and columns, and remove them", () => {
  const mine = 'name,reach,loud,tip,cost\nslash,1.50,false,"Quick, light",\nember,4,true,,3\nbite,1,,,2\n';
  expect(combinedCells(mine, BASE, "name,reach,loud\nslash,1.50,false\nember,5,true\nkick,1,\nspit,2,\n")).toBe(
    "name,reach,loud,cost\nslash,1.50,false,\nember,5,true,3\nbite,1,,2\nspit,2,,\n",
  );
});

test("what only a person can decide is not combined", () => {
  expect(combinedCells(MINE, BASE, BASE.replace("4", "3"))).toBeUndefined();
  expect(combinedCells(MINE, BASE, BASE.replace("ember", "spark"))).toBeUndefined();
  expect(combinedCells(BASE.replace("kick,1,,\n", ""), BASE, BASE.replace("1,,", "1,,Rude"))).toBeUndefined();
  expect(combinedCells("name,a\ny,1\nx,1\nz,1", "name,a\nx,1\ny,1\nz,1", "name,a\nz,1\ny,1\nx,1")).toBeUndefined();
});
