import { expect, test } from "vitest";
import type { Path } from "../document/paths";
import { NOTHING_SHOWN } from "./store";
import { whatIfAsOf, whatIfFor } from "./whatIf";

const REQUEST = {
  inputs: { hunger: 77, mood: "calm" },
  targets: { foes: [{ id: 1, gap: 3 }] },
  events: [{ type: "hit", damage: 4 }],
  ended: [{ action: "flee" }],
};
const SET = { ...NOTHING_SHOWN, whatIf: REQUEST, history: [REQUEST], members: { foes: 0 } };

test.each<[Path, string]>([
  [["inputs", "hunger"], "hunger"],
  [["inputs", "mood", "values", 0], "calm"],
  [["targets", "foes"], "foes"],
  [["targets", "foes", "gap"], "gap"],
  [["events", "hit"], "hit"],
  [["events", "hit", "fields", "damage"], "damage"],
  [["actions", "flee"], "flee"],
])("a what-if follows a rename of %j, and its undoing", (path, old) => {
  const { whatIf, history, members } = SET;
  const renamed = whatIfAsOf(SET, [{ id: 1, paths: [path], old, to: "fresh" }]);
  const expected = JSON.parse(JSON.stringify([whatIf, history, members]).replaceAll(old, "fresh"));
  expect([renamed.whatIf, renamed.history, renamed.members]).toEqual(expected);
  expect(whatIfAsOf(renamed, []).whatIf).toEqual(REQUEST);
});

test("a set that is called like a variable's value leaves that alone", () => {
  const rename = { id: 1, paths: [["inputs", "hunger", "sets", "calm"]], old: "calm", to: "fresh" };
  expect(whatIfAsOf(SET, [rename]).whatIf).toEqual(REQUEST);
});

const [RANGE, MOOD] = [{ range: [0, 100] }, { values: ["calm", "wild"] }];
const DOCUMENT = { inputs: { hunger: RANGE, mood: MOOD }, targets: { foes: { gap: RANGE } } };

test.each(["hunger", "foes", "gap"])("a what-if follows %s as it is retyped in the YAML", (old) => {
  const retyped = (value: unknown) => JSON.parse(JSON.stringify(value).replaceAll(old, "fresh"));
  const { whatIf, history, members } = whatIfFor({ ...SET, document: DOCUMENT }, retyped(DOCUMENT), []);
  expect([whatIf, history, members]).toEqual(retyped([SET.whatIf, SET.history, SET.members]));
});

test.each([
  ["another definition", { fear: { range: [0, 1] }, mood: MOOD }],
  ["another position", { mood: MOOD, fear: RANGE }],
  ["one more", { fear: RANGE, mood: MOOD, hunger: RANGE }],
  ["two names", { fear: RANGE, temper: MOOD }],
])("inputs with %s are not taken for a rename", (_, inputs) => {
  expect(whatIfFor({ ...SET, document: DOCUMENT }, { ...DOCUMENT, inputs }, []).whatIf).toBe(REQUEST);
});
