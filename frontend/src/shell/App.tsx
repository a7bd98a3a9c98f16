import { useFocusReturn, useMediaQuery } from "@mantine/hooks";
import type { ComponentType } from "react";
import { BoardView } from "../board/BoardView";
import { GridView } from "../breakdowns/GridView";
import { BrainList } from "../files/BrainList";
import { FlowView } from "../flow/FlowView";
import { Graph } from "../graph/Graph";
import { Inspector } from "../inspector/Inspector";
import { Library } from "../library/Library";
import { LivePanel } from "../live/LivePanel";
import { MapView } from "../map/MapView";
import { FIXED, type Pane, Split } from "../panels/Split";
import { Playground } from "../playground/Playground";
import { ScenarioList } from "../scenarios/ScenarioList";
import { useLive } from "../state/live";
import { useEditor, type View } from "../state/store";
import { TablePane, useOpenTable } from "../tables/TablePane";
import { Results } from "../whatif/Results";
import { WhatIf } from "../whatif/WhatIf";
import { YamlView } from "../yaml/YamlView";
import { Banners } from "./Banners";
import { GraphOrTrial } from "./GraphOrTrial";
import { WithNotices } from "./Notices";
import { useHiddenPanels, usualSizes } from "./panels";
import { TopBar } from "./TopBar";
import { Denied, NoBrains } from "./Welcome";
import "./shell.css";

const DIAGRAMS: Partial<Record<View, ComponentType>> = {
  flow: FlowView,
  map: MapView,
  board: BoardView,
  grid: GridView,
};

function Views() {
  const view = useEditor((now) => now.view);
  const table = useOpenTable();
  if (view === "play") {
    const stacked = [
      { id: "world", name: "the world", defaultSize: "62%", children: <Playground /> },
      { id: "graph", name: "the graph", minSize: 60, children: <Graph /> },
    ];
    return <Split key={view} id="play" orientation="vertical" panes={stacked} />;
  }
  const Diagram = DIAGRAMS[view] ?? Graph;
  const panes: Pane[] = [
    view !== "yaml" && {
      id: "graph",
      name: "the graph",
      children: <Diagram />,
    },
    (view === "yaml" || view === "split") && { id: "text", name: "the text", children: <YamlView /> },
  ];
  const stacked: Pane[] = [
    { id: "views", name: "the view", minSize: 60, children: <Split id="views" panes={panes} /> },
    table !== undefined &&
      view !== "yaml" && {
        id: "table",
        name: "the table",
        defaultSize: "72%",
        children: <TablePane key={table} name={table} />,
      },
  ];
  return <Split id="with table" orientation="vertical" panes={stacked} />;
}

function OpenDialog() {
  const dialog = useEditor((now) => now.dialog);
  // A modal does this itself only if it stays mounted, and one dialog may lead to another.
  useFocusReturn({ opened: !!dialog });
  return dialog;
}

export function App() {
  const hasBrain = useEditor((now) => now.brain !== null);
  const denial = useEditor((now) => now.denial);
  const isLive = useLive((now) => now.isOpen);
  const view = useEditor((now) => now.view);
  const [hidden, toggle] = useHiddenPanels(view);
  const isLow = useMediaQuery("(height < 900px)", undefined, { getInitialValueInEffect: false });
  if (denial) return <Denied {...denial} />;

  const sizes = usualSizes();
  const lists = (
    <Split
      id="lists"
      orientation="vertical"
      panes={[
        { id: "brains", name: "the brains", className: "lists", minSize: 90, children: <BrainList /> },
        hasBrain && {
          id: "library",
          name: "the library",
          className: "lists",
          defaultSize: "18%",
          minSize: 40,
          children: <Library />,
        },
        hasBrain && {
          id: "scenarios",
          name: "the scenarios",
          className: "lists",
          defaultSize: "32%",
          minSize: 90,
          children: <ScenarioList />,
        },
      ]}
    />
  );
  const trial = (
    <Split
      id="trial"
      panes={[
        isLive
          ? { id: "live", name: "Live", defaultSize: sizes.live, minSize: 220, children: <LivePanel /> }
          : { id: "inputs", name: "the what-if", defaultSize: sizes.whatIf, minSize: 180, children: <WhatIf /> },
        { id: "results", name: "the scores", minSize: 180, children: <Results /> },
      ]}
    />
  );
  const hasTrial = isLive || !hidden.includes("whatIf");
  const middle: Pane[] =
    view === "play" && isLow
      ? [
          {
            id: "views",
            name: "the view",
            children: (
              <WithNotices>
                <Playground />
              </WithNotices>
            ),
          },
          hasTrial && {
            id: "under world",
            name: "the panel below",
            defaultSize: 280,
            minSize: 80,
            ...FIXED,
            children: <GraphOrTrial isLive={isLive} trial={trial} />,
          },
        ]
      : [
          {
            id: "views",
            name: "the view",
            children: (
              <WithNotices>
                <Views />
              </WithNotices>
            ),
          },
          hasTrial && {
            id: isLive ? "watching" : "trial",
            name: "the panel below",
            defaultSize: Math.max(sizes.trial, isLive ? 240 : 0),
            minSize: 80,
            ...FIXED,
            children: trial,
          },
        ];
  const columns: Pane[] = [
    !hidden.includes("lists") && {
      id: "lists",
      name: "the lists",
      defaultSize: sizes.lists,
      ...FIXED,
      children: lists,
    },
    {
      id: "middle",
      name: "the view",
      minSize: 360,
      children: hasBrain ? (
        <Split id="middle" orientation="vertical" panes={middle} />
      ) : (
        <WithNotices>
          <NoBrains />
        </WithNotices>
      ),
    },
    !hidden.includes("inspector") && {
      id: "inspector",
      name: "the inspector",
      defaultSize: sizes.inspector,
      minSize: 280,
      ...FIXED,
      children: hasBrain && <Inspector />,
    },
  ];
  return (
    <div className="app">
      <TopBar hidden={hidden} onToggle={toggle} />
      <Banners />
      <main>
        <Split id="columns" panes={columns} />
      </main>
      <OpenDialog />
    </div>
  );
}
