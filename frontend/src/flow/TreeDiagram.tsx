import {
  ChevronRight,
  CircleHelp,
  Layers,
  ListOrdered,
  type LucideIcon,
  Network,
  Package,
  Play,
  Route,
  Split,
  Telescope,
  Trophy,
} from "lucide-react";
import type { CSSProperties } from "react";
import { type Path, pathOf, pointer } from "../document/paths";
import { dragSource, isExtracted, useTakesDrop } from "../library/dragging";
import { useActionColour } from "../plot/colours";
import { useSeverity } from "../state/problems";
import { select, useDocument, useEditor } from "../state/store";
import { Board } from "./Board";
import { useDecisionAt, usePickedUse } from "./shownUse";
import { type Card, HEADER, LINE, type Limb, type Line, treeOf } from "./tree";

const ICONS: Record<Card["kind"], LucideIcon> = {
  action: Play,
  utility: Trophy,
  rules: ListOrdered,
  if: CircleHelp,
  switch: Split,
  machine: Network,
  plan: Route,
  lookahead: Telescope,
  layer: Layers,
  use: Package,
};

function curveOf({ from, line, to }: Limb): string {
  const [x, y, endY] = [from.x + from.width, from.y + HEADER + LINE * (line + 0.5), to.y + HEADER / 2];
  const middle = (x + to.x) / 2;
  return `M${x},${y}C${middle},${y} ${middle},${endY} ${to.x},${endY}`;
}

export function TreeDiagram({ path, fitting }: { path: Path; fitting: unknown }) {
  const decision = useDecisionAt(pointer(path));
  const selected = useEditor((now) => now.selected);
  const { cards, limbs } = treeOf(useDocument() ?? {}, path, decision);
  const pieces = cards.map((card) => {
    const { id, x, y, width, height, title } = card;
    return { id, x, y, width, height, label: title, content: <TreeCard card={card} /> };
  });
  return (
    <Board pieces={pieces} selected={selected} fitting={fitting}>
      <svg className="flow-lines" aria-hidden>
        {limbs.map((limb) => (
          <path key={limb.to.id} d={curveOf(limb)} data-lit={limb.to.isAsked || undefined} />
        ))}
      </svg>
    </Board>
  );
}

function TreeCard({ card: { id, kind, title, lines, isAsked, isPassedOver } }: { card: Card }) {
  const Icon = ICONS[kind];
  const colour = useActionColour(kind === "action" && title);
  const path = pathOf(id, useDocument());
  const isDragged = isExtracted(path);
  const severity = useSeverity(id);
  return (
    <div
      className={`node flow-card ${isDragged ? "nopan" : ""}`}
      {...(isDragged ? dragSource(path) : {})}
      data-takes-drop={useTakesDrop(id)}
      data-kind={kind}
      data-lit={(isAsked && !isPassedOver) || undefined}
      data-unavailable={!isAsked || isPassedOver || undefined}
      data-severity={severity}
      style={{ "--colour": colour } as CSSProperties}
    >
      <header title={isPassedOver ? `${title} is not available` : title}>
        <Icon size={13} />
        <span className="grow" data-struck={isPassedOver || undefined}>
          {title}
        </span>
        {kind === "use" && (
          <button
            type="button"
            className="plain-button nodrag node-focus"
            aria-label={`Open ${title}`}
            title={`Open ${title}`}
            onClick={(event) => {
              event.stopPropagation();
              usePickedUse.setState({ id });
              select(pointer(["deciders", title]));
            }}
          >
            <ChevronRight size={15} />
          </button>
        )}
      </header>
      {lines.map((line, index) => (
        <CardLine key={index} line={line} />
      ))}
    </div>
  );
}

function CardLine({ line: { text, figure, action, isLit, isInner } }: { line: Line }) {
  const colour = useActionColour(action);
  return (
    <div className="line flow-line" title={text} data-lit={isLit || undefined} data-inner={isInner || undefined}>
      {action && <span className="swatch" style={{ background: colour }} />}
      <span className="grow">{text}</span>
      <small>{figure}</small>
    </div>
  );
}
