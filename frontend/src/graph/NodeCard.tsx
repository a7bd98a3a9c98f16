import { Handle, type NodeProps, Position } from "@xyflow/react";
import { Focus, Package } from "lucide-react";
import { type CSSProperties, memo } from "react";
import type { GraphNode, Reading } from "../api/types";
import { GATE } from "../changes/wiring";
import { targetText } from "../document/groups";
import { partUsedAt } from "../document/namedParts";
import { readingText, scoreText } from "../document/numbers";
import { namesOf, own } from "../document/paths";
import { useTakesDrop } from "../library/dragging";
import { NetworkDrawing } from "../networks/NetworkDrawing";
import { KINDS } from "../nodes/kinds";
import { Bar } from "../plot/Bar";
import { setColour, useActionColour } from "../plot/colours";
import { Plot } from "../plot/Plot";
import { isBorrowed } from "../state/families";
import { useHistogram } from "../state/live";
import { useSeverity } from "../state/problems";
import { useEditor, useNode, useValue } from "../state/store";
import { decidedIds, focusOn } from "../state/whatIf";
import { MOST_OUTPUT_ROWS, OVERVIEW, sceneOf } from "./scene";

export const hasOutlet = (kind: string): boolean => !["decision", "layer", "outputs"].includes(kind);
export const hasInlet = (kind: string): boolean => !["input", "group", "table", "curve", "lookup"].includes(kind);
const isCalled = (kind: string): boolean => kind === "function" || kind === "lookup";

function headline({ kind, value, type, is_available }: GraphNode): string {
  if (!hasOutlet(kind) || kind === "network" || isCalled(kind)) return "";
  if (kind === "event") return value ? `× ${value}` : "";
  if (kind === "group" || kind === "table") return `× ${value}`;
  if (kind === "rule_set") return `${value} firing`;
  if (kind === "action" && !is_available) return "–";
  const isScore = kind === "action" || kind === "consideration" || kind === "curve";
  return isScore && typeof value === "number" ? scoreText(value) : readingText(value, type === "bool");
}

/** It follows its own node alone, so an edit redraws only the cards that it changes. */
export const NodeCard = memo(
  function NodeCard({ id }: NodeProps) {
    const shown = useNode(id);
    // With no member on show beside it, an action stands for its best option.
    const isAlone = useEditor((now) => sceneOf(now) === OVERVIEW);
    const node =
      isAlone && shown?.best
        ? { ...shown, value: shown.best.score, is_available: true, bars: shown.groups.length ? [] : shown.bars }
        : isAlone && shown?.groups.length
          ? { ...shown, bars: [] }
          : shown;
    const colour = useActionColour(
      node?.kind === "decision" || node?.kind === "layer" ? node.value : node?.path[0] === "actions" && node.path[1],
    );
    const severity = useSeverity(id);
    const takesDrop = useTakesDrop(id);
    const used = useEditor((now) => shown?.kind === "consideration" && partUsedAt(now.document, shown.path)?.[1]);
    const isOfSelected = useEditor((now) => now.nodes[now.selected ?? ""]?.uses?.some((use) => use.id === id));
    const lender = useEditor(({ through }) => (node && isBorrowed(through, node.path) ? through?.name : undefined));
    if (!node) return null;
    const { kind } = node;
    const { label, icon: Icon } = used ? { label: `Use of ${used}:`, icon: Package } : KINDS[kind];
    return (
      <div
        className="node"
        data-kind={kind}
        data-lit={node.is_lit || undefined}
        data-unavailable={!node.is_available || undefined}
        data-inherited={node.inherited_from ?? undefined}
        data-borrowed={lender}
        data-severity={severity}
        data-takes-drop={takesDrop}
        data-of-selected={isOfSelected || undefined}
        style={{ "--colour": colour } as CSSProperties}
      >
        <header title={`${label} ${node.name}${lender ? `, which ${lender} defines` : ""}`}>
          <Icon size={12} />
          <span className="grow">{kind === "input" ? node.path.at(-1) : node.name}</span>
          <b className={typeof node.value === "number" ? undefined : "grow wordy"}>{headline(node)}</b>
        </header>
        {kind === "action" ? <ActionBody node={node} isAlone={isAlone} /> : <Body node={node} colour={colour} />}
        {hasInlet(kind) && <Handle type="target" position={Position.Left} isConnectableStart={false} />}
        {kind === "action" && (
          <Handle
            type="target"
            id={GATE}
            position={Position.Left}
            className="gate"
            title="Only when"
            isConnectableStart={false}
          />
        )}
        {isCalled(kind) ? (
          <Handle type="source" position={Position.Right} isConnectable={false} />
        ) : (
          hasOutlet(kind) && <Handle type="source" position={Position.Right} title="Drag a wire from here" />
        )}
      </div>
    );
  },
  (a, b) => a.id === b.id,
);

