import { expect, test } from "vitest";
import type { GraphNode, Vocabulary } from "../api/types";
import { update } from "../state/store";
import { completionsFor } from "./completion";
import { tokensOf } from "./highlighting";

const ROOT = {
  inputs: { status: { tags: ["wet", "oiled"] } },
  targets: { enemy: { position: { type: "vector" }, weapon: { of: "ability" } } },
  tables: { ability: { columns: { reach: {}, school: { values: ["arms"] } }, rows: { slash: {}, fireball: {} } } },
  values: { nearest: "best(-threat)", threat: "enemy.weapon.reach" },
};
const VOCABULARY = { keywords: ["is", "and", "where"], hedges: ["not"], functions: [] } as unknown as Vocabulary;
const nodes = { "/values/nearest": { of: "enemy", groups: [] }, "/values/threat": { groups: ["enemy"] } };

/** The caret is at the bar, or else at the end. */
function offered(text: string): string[] {
  update({ vocabulary: VOCABULARY, nodes: nodes as unknown as Record<string, GraphNode> });
  const { options } = completionsFor(
    text.split("|")[0] ?? "",
    ROOT,
    VOCABULARY,
    ["values", "new"],
    text.replace("|", ""),
  );
  return options.map(({ label }) => label);
}

test.each([
  ["count(threat > 1 for ", ["enemy", "ability"]],
  ["count(threat > 1 for other ", ["in"]],
  ["count(threat > 1 for other in a", ["ability"]],
  ["count(threat > 1 for enemy ", ["where"]],
  ["count(threat > 1 for other in enemy ", ["where"]],
  ["count(threat > 1 f", ["for"]],
  ["count(enemy) > 1 f", []],
  ["enemy.weapon.", ["enemy.weapon.reach", "enemy.weapon.school"]],
  ["nearest.", ["nearest.position", "nearest.weapon", "nearest.threat"]],
  ["nearest.position.", ["nearest.position.x", "nearest.position.y", "nearest.position.z"]],
  ["sum(other.w| for other in enemy)", ["other.weapon"]],
  ["sum(oth| for other in enemy)", ["other"]],
  ["best(-threat).we", [".weapon"]],
  ["fireball.r", ["fireball.reach"]],
  ["nearest.weapon is ", ["slash", "fireball", "not"]],
  ["nearest.weapon.school is a", ["arms"]],
  ["status is not o", ["oiled"]],
  ["enemy.weapon == fi", ["fireball"]],
  ["enemy.weapon == non", ["none"]],
  ["1.", []],
])("after %s", (text, expected) => {
  expect(offered(text)).toEqual(expected);
});

test("for and in are keywords only where they are the aggregate's", () => {
  const keywordsIn = (text: string) =>
    tokensOf(text, ["and"]).flatMap((token) => (token.kind === "keyword" ? token.text : []));
  expect(keywordsIn("sum(x.a for x in foe) and a == none")).toEqual(["for", "in", "and", "none"]);
  expect(keywordsIn("for + in and for and in")).toEqual(["and", "and"]);
});
