import { useMediaQuery } from "@mantine/hooks";
import { BrainList } from "../files/BrainList";
import { FlowView } from "../flow/FlowView";
import { Graph } from "../graph/Graph";
import { Inspector } from "../inspector/Inspector";
import { LivePanel } from "../live/LivePanel";
import { MapView } from "../map/MapView";
import { Playground } from "../playground/Playground";
import { ScenarioList } from "../scenarios/ScenarioList";
import { useLive } from "../state/live";
import { useEditor } from "../state/store";
import { Results } from "../whatif/Results";
import { WhatIf } from "../whatif/WhatIf";
import { YamlView } from "../yaml/YamlView";
import { Banners } from "./Banners";
import { GraphOrTrial } from "./GraphOrTrial";
import { isRoomy, useHiddenPanels } from "./panels";
import { type Pane, Split } from "./Split";
import { TopBar } from "./TopBar";
import { Denied, NoBrains } from "./Welcome";
import "./shell.css";

const FIXED = { groupResizeBehavior: "preserve-pixel-size" } as const;

function Views() {
  const view = useEditor((now) => now.view);
  if (view === "play") {
    const stacked = [
      { id: "world", defaultSize: "62%", children: <Playground /> },
      { id: "picture", minSize: 60, children: <Graph /> },
    ];
    return <Split key={view} id="play" orientation="vertical" panes={stacked} />;
  }
  const panes: Pane[] = [
    view !== "yaml" && {
      id: "picture",
      children: view === "map" ? <MapView /> : view === "flow" ? <FlowView /> : <Graph />,
    },
    (view === "yaml" || view === "split") && { id: "text", children: <YamlView /> },
  ];
  return <Split id="views" panes={panes} />;
}

const OpenDialog = () => useEditor((now) => now.dialog);

export function App() {
  const hasBrain = useEditor((now) => now.brain !== null);
  const denial = useEditor((now) => now.denial);
  const isLive = useLive((now) => now.isOpen);
  const view = useEditor((now) => now.view);
  const [hidden, toggle] = useHiddenPanels(view);
  const isLow = useMediaQuery("(height < 900px)", undefined, { getInitialValueInEffect: false });
  if (denial) return <Denied {...denial} />;

  const lists = (
    <div className="lists">
      <BrainList />
      {hasBrain && <ScenarioList />}
    </div>
  );
  const trial = (
    <Split
      id="trial"
      panes={[
        isLive
          ? { id: "live", defaultSize: "62%", children: <LivePanel /> }
          : { id: "inputs", defaultSize: "44%", children: <WhatIf /> },
        { id: "results", children: <Results /> },
      ]}
    />
  );
  const hasTrial = isLive || !hidden.includes("whatIf");
  const middle: Pane[] =
    view === "play" && isLow
      ? [
          { id: "views", children: <Playground /> },
          hasTrial && {
            id: "under world",
            defaultSize: 280,
            minSize: 80,
            ...FIXED,
            children: <GraphOrTrial isLive={isLive} trial={trial} />,
          },
        ]
      : [
          { id: "views", children: <Views /> },
          hasTrial && {
            id: isLive ? "watching" : "trial",
            defaultSize: isRoomy() ? 300 : isLive ? 240 : 208,
            minSize: 80,
            ...FIXED,
            children: trial,
          },
        ];
  const columns: Pane[] = [
    !hidden.includes("lists") && { id: "lists", defaultSize: isRoomy() ? 236 : 184, ...FIXED, children: lists },
    { id: "middle", children: hasBrain ? <Split id="middle" orientation="vertical" panes={middle} /> : <NoBrains /> },
    !hidden.includes("inspector") && {
      id: "inspector",
      defaultSize: isRoomy() ? 420 : 332,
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
