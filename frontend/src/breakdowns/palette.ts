import type { Breakdown, GraphNode } from "../api/types";
import { brief, clamped, extentOf, type Range, scoreText } from "../document/numbers";
import { actionColour, heatColour } from "../plot/colours";

export interface Palette {
  colourOf: (cell: number) => string;
  /** For text on that colour. */
  inkOf: (cell: number) => string;
  textOf: (cell: number | null | undefined) => string;
  /** Those of a ramp, or else the names and colours that occur. */
  ends?: Range;
  swatches: { name: string; colour: string }[];
  /** What an empty cell means, if there is one. */
  gap?: string;
}

const [DARK_INK, LIGHT_INK] = ["#11151c", "#fff"];

let appeared = { names: "", cells: [] as number[] };

/** The first colours are the easiest to tell apart, so those that occur take them, and keep them through a drag. */
function inOrderOfAppearance(names: string[], cells: number[]): number[] {
  const earlier = appeared.names === names.join() ? appeared.cells : [];
  appeared = { names: names.join(), cells: [...new Set([...earlier, ...cells])] };
  return appeared.cells;
}

/** One scale for all the breakdowns of a subject. */
export function paletteOf(node: GraphNode | undefined, breakdowns: Breakdown[]): Palette {
  const cells = breakdowns.flatMap((each) => each.cells);
  const present = cells.filter((cell) => cell !== null);
  const nothing = node?.kind === "action" ? "not available" : "no value";
  const gap = present.length < cells.length ? nothing : undefined;
  const isTruth = node?.type === "bool" && present.every((cell) => cell === 0 || cell === 1);
  const names = isTruth ? ["false", "true"] : (breakdowns[0]?.categories ?? []);
  const isScore = node?.kind === "action" || node?.kind === "consideration";
  const textOf = (cell: number | null | undefined) =>
    typeof cell === "number" ? (names[cell] ?? (isScore ? scoreText(cell) : brief(cell))) : nothing;

  if (names.length) {
    const shown = [...new Set(present)].sort((a, b) => a - b);
    const order = inOrderOfAppearance(names, shown);
    const colourOf = (cell: number) => (isTruth ? heatColour(cell) : actionColour(order.indexOf(cell)));
    const swatches = shown.map((cell) => ({ name: textOf(cell), colour: colourOf(cell) }));
    return {
      colourOf,
      inkOf: (cell) => ((isTruth ? cell : order.indexOf(cell)) ? DARK_INK : LIGHT_INK),
      textOf,
      swatches,
      gap,
    };
  }
  const [low, high] = extentOf(present);
  // One value alone is placed against 0, so that all 1 does not look like all 0.
  const ends: Range = low < high ? [low, high] : [Math.min(low, 0), Math.max(high, low ? 0 : 1)];
  const shareOf = (cell: number) => clamped((cell - ends[0]) / (ends[1] - ends[0]), 0, 1);
  return {
    colourOf: (cell) => heatColour(shareOf(cell)),
    inkOf: (cell) => (shareOf(cell) > 0.55 ? DARK_INK : LIGHT_INK),
    textOf,
    ends: present.length ? ends : undefined,
    swatches: [],
    gap,
  };
}
