import { expect, test } from "vitest";
import type { GraphEdge } from "../api/types";
import { isDrawn } from "./scene";

const fromGroup = (target: string, kind: GraphEdge["kind"]) =>
  isDrawn({ source: "/targets/hero", target, kind, is_lit: false });

test("a group is wired to what counts it, but not to its variables or its actions", () => {
  expect(fromGroup("/values/heroes", "input")).toBe(true);
  expect(fromGroup("/targets/hero/armour", "input")).toBe(false);
  expect(fromGroup("/actions/stab", "for")).toBe(false);
});