function Body({ node, colour }: { node: GraphNode; colour?: string }) {
  const plot = useEditor((now) => now.graphView?.plots[node.plot ?? ""]);
  const histogram = useHistogram(node.id);
  const { kind, sets, value } = node;
  if (kind === "decision" || kind === "layer") return <DecisionBody layer={kind === "layer" ? node.name : ""} />;
  if (kind === "outputs") return <OutputsBody />;
  if (kind === "function") return <FunctionBody node={node} />;
  if (kind === "lookup") return <LookupBody node={node} />;
  if (kind === "rule_set") return <Columns heights={node.bars} />;
  if (kind === "network") return <NetworkDrawing path={node.path} width={148} height={92} />;
  if (kind === "network_output") return <NetworkOutputBody node={node} />;
  if (plot?.series.length) {
    const degrees = kind === "fuzzy_output" ? undefined : sets.map((each) => each.degree);
    return (
      <Plot
        plot={plot}
        width={148}
        height={48}
        label=""
        point={node.point}
        degrees={degrees}
        colour={colour}
        histogram={histogram}
      />
    );
  }
  if (sets.length) return <Columns heights={sets.map((each) => each.degree ?? 0)} areSets />;
  const [low = 0, high = 1] = plot?.x_range ?? [];
  if (typeof value === "number" && (plot || node.type === "bool")) return <Bar share={(value - low) / (high - low)} />;
  return kind === "group" || kind === "table" ? null : (
    <small className="grow">
      {node.groups.length > 1 ? `each ${node.groups.join(" × ")}` : node.type === "enum" ? "choice" : node.type}
    </small>
  );
}

function FunctionBody({ node }: { node: GraphNode }) {
  return <small className="grow">({namesOf(useValue([...node.path, "parameters"])).join(", ")})</small>;
}

function LookupBody({ node }: { node: GraphNode }) {
  return <small className="grow">{namesOf(useValue([...node.path, "cells"])).join(", ") || "no cells"}</small>;
}

function NetworkOutputBody({ node }: { node: GraphNode }) {
  const [low, high] = node.bounds ?? [];
  if (low === undefined || high === undefined || typeof node.value !== "number") return <small>number</small>;
  return <Bar share={(node.value - low) / (high - low)} />;
}

function Columns({ heights, areSets }: { heights: number[]; areSets?: boolean }) {
  return (
    <div className="node-columns" aria-hidden>
      {heights.map((height, index) => (
        <span
          key={index}
          style={
            {
              "--height": `${Math.min(height, 1) * 100}%`,
              color: areSets ? setColour(index, heights.length) : undefined,
            } as CSSProperties
          }
        />
      ))}
    </div>
  );
}

function ActionBody({ node, isAlone }: { node: GraphNode; isAlone: boolean }) {
  const { groups, best, is_available: isAvailable } = node;
  const target = useEditor((now) => {
    const members = isAlone ? best?.members : now.graphView?.members;
    const ids = groups.map((group) => decidedIds(group, now)[own(members, group) ?? -1]);
    return ids.length && !ids.includes(undefined) ? ids.join(" · ") : undefined;
  });
  const empty = useEditor((now) => groups.find((group) => own(now.graphView?.members, group) === undefined));
  const absence = empty ? `no ${empty}` : "not available";
  const note = target === undefined ? (isAvailable ? "" : absence) : `${isAvailable ? "" : "not "}on ${target}`;
  return (
    <>
      <Bar share={node.is_available ? Number(node.value) : 0} colour="var(--colour)" />
      <div className="line">
        <small className="grow" title={note}>
          {note}
        </small>
        <Columns heights={node.bars} />
        <button
          type="button"
          className="plain-button nodrag node-focus"
          aria-label={`Focus on ${node.name}`}
          title="Show only what feeds it"
          onClick={() => focusOn(node.id)}
        >
          <Focus size={13} />
        </button>
      </div>
    </>
  );
}

function DecisionBody({ layer }: { layer: string }) {
  const choice = useEditor((now) => now.graphView?.decision.choices.find((each) => each.layer === layer));
  const [action, target] = [choice?.action, targetText(choice ?? {})];
  return (
    <output className="node-decision" aria-label={layer ? `Chosen in ${layer}` : "Chosen action"}>
      {action ?? "nothing"} {target && <small title={target}>{target}</small>}
    </output>
  );
}

function OutputsBody() {
  const outputs = useEditor((now) => now.graphView?.decision.outputs);
  return namesOf(useValue(["outputs"]))
    .slice(0, MOST_OUTPUT_ROWS)
    .map((name) => (
      <div className="line node-output" key={name}>
        <small className="grow">{name}</small>
        <b>{readingText(own(outputs, name) as Reading)}</b>
      </div>
    ));
}
