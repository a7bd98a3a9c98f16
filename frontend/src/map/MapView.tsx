import { memo, useState } from "react";
import type { GraphNode, GraphView } from "../api/types";
import { rangeOf } from "../document/numbers";
import { pointer, valueAt } from "../document/paths";
import { Hint } from "../fields/Form";
import { type Choice, ChoiceInput } from "../fields/inputs";
import { type BrainRef, brainRef } from "../state/brains";
import { state, useEditor } from "../state/store";
import { MapPlot } from "./MapPlot";
import { type Question, type Sweep, useMap } from "./useMap";
import "./map.css";

const SUBJECTS: Record<string, string> = {
  action: "Score of",
  fuzzy_output: "Fuzzy output",
  network_output: "Network output",
  value: "Value",
};
const isMapped = ({ type }: GraphNode) => type !== "vector" && type !== "tags";
// Each brain's choices, while the page is open.
const remembered = new WeakMap<BrainRef, Record<string, string>>();

export const MapView = memo(function MapView() {
  const brain = useEditor((now) => now.brain);
  return <BrainMap key={brain} brain={brain} />;
});

/** First what the winner considers first, then what its rivals do, then the other numbers that have a value. */
function byLikelihood(inputs: GraphNode[], graphView: GraphView | null): GraphNode[] {
  const options = graphView?.decision.options.filter((option) => option.available) ?? [];
  const feeding = (id: string) =>
    graphView?.edges.filter((edge) => edge.target === id).map((edge) => edge.source) ?? [];
  const considered = options.slice(0, 8).map(({ action }) => feeding(pointer(["actions", action])).flatMap(feeding));
  const ids = [
    ...considered.flatMap((each) => each.filter((id) => id.startsWith("/inputs/")).slice(0, 1)),
    ...considered.flat(),
  ];
  const rank = ({ id, type, value }: GraphNode) =>
    type !== "number" || value === null ? ids.length + 1 : ids.includes(id) ? ids.indexOf(id) : ids.length;
  return inputs.toSorted((a, b) => rank(a) - rank(b));
}

function BrainMap({ brain }: { brain: string | null }) {
  const nodes = useEditor((now) => now.graphView?.nodes) ?? [];
  const root = useEditor((now) => now.document);
  const isStale = useEditor((now) => !now.isGraphViewCurrent);
  const [chosen, setChosen] = useState(remembered.get(brainRef(brain ?? "")) ?? {});
  const inputs = nodes.filter((node) => node.kind === "input" && node.path[0] !== "tables" && isMapped(node));
  const subjects: [string, string][] = [
    ...(nodes.some((node) => node.kind === "action") ? [["/decide", "The winning action"] as [string, string]] : []),
    ...Object.entries(SUBJECTS).flatMap(([kind, label]) =>
      nodes
        .filter((node) => node.kind === kind && isMapped(node))
        .map((node): [string, string] => [node.id, `${label} ${node.name}`]),
    ),
  ];
  // It opens on the inputs that are likeliest to matter, and then holds still.
  const [usual] = useState(new Map<string, string | undefined>());
  const likely = usual.size ? inputs : byLikelihood(inputs, state().graphView);
  const pick = (axis: string, other?: GraphNode) => {
    const others = likely.filter((node) => node !== other);
    const node =
      chosen[axis] === ""
        ? undefined
        : (others.find(({ id }) => id === (chosen[axis] ?? usual.get(axis))) ?? others[0]);
    if (node) usual.set(axis, node.id);
    return node;
  };
  const x = pick("x");
  const y = pick("y", x);
  const subject = (subjects.find(([id]) => id === chosen.subject) ?? subjects[0])?.[0];
  const sweep = (node: GraphNode): Sweep => ({ node: node.id, range: rangeOf(valueAt(root, [...node.path, "range"])) });
  const question: Question | null = x && subject ? { x: sweep(x), y: y && sweep(y), subject } : null;
  const { drawn, failure } = useMap(question);

  function choose(key: string, value: string) {
    const swapped =
      key === "x" && value === y?.id ? { y: x?.id ?? "" } : key === "y" && value === x?.id && y ? { x: y.id } : {};
    remembered.set(brainRef(brain ?? ""), { ...chosen, ...swapped, [key]: value } as Record<string, string>);
    setChosen(remembered.get(brainRef(brain ?? "")) ?? {});
  }

  const choices = inputs.map(({ id, name }): Choice => [id, name]);
  return (
    <section className="map" aria-label="Map" data-stale={isStale || undefined}>
      {question ? (
        <>
          <div className="map-choices">
            <span>Colour by</span>
            <ChoiceInput
              label="Colour by"
              value={question.subject}
              choices={subjects}
              onChange={(id) => choose("subject", id)}
            />
            <span>Across</span>
            <ChoiceInput label="Across" value={question.x.node} choices={choices} onChange={(id) => choose("x", id)} />
            <span>Up</span>
            <ChoiceInput
              label="Up"
              value={y?.id ?? ""}
              choices={[["", "nothing"], ...choices]}
              onChange={(id) => choose("y", id)}
            />
          </div>
          {failure && <p className="problem map-message">{failure}</p>}
          {drawn && <MapPlot drawn={drawn} />}
        </>
      ) : (
        <div className="map-message">
          <Hint>
            A map colours the winning action over any two inputs. It needs an input, and an action or a value.
          </Hint>
        </div>
      )}
    </section>
  );
}
