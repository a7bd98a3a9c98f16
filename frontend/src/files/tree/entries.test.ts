import { expect, test } from "vitest";
import { afterMoves, canMove, filtered, matching, type Row, rowsOf, treeOf } from "./entries";

const brain = (file: string, problems: string[] = []) => ({
  ...{ file, problems, etag: "", parents: [], sheets: [], is_abstract: false, is_writable: true },
  name: file.replace(/.*\/|\.yaml/g, ""),
});
const content = {
  brains: [
    brain("npcs/orc_10.yaml"),
    brain("npcs/orc_2.yaml"),
    brain("npcs/town/Smith.yaml", ["bad"]),
    brain("constructor.yaml"),
  ],
  folders: ["empty", "npcs", "npcs/town"],
  world_files: ["npcs/arena.world.yaml"],
};
const tree = treeOf(content, ["orc_2", "gone"], { Smith: "new", orc_10: "ignored" });
const drawn = (rows: Row[]) => rows.map(({ entry, depth }) => " ".repeat(depth) + entry.name);

test("folders come first, then brains as people count, then worlds", () => {
  const all = ["empty", "npcs", " town", "  Smith", " orc_2", " orc_10", " arena", "constructor", "gone"];
  expect(drawn(rowsOf(tree, () => true))).toEqual(all);
  expect(drawn(rowsOf(tree, (path) => path !== "npcs"))).toEqual(["empty", "npcs", "constructor", "gone"]);
});

test("a folder counts all that lies in it, however deep", () => {
  expect(tree.children[1]?.counts).toEqual({ brains: 3, unsaved: 1, changed: 1, broken: 1 });
  expect(tree.children[2]?.counts).toEqual({ brains: 1, unsaved: 0, changed: 0, broken: 0 });
});

test("a search takes words of the name and of its folders", () => {
  const found = (query: string) => drawn(rowsOf(filtered(tree, matching(query)), () => true));
  expect(found("smi NPC")).toEqual(["npcs", " town", "  Smith"]);
  expect(found("town")).toEqual(["npcs", " town", "  Smith"]);
  expect(found("yaml")).toEqual([]);
});

test("a move must change something, and takes along what is inside", () => {
  expect([canMove(["npcs"], "npcs/town"), canMove(["npcs/a.yaml"], "npcs"), canMove(["npcs"], "npcs2")]).toEqual([
    false,
    false,
    true,
  ]);
  expect(["npcs/town", "npcs2"].map((path) => afterMoves(path, { npcs: "a/b" }))).toEqual(["a/b/town", "npcs2"]);
});
