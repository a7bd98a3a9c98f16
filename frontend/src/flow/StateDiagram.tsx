import { useReactFlow } from "@xyflow/react";
import { Asterisk, ChevronRight, Circle, CirclePlay } from "lucide-react";
import { type ComponentProps, type CSSProperties, type PointerEvent, useState } from "react";
import { read, write } from "../browser/storage";
import { addingTransition, movingEnd, movingStart } from "../changes/deciding";
import { summaryOf, type Transition, transitionsOf } from "../document/deciders";
import { deciderUsed } from "../document/namedParts";
import { fieldsOf, isFields, namesOf, own, type Path, pointer, valueAt } from "../document/paths";
import type { Position } from "../graph/layout";
import { useTakesDrop } from "../library/dragging";
import { useActionColour } from "../plot/colours";
import { storageKey } from "../state/brains";
import { complain } from "../state/notices";
import { edit } from "../state/previews";
import { useSeverity } from "../state/problems";
import { select, state, useEditor, useValue } from "../state/store";
import { type Arrow, arrowBetween, middleOf, ringOf, STATE } from "./arrows";
import { Board } from "./Board";
import { chanceText, type Label, placeLabels } from "./labels";
import { useDecisionAt, usePickedUse } from "./shownUse";

// No state can be called this.
const ANY = "";
const LEAST_DRAG = 6;
const [WIDEST_LABEL, LABEL_PADDING] = [190, 16];

const ruler = document.createElement("canvas").getContext("2d") as CanvasRenderingContext2D;

/** In bold, as it is while its condition holds, so that labels keep still as the what-if changes. */
function labelWidth(text: string): number {
  ruler.font = '650 12px "Inter Variable", sans-serif';
  return Math.min(WIDEST_LABEL, Math.ceil(ruler.measureText(text).width) + LABEL_PADDING);
}

const conditionText = ({ condition }: Transition): string => `${condition ?? "at once"}`;

interface Pull {
  /** The end that stays. */
  anchor: Position;
  onDrop: (name: string) => void;
}

type Pulling = (pull: Pull) => ComponentProps<"button">;

export const positionsKey = (path: Path): string => storageKey("statePositions", state().brain ?? "", pointer(path));

/** Draws a line from an anchor to the pointer, until it is dropped on a state. */
function usePulling(): [[Position, Position] | null, Pulling] {
  const flow = useReactFlow();
  const [line, setLine] = useState<{ pressed: Position; ends: [Position, Position] | null } | null>(null);
  const pulling: Pulling = ({ anchor, onDrop }) => ({
    onPointerDown(event: PointerEvent) {
      event.currentTarget.setPointerCapture(event.pointerId);
      setLine({ pressed: { x: event.clientX, y: event.clientY }, ends: null });
    },
    onPointerMove({ clientX: x, clientY: y }: PointerEvent) {
      if (line && (line.ends || Math.hypot(x - line.pressed.x, y - line.pressed.y) > LEAST_DRAG))
        setLine({ ...line, ends: [anchor, flow.screenToFlowPosition({ x, y })] });
    },
    onPointerUp({ clientX, clientY }: PointerEvent) {
      const under = document.elementsFromPoint(clientX, clientY).find((each) => each.hasAttribute("data-state"));
      setLine(null);
      if (line?.ends && under) onDrop(under.getAttribute("data-state") ?? ANY);
    },
    onPointerCancel: () => setLine(null),
  });
  return [line?.ends ?? null, pulling];
}

const toState = (change: (name: string) => unknown) => (name: string) =>
  name === ANY ? complain("A transition can start from any state, but it has to lead to one.") : change(name);

