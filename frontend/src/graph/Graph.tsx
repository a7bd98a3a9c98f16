import { useComputedColorScheme } from "@mantine/core";
import { useElementSize } from "@mantine/hooks";
import {
  Background,
  type FinalConnectionState,
  MiniMap,
  type Node,
  ReactFlow,
  ReactFlowProvider,
  useViewportStore,
} from "@xyflow/react";
import { memo } from "react";
import { canWire, GATE, wiring } from "../changes/wiring";
import { DIAGRAM_DROPS } from "../library/dragging";
import { useDragToLibrary } from "../library/useDragToLibrary";
import { KINDS } from "../nodes/kinds";
import { complain } from "../state/notices";
import { edit } from "../state/previews";
import { select, state, update, useEditor } from "../state/store";
import { focusOn } from "../state/whatIf";
import { colourFromAfar, FarView } from "./FarView";
import { EDGE_TYPES, NODE_TYPES, useFlowEdges, useFlowNodes } from "./flowItems";
import { GraphTools } from "./GraphTools";
import { Guide } from "./Guide";
import { MANY_NODES, OVERVIEW } from "./scene";
import { useArrangement } from "./useArrangement";
import { useCamera } from "./useCamera";
import { PAN_AND_ZOOM } from "./viewport";
import "@xyflow/react/style.css";
import "./graph.css";

const NONE: never[] = [];
const LEAST_READABLE_ZOOM = 0.45;

export const Graph = memo(function Graph() {
  const brain = useEditor((now) => now.brain);
  return (
    <ReactFlowProvider key={brain}>
      <NodeEditor />
    </ReactFlowProvider>
  );
});

/** A wire may be dropped anywhere on a node. */
function dropWire(event: MouseEvent | TouchEvent, { fromNode, toNode, toHandle }: FinalConnectionState) {
  const at = "changedTouches" in event ? event.changedTouches[0] : event;
  const under =
    at && document.elementFromPoint(at.clientX, at.clientY)?.closest(".react-flow__node")?.getAttribute("data-id");
  const { [fromNode?.id ?? ""]: source, [under ?? toNode?.id ?? ""]: target } = state().nodes;
  if (!source || !target || source === target) return;
  if (canWire(source, target)) void edit(wiring(source, target, toHandle?.id === GATE && toNode?.id === target.id));
  else
    complain(
      `A wire cannot go from this ${KINDS[source.kind].label.toLowerCase()} to that ${KINDS[target.kind].label.toLowerCase()}.`,
    );
}

const colourOnMap = ({ id }: Node) => colourFromAfar(id);

const pick = (_: unknown, { id }: Node) => select(id);
const focus = (_: unknown, { id }: Node) => (/^\/(decide|layers)\b/.test(id) ? update({ view: "flow" }) : focusOn(id));
const pickNothing = () => select(null);

function NodeEditor() {
  const { ref, width, height } = useElementSize();
  const arrangement = useArrangement(width);
  const { scene, boxes, positions } = arrangement;
  const selected = useEditor((now) => now.selected);
  const isStale = useEditor((now) => !now.isGraphViewCurrent);
  const isCrowded = boxes.length > MANY_NODES;
  const isFar = useViewportStore((view) => view.transform[2] < LEAST_READABLE_ZOOM) && isCrowded;
  const camera = useCamera(arrangement, width, height);
  const dragging = useDragToLibrary((id, position) => {
    arrangement.move(id, position);
    arrangement.keep();
  });
  const nodes = useFlowNodes(boxes, positions, selected);
  const edges = useFlowEdges(boxes, positions, arrangement.wires, selected);

  return (
    <section
      className="graph"
      aria-label="Graph"
      ref={ref}
      data-stale={isStale || undefined}
      data-overview={scene === OVERVIEW || undefined}
      {...DIAGRAM_DROPS}
    >
      <ReactFlow
        {...PAN_AND_ZOOM}
        {...dragging}
        nodes={isFar ? NONE : nodes}
        edges={isFar ? NONE : edges}
        onlyRenderVisibleElements={isCrowded}
        edgeTypes={EDGE_TYPES}
        elevateNodesOnSelect={false}
        elevateEdgesOnSelect={false}
        nodeTypes={NODE_TYPES}
        forceColorMode={useComputedColorScheme()}
        minZoom={0.04}
        connectOnClick={false}
        connectionRadius={14}
        edgesFocusable={false}
        onNodesChange={(changes) => {
          for (const change of changes) {
            if (change.type === "position" && change.position) arrangement.move(change.id, change.position);
            if (change.type === "position" && !change.dragging) arrangement.keep();
            if (change.type === "select" && change.selected) select(change.id);
          }
        }}
        onNodeClick={pick}
        onNodeDoubleClick={focus}
        onPaneClick={pickNothing}
        onConnectEnd={dropWire}
        onMoveStart={camera.onMoveStart}
      >
        {!isCrowded && <Background gap={20} />}
        {isFar && <FarView boxes={boxes} positions={positions} edges={edges} />}
        {boxes.length > 1 && !isFar && (
          <MiniMap pannable zoomable width={104} height={64} nodeColor={colourOnMap} ariaLabel="Minimap" />
        )}
      </ReactFlow>
      <GraphTools
        scene={scene}
        onFit={camera.fit}
        onTidy={() => {
          arrangement.tidy();
          camera.fitSoon();
        }}
      />
      <Guide />
    </section>
  );
}
