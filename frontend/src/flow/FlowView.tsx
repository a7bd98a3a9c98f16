import { Button } from "@mantine/core";
import { ReactFlowProvider } from "@xyflow/react";
import { ChevronRight, Maximize, Plus, WandSparkles } from "lucide-react";
import { Fragment, memo, useRef, useState } from "react";
import { write } from "../browser/storage";
import { namesOf, pathOf, pointer } from "../document/paths";
import { type Choice, ChoiceInput, IconButton } from "../fields/inputs";
import { select, useDocument, useEditor, useNode } from "../state/store";
import { askForState } from "./MachineForms";
import { positionsKey, StateDiagram } from "./StateDiagram";
import { type Scene, scenesTo } from "./scenes";
import { shownUse, usePickedUse } from "./shownUse";
import { TreeDiagram } from "./TreeDiagram";
import "./flow.css";

export const FlowView = memo(function FlowView() {
  const brain = useEditor((now) => now.brain);
  return <Flow key={brain} />;
});

function Flow() {
  const root = useDocument();
  const selected = useEditor((now) => now.selected);
  const isStale = useEditor((now) => !now.isGraphViewCurrent);
  const [[fittings, tidyings], setCounts] = useState([0, 0]);
  // Selecting an action or an input leaves the scene as it is.
  const last = useRef("");
  if (selected && /^\/(decide|layers|deciders)\b/.test(selected)) last.current = selected;
  const path = pathOf(last.current, root);
  const scenes = scenesTo(root, path);
  const scene = scenes.at(-1) as Scene;
  const Diagram = scene.isMachine ? StateDiagram : TreeDiagram;
  const layer = path[0] === "layers" ? path.slice(0, 2) : ["layers", ...namesOf(root?.layers).slice(0, 1)];
  const goTo = (to: Scene) => select(pointer(to.path.join() === "layers" ? layer : to.path));

  function tidy() {
    write(positionsKey(scene.path), undefined);
    setCounts([fittings, tidyings + 1]);
  }

  return (
    <section className="graph flow" aria-label="Flow" data-stale={isStale || undefined}>
      {root && (
        <ReactFlowProvider key={`${pointer(scene.path)} ${scene.isMachine} ${tidyings}`}>
          <Diagram path={scene.path} fitting={fittings} />
        </ReactFlowProvider>
      )}
      <div className="graph-tools">
        <nav className="graph-toolbox crumbs" aria-label="Where in the decision">
          {scenes.map((each, index) => (
            <Fragment key={pointer(each.path)}>
              {index > 0 && <ChevronRight size={13} />}
              <button type="button" className="link-button" aria-current={each === scene} onClick={() => goTo(each)}>
                {each.title}
              </button>
            </Fragment>
          ))}
        </nav>
        {scene.path[0] === "deciders" && <UseChoice id={pointer(scene.path.slice(0, 2))} />}
        {scene.isMachine && (
          <Button size="compact-sm" leftSection={<Plus size={14} />} onClick={() => askForState(scene.path)}>
            State
          </Button>
        )}
        <span className="grow hint">
          {scene.isMachine
            ? "Drag from a state's dot to another state, or drag either end of an arrow."
            : "Click a node to change how it chooses."}
        </span>
        <div className="graph-toolbox">
          <IconButton label="Fit" icon={Maximize} onClick={() => setCounts([fittings + 1, tidyings])} />
          {scene.isMachine && <IconButton label="Tidy" icon={WandSparkles} onClick={tidy} />}
        </div>
      </div>
    </section>
  );
}

/** Each use has machines of its own, and may or may not be asked. */
function UseChoice({ id }: { id: string }) {
  const node = useNode(id);
  const shown = shownUse(
    node,
    useEditor((now) => now.graphView?.decision),
    usePickedUse().id,
  );
  if (!shown || !node?.uses || node.uses.length < 2) return null;
  return (
    <div className="graph-toolbox shown-use">
      <ChoiceInput
        label="The use that is shown"
        value={shown.id}
        choices={node.uses.map((use): Choice => [use.id, `As used by ${use.label}`])}
        onChange={(picked) => usePickedUse.setState({ id: picked })}
      />
    </div>
  );
}
