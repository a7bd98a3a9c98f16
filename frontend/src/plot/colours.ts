import { scaleLinear } from "d3-scale";
import { actionsOf } from "../document/names";
import type { Fields } from "../document/paths";
import { useEditor } from "../state/store";

// Okabe and Ito's colours, then some of Paul Tol's. Both sets were made to be told apart by colour-blind people.
const ACTIONS = [
  ...["#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#d9c400"],
  ...["#6f5bd0", "#999933", "#aa4499", "#44aa99", "#8c8c8c"],
];

// From cool to warm, since sets usually run from low to high.
const SETS = ["#0072b2", "#56b4e9", "#009e73", "#d9c400", "#e69f00", "#d55e00", "#cc79a7"];
const SPREADS = [[0], [0, 4], [0, 2, 4], [0, 2, 4, 6], [0, 1, 2, 4, 5], [0, 1, 2, 3, 4, 5]];

export const actionColour = (index: number): string => ACTIONS[index % ACTIONS.length] ?? "var(--muted)";

export const setColour = (index: number, count: number): string =>
  SETS[SPREADS[count - 1]?.[index] ?? index % SETS.length] ?? "var(--muted)";

const colours = new WeakMap<object, Map<string, string>>();

/** An action's one colour, everywhere. */
export function colourIn(document: Fields | null, action: unknown): string | undefined {
  if (!document || typeof action !== "string") return undefined;
  const known = colours.get(document) ?? new Map(actionsOf(document).map((name, index) => [name, actionColour(index)]));
  colours.set(document, known);
  return known.get(action);
}

export const useActionColour = (action: unknown): string | undefined =>
  useEditor(({ document }) => colourIn(document, action));

// Five stops of viridis, whose lightness rises evenly.
export const HEAT = ["#440154", "#3b528b", "#21918c", "#5ec962", "#fde725"];

const SHADES = 64;
const ramp = scaleLinear(
  HEAT.map((_, index) => index / (HEAT.length - 1)),
  HEAT,
);
const shades = Array.from({ length: SHADES + 1 }, (_, index) => ramp(index / SHADES));

/** `share` is from 0 to 1. */
export const heatColour = (share: number): string => shades[Math.round(SHADES * share)] ?? "";