export function StateDiagram({ path, fitting }: { path: Path; fitting: unknown }) {
  const machine = fieldsOf(useValue(path));
  const selected = useEditor((now) => now.selected);
  const reading = own(useDecisionAt(pointer(path))?.deciders, pointer(path));
  const [moved, setMoved] = useState(read<Record<string, Position>>(positionsKey(path)) ?? {});
  const [line, pulling] = usePulling();
  const names = [...namesOf(machine.states), ANY];
  const ring = ringOf(names.length);
  const positions = new Map(names.map((name, index) => [name, own(moved, name) ?? (ring[index] as Position)]));
  const idOf = (name: string) => pointer(name === ANY ? path : [...path, "states", name]);

  function move(id: string, to: Position) {
    const changed = { ...Object.fromEntries(positions), [names.find((name) => idOf(name) === id) ?? ANY]: to };
    write(positionsKey(path), changed);
    setMoved(changed);
  }

  const pieces = [...positions].map(([name, position]) => {
    const add = (to: string) => edit(addingTransition(path, name === ANY ? null : name, to));
    const content = (
      <StateCard
        key={name}
        name={name}
        path={[...path, "states", name]}
        does={valueAt(machine.states, [name, "do"])}
        isStart={name === (machine.start ?? names[0])}
        action={reading?.state === name ? reading.action : undefined}
        outlet={pulling({ anchor: middleOf(position), onDrop: toState(add) })}
      />
    );
    return { id: idOf(name), label: name === ANY ? "Any state" : `State ${name}`, ...position, ...STATE, content };
  });

  const lanes = new Map<string, number>();
  const transitions = transitionsOf(machine, path);
  const ways = new Set(transitions.flatMap(({ from, targets }) => targets.map(([to]) => `${from} ${to}`)));
  const arrows = transitions.flatMap((transition) =>
    transition.targets.flatMap(([target, weight]) => {
      const [from, to, way] = [
        positions.get(transition.from ?? ANY),
        positions.get(target),
        `${transition.from} ${target}`,
      ];
      lanes.set(way, (lanes.get(way) ?? -1) + 1);
      const isTaken = reading?.transition === pointer(transition.path) && reading.state === target;
      const key = `${pointer(transition.path)} ${target}`;
      return from && to
        ? [
            {
              key,
              transition,
              target,
              chance: chanceText(transition, weight),
              isTaken,
              arrow: arrowBetween(from, to, lanes.get(way) ?? 0, ways.has(`${target} ${transition.from}`)),
            },
          ]
        : [];
    }),
  );

  const labels = placeLabels(
    arrows.map(({ arrow, transition, chance }) => ({
      arrow,
      width: labelWidth(`${conditionText(transition)}${chance && ` · ${chance}`}`),
    })),
    pieces,
  );

  return (
    <Board
      pieces={pieces}
      labels={labels}
      selected={selected === pointer(path) ? null : selected}
      fitting={fitting}
      margin={16}
      onMove={move}
    >
      <svg className="flow-lines" aria-hidden>
        {arrows.map(({ key, transition, arrow: { d, end, angle }, isTaken }) => (
          <g
            key={key}
            data-lit={isTaken || undefined}
            data-selected={selected === pointer(transition.path) || undefined}
          >
            <path d={d} data-any={transition.from === null || undefined} />
            <polygon points="0,0 -10,-4.5 -10,4.5" transform={`translate(${end.x},${end.y}) rotate(${angle})`} />
          </g>
        ))}
        {labels.map(
          ({ tether, x, y, width, height }, index) =>
            tether && (
              <g key={index} className="label-tether">
                <path d={`M${tether.x},${tether.y}L${x + width / 2},${y + height / 2}`} />
                <circle cx={tether.x} cy={tether.y} r={2.5} />
              </g>
            ),
        )}
        {line && <path data-lit d={`M${line[0].x},${line[0].y}L${line[1].x},${line[1].y}`} />}
      </svg>
      {arrows.map(({ key, ...drawn }, index) => (
        <ArrowControls key={key} machine={path} {...drawn} label={labels[index] as Label} pulling={pulling} />
      ))}
    </Board>
  );
}

interface CardProps {
  name: string;
  path: Path;
  does: unknown;
  isStart: boolean;
  /** What it yields, if the machine is in it. */
  action: string | null | undefined;
  outlet: ComponentProps<"button">;
}

