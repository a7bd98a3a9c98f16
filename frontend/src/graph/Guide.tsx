import { Button } from "@mantine/core";
import { ACTION, type Template, variableTemplates } from "../changes/adding";
import { askForName } from "../changes/naming";
import { isInRow } from "../document/paths";
import { goToProblem } from "../state/problems";
import { type EditorState, update, useEditor } from "../state/store";
import { OVERVIEW, sceneOf } from "./scene";

const STEPS: Record<string, { text: string; button?: string; template?: Template }> = {
  input: {
    text: "A brain scores each action from what the game sends, and picks the best. Start with something that the game knows, such as health.",
    button: "Add an input",
    template: variableTemplates()[0],
  },
  action: { text: "Now add something that the agent can do, such as flee.", button: "Add an action", template: ACTION },
  wire: {
    text: "Drag a wire from the dot on an input's right to the action. That makes a consideration: a curve from the input to a score.",
  },
  rival: {
    text: "Drag the curve's handles, and try the sliders below. Then give the action a rival.",
    button: "Add another action",
    template: ACTION,
  },
  opening: { text: "Opening…" },
  overview: { text: "Double-click an action to see what feeds it." },
};

function nextStep(now: EditorState): string | undefined {
  const { nodes = [], edges = [] } = now.graphView ?? {};
  const count = (kind: string) => nodes.filter((node) => node.kind === kind).length;
  if (now.previewedText === null) return "opening";
  if (!now.isGraphViewCurrent) return now.graphView ? "stale" : "broken";
  if (sceneOf(now) === OVERVIEW) return "overview";
  if (
    !nodes.length ||
    nodes.length > 8 ||
    count("outputs") ||
    count("rule_set") ||
    count("network") ||
    now.document?.decide ||
    count("layer") ||
    count("memory")
  )
    return undefined;
  if (!count("input")) return "input";
  if (!count("action")) return "action";
  if (!edges.some((edge) => edge.target.startsWith("/actions/"))) return "wire";
  return count("action") < 2 ? "rival" : undefined;
}

/** Teaches a blank brain's first steps, and says when the graph view is out of date. */
export function Guide() {
  const name = useEditor(nextStep);
  const hasYaml = useEditor((now) => now.view === "split");
  const inTable = useEditor((now) => now.problems.find(({ path, severity }) => severity === "error" && isInRow(path)));
  if (name === "stale" || name === "broken") {
    return (
      <div className="guide" role="status" data-alarming>
        {name === "stale"
          ? "The brain has a mistake, so this is its last good version."
          : "The brain has mistakes, so it cannot be drawn yet."}
        {(inTable || !hasYaml) && (
          <Button
            size="compact-sm"
            variant="default"
            onClick={() => (inTable ? goToProblem(inTable) : update({ view: "split" }))}
          >
            {inTable ? "Show the cell" : "Show the YAML"}
          </Button>
        )}
      </div>
    );
  }
  const step = STEPS[name ?? ""];
  if (!step) return null;
  return (
    <div className="guide" role="note">
      {step.text}
      {step.button && (
        <Button size="compact-sm" onClick={() => askForName(step.template)}>
          {step.button}
        </Button>
      )}
    </div>
  );
}
