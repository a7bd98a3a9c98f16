import { type ComponentProps, type ReactNode, useState } from "react";
import { Group, Panel, Separator, useDefaultLayout } from "react-resizable-panels";
import { panelStorage, read, write } from "../browser/storage";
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
import { Boundary } from "./Boundary";
import { type PanelName, TopBar } from "./TopBar";
import { Denied, NoBrains } from "./Welcome";
import "./shell.css";

type Pane = (ComponentProps<typeof Panel> & { id: string; children: ReactNode }) | false;

const FIXED = { groupResizeBehavior: "preserve-pixel-size" } as const;

/** Side by side or stacked, at sizes that the browser remembers. */
function Split({ id, orientation, panes }: { id: string; orientation?: "vertical"; panes: Pane[] }) {
  const shown = panes.filter((pane) => pane !== false);
  const layout = useDefaultLayout({
    id,
    panelIds: shown.map((pane) => pane.id),
    storage: panelStorage,
    onlySaveAfterUserInteractions: true,
  });
  return (
    <Group orientation={orientation} defaultLayout={layout.defaultLayout} onLayoutChanged={layout.onLayoutChanged}>
      {shown.flatMap(({ children, ...pane }, index) => [
        index > 0 && <Separator key={`before ${pane.id}`} className="separator" aria-label="Resize" />,
        <Panel key={pane.id} minSize={140} {...pane}>
          <Boundary>{children}</Boundary>
        </Panel>,
      ])}
    </Group>
  );
}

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
  const [hidden, setHidden] = useState(read<PanelName[]>("hidden panels") ?? []);
  if (denial) return <Denied {...denial} />;

  function toggle(panel: PanelName) {
    const changed = hidden.includes(panel) ? hidden.filter((each) => each !== panel) : [...hidden, panel];
    write("hidden panels", changed);
    setHidden(changed);
  }

  const isRoomy = innerWidth > 1600;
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
  const middle: Pane[] = [
    { id: "views", children: <Views /> },
    (isLive || !hidden.includes("whatIf")) && {
      id: isLive ? "watching" : "trial",
      defaultSize: isRoomy ? 300 : isLive ? 240 : 208,
      minSize: 80,
      ...FIXED,
      children: trial,
    },
  ];
  const columns: Pane[] = [
    !hidden.includes("lists") && { id: "lists", defaultSize: isRoomy ? 236 : 184, ...FIXED, children: lists },
    { id: "middle", children: hasBrain ? <Split id="middle" orientation="vertical" panes={middle} /> : <NoBrains /> },
    !hidden.includes("inspector") && {
      id: "inspector",
      defaultSize: isRoomy ? 420 : 332,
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