function StateCard({ name, path, does, isStart, action, outlet }: CardProps) {
  const colour = useActionColour(action);
  const severity = useSeverity(pointer(path));
  const takesDrop = useTakesDrop(name === ANY ? "" : pointer(path));
  const used = useEditor((now) => deciderUsed(now.document, does));
  const [Icon, title] = name === ANY ? [Asterisk, "any state"] : [isStart ? CirclePlay : Circle, name];
  return (
    <div
      className="node state-card"
      data-state={name}
      data-takes-drop={takesDrop}
      data-lit={action !== undefined || undefined}
      data-severity={severity}
      style={{ "--colour": colour } as CSSProperties}
    >
      <header title={isStart ? `It starts in ${name}` : title}>
        <Icon size={13} />
        <span className="grow">{title}</span>
        {(isFields(does) || used) && <b className="grow wordy">{action}</b>}
      </header>
      <div className="line">
        <small className="grow" title={summaryOf(does)}>
          {name === ANY ? "tested first" : summaryOf(does)}
        </small>
        {(isFields(does) || used) && (
          <button
            type="button"
            className="plain-button nodrag node-focus"
            aria-label={`Open what ${name} does`}
            title={`Open what ${name} does`}
            onClick={(event) => {
              event.stopPropagation();
              if (used) usePickedUse.setState({ id: pointer([...path, "do"]) });
              select(pointer(used ? ["deciders", used] : [...path, "do"]));
            }}
          >
            <ChevronRight size={15} />
          </button>
        )}
      </div>
      <button
        type="button"
        className="state-outlet nodrag nopan"
        tabIndex={-1}
        title={`Drag a transition from ${title}`}
        {...outlet}
        onClick={(event) => event.stopPropagation()}
      />
    </div>
  );
}

interface ArrowProps {
  machine: Path;
  transition: Transition;
  target: string;
  chance: string;
  arrow: Arrow;
  label: Label;
  isTaken: boolean;
  pulling: Pulling;
}

function ArrowControls({ machine, transition, target, chance, arrow, label, isTaken, pulling }: ArrowProps) {
  const id = pointer(transition.path);
  const isSelected = useEditor((now) => now.selected === id);
  const current = own(useDecisionAt(pointer(machine))?.deciders, pointer(machine))?.state;
  // For another state's way out, time_in_state would mean nothing.
  const holds = useEditor(({ graphView }) => {
    const isNear = isTaken || (current && [null, current].includes(transition.from));
    return !!isNear && Number(own(graphView?.readings, `${id}/if`) ?? 1) >= 0.5;
  });
  const name = `${transition.from ?? "any state"} to ${target}`;
  const at = ({ x, y }: Position) => ({ left: x, top: y });
  const restart = (from: string) =>
    (from || null) !== transition.from && edit(movingStart(machine, transition, from || null));
  const redirect = toState((to) => to !== target && edit(movingEnd(transition, target, to)));
  return (
    <div className="arrow-controls nopan" data-selected={isSelected || undefined}>
      <button
        type="button"
        className="arrow-label"
        style={{ ...at(label), width: label.width, height: label.height }}
        aria-label={`Transition from ${name}`}
        title={conditionText(transition)}
        data-holds={holds || undefined}
        data-lit={isTaken || undefined}
        onClick={() => select(id)}
      >
        <span>{conditionText(transition)}</span>
        {chance && <span> · {chance}</span>}
      </button>
      <button
        type="button"
        className="arrow-end"
        tabIndex={-1}
        style={at(arrow.start)}
        title={`Drag the start of ${name}`}
        {...pulling({ anchor: arrow.end, onDrop: restart })}
      />
      <button
        type="button"
        className="arrow-end"
        tabIndex={-1}
        style={at(arrow.end)}
        title={`Drag the end of ${name}`}
        {...pulling({ anchor: arrow.start, onDrop: redirect })}
      />
    </div>
  );
}
