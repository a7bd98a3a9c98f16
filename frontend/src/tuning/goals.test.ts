import { expect, test } from "vitest";
import type { TuningChoices } from "../api/types";
import { firstGoal, goalHint } from "./goals";

const recorded = (count: number): TuningChoices => ({
  numbers: [],
  worlds: [],
  scenarios: 2,
  recorded_decisions: count,
  decisions_needed: 10,
  remarks: [],
});

test("the dialog starts on a recording only if that is long enough to imitate", () => {
  expect([0, 9, 10].map((count) => firstGoal(recorded(count)))).toEqual(["scenarios", "scenarios", "imitate"]);
  expect(goalHint("scout", "imitate", recorded(9))).toContain("needs 10 decisions, and the live recording has 9.");
});

test("the last goal is offered again while it is possible", () => {
  expect(firstGoal(recorded(10), "scenarios")).toBe("scenarios");
  expect(firstGoal(recorded(9), "imitate")).toBe("scenarios");
  expect(firstGoal(recorded(10), "world")).toBe("imitate");
});
