/** A tree of deciders as cards, from its root on the left. Each row of a card may lead to another card. */

import type { DecisionSummary } from "../api/types";
import { type DeciderKind, deciderKind, listedBy, summaryOf } from "../document/deciders";
import { deciderUsed } from "../document/namedParts";
import { actionsOf } from "../document/names";
import { brief, clamped, scoreText, sum } from "../document/numbers";
import { type Fields, fieldsOf, listOf, namesOf, own, type Path, pointer, valueAt } from "../document/paths";

export interface Line {
  text: string;
  figure?: string;
  /** The action that it stands for. */
  action?: string;
  isLit?: boolean;
  isInner?: boolean;
  child?: Path;
}

export interface Card {
  id: string;
  kind: DeciderKind | "layer" | "use";
  title: string;
  lines: Line[];
  isAsked: boolean;
  /** For an action that was asked, and is not available. */
  isPassedOver: boolean;
  x: number;
  y: number;
  width: number;
  height: number;
}

export interface Limb {
  from: Card;
  line: number;
  to: Card;
}

export const [HEADER, LINE] = [30, 22];
const [NARROWEST, WIDEST, CHARACTER, ACROSS, BETWEEN] = [96, 300, 7.2, 36, 10];
const MOST_LINES = 12;

const fewer = (lines: Line[]): Line[] =>
  lines.length <= MOST_LINES
    ? lines
    : [...lines.filter((line, index) => line.isLit || index < MOST_LINES - 2), { text: `${lines.length} in all` }];

function searchLines(decider: Fields, path: Path, decision?: DecisionSummary): Line[] {
  const readings = own(decision?.deciders, pointer(path))?.goals;
  const goals = "plan" in decider ? listOf(decider.goals).map((goal) => fieldsOf(goal).reach) : [decider.maximize];
  return goals.flatMap((goal, index) => {
    const { outcome = "not asked now", steps = [] } = readings?.[index] ?? {};
    const cost = steps.at(-1)?.total;
    const costs = steps.map(({ total }, step) =>
      total === null ? undefined : `+${brief(total - (steps[step - 1]?.total ?? 0))}`,
    );
    return [
      {
        text: `${goal}`,
        figure: steps.length ? (cost === null ? "" : `costs ${brief(cost ?? 0)}`) : outcome,
        isLit: steps.length > 0,
      },
      ...fewer(steps.map(({ action }, step) => ({ text: action, action, figure: costs[step], isInner: true }))),
    ];
  });
}

function contentOf(root: Fields, path: Path, decision?: DecisionSummary): Pick<Card, "kind" | "title" | "lines"> {
  const written = valueAt(root, path);
  const [decider, reading] = [fieldsOf(written), own(decision?.deciders, pointer(path))];
  if (path[0] === "layers" && path.length === 2) {
    const figure = decision?.choices.find(({ layer }) => layer === path[1])?.held ? "held" : undefined;
    const text = decider.every ? `every ${decider.every} s` : "at every decision";
    return { kind: "layer", title: `${path[1]}`, lines: [{ text, figure, child: [...path, "decide"] }] };
  }
  const used = deciderUsed(root, written);
  if (used) {
    const line = {
      text: summaryOf(valueAt(root, ["deciders", used])),
      figure: reading?.state ?? reading?.action ?? "",
    };
    return { kind: "use", title: used, lines: [line] };
  }
  const kind = deciderKind(written);
  const branch = (text: string, ...below: Path): Line => ({ text, child: [...path, ...below] });
  const otherwise = (text: string) => (decider.else === undefined ? [] : [branch(text, "else")]);
  const card = (title: unknown, lines: Line[]) => ({ kind, title: `${title}`, lines });
  switch (kind) {
    case "action":
      return card(written, []);
    case "if":
      return card(`${decider.if}?`, [branch("yes", "then"), ...otherwise("no")]);
    case "switch":
      return card(`By ${decider.switch}`, [
        ...namesOf(decider.cases).map((value) => branch(value, "cases", value)),
        ...otherwise("otherwise"),
      ]);
    case "rules":
      return card(
        "The first rule that holds",
        listOf(decider.rules).map((rule, index) =>
          branch(`${index + 1}. ${fieldsOf(rule).if ?? "always"}`, "rules", index, "then"),
        ),
      );
    case "machine":
      return card(
        decider.machine,
        fewer(namesOf(decider.states).map((text) => ({ text, isLit: text === reading?.state }))),
      );
    case "plan":
      return card("Plan", [...searchLines(decider, path, decision), ...otherwise("otherwise")]);
    case "lookahead":
      return card(`Look ${decider.depth} ahead`, searchLines(decider, path, decision));
    case "utility": {
      const options = (listedBy(written) ?? actionsOf(root)).map((action) => {
        const best = decision?.options.find((option) => option.action === action && option.available);
        return { text: action, action, figure: best ? scoreText(best.score) : "–", isLit: action === reading?.action };
      });
      return card(decider.select === "weighted" ? "At random, by score" : "The highest score", [
        ...fewer(options),
        ...otherwise("otherwise"),
      ]);
    }
  }
}

/** Figures get fixed room, so that the cards hold still while the what-if changes. */
function widthOf({ kind, title, lines }: Pick<Card, "kind" | "title" | "lines">): number {
  const figures = { utility: 7, plan: 13, lookahead: 8, layer: 4, use: 9 }[kind as string] ?? 0;
  const lengths = lines.filter((line) => !line.isInner).map((line) => line.text.length + figures);
  return clamped(CHARACTER * Math.max(title.length + 4, ...lengths) + 18, NARROWEST, WIDEST);
}

export function treeOf(root: Fields, path: Path, decision?: DecisionSummary): { cards: Card[]; limbs: Limb[] } {
  const [cards, limbs] = [[] as Card[], [] as Limb[]];

  /** Gives the card, and the bottom of all that hangs from it. */
  function place(at: Path, x: number, top: number): [Card, number] {
    const content = contentOf(root, at, decision);
    const [id, width] = [pointer(at), widthOf(content)];
    const height = HEADER + LINE * content.lines.length + (content.lines.length ? 4 : 0);
    const isAsked = !!own(decision?.deciders, content.kind === "layer" ? `${id}/decide` : id);
    const isPassedOver = content.kind === "action" && own(decision?.deciders, id)?.action === null;
    const card: Card = { ...content, id, isAsked, isPassedOver, x, y: top, width, height };
    cards.push(card);
    let bottom = top;
    const offsets: number[] = [];
    content.lines.forEach((line, index) => {
      if (!line.child) return;
      const [child, below] = place(line.child, x + width + ACROSS, bottom);
      limbs.push({ from: card, line: index, to: child });
      line.isLit = child.isAsked;
      offsets.push(child.y + HEADER / 2 - HEADER - LINE * (index + 0.5));
      bottom = below;
    });
    if (offsets.length) card.y = Math.max(top, sum(offsets) / offsets.length);
    return [card, Math.max(bottom, card.y + height + BETWEEN)];
  }

  const roots =
    path.length === 1 && path[0] === "layers" ? namesOf(root.layers).map((name) => ["layers", name]) : [path];
  roots.reduce((top, each) => place(each, 0, top)[1] + BETWEEN, 0);
  return { cards, limbs };
}
