import { expect, test } from "vitest";
import type { Workspace } from "../api/types";
import { descendantsOf } from "./families";

test("descendants are found through abstract ones, and past a cycle", () => {
  const brain = (name: string, parents: string[], isAbstract = false) => ({ name, parents, is_abstract: isAbstract });
  const brains = [
    brain("archer", ["ranged"]),
    brain("dog", []),
    brain("knight", ["unit", "dog"]),
    brain("ranged", ["unit"], true),
    brain("unit", ["archer"], true),
  ];
  expect(descendantsOf("unit", { workspace: { brains } as Workspace })).toEqual(["archer", "knight"]);
});
