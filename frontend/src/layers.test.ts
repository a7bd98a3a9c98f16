import { expect, test } from "vitest";

/** The folders, from the bottom up. Each imports only from the layers before its own. */
const LAYERS = [
  ["browser"],
  ["api"],
  ["document"],
  ["state"],
  ["dialogs", "expressions", "panels", "plot"],
  ["fields", "nodes", "yaml"],
  ["sheets"],
  ["analysis", "changes", "curves", "map", "networks", "scenarios", "tuning"],
  ["library"],
  ["files", "graph", "live", "rules", "sets", "whatif"],
  ["breakdowns", "flow", "lookups", "memory", "playground", "tables"],
  ["board", "inspector"],
  ["shell"],
];

const SOURCES = import.meta.glob<string>("./*/**/*.{ts,tsx}", { query: "?raw", import: "default", eager: true });

const folderOf = ({ pathname }: URL) => pathname.split("/")[1] ?? "";
const layerOf = (file: URL) => LAYERS.findIndex((layer) => layer.includes(folderOf(file)));
const urlOf = (path: string) => new URL(path, "file:///");

test("every folder has a layer", () => {
  expect(new Set(Object.keys(SOURCES).map(urlOf).map(folderOf))).toEqual(new Set(LAYERS.flat()));
});

test("imports between folders run one way", () => {
  const wrong = Object.entries(SOURCES).flatMap(([path, source]) => {
    const file = urlOf(path);
    return [...source.matchAll(/(?:from |import |import\()"(\.[^"]+)"/g)]
      .map(([, specifier = ""]) => new URL(specifier, file))
      .filter((imported) => folderOf(imported) !== folderOf(file) && layerOf(imported) >= layerOf(file))
      .map((imported) => `${file.pathname} imports ${imported.pathname}`);
  });
  expect(wrong).toEqual([]);
});
