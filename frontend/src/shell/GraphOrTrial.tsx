import { Tabs } from "@mantine/core";
import { type ReactNode, useEffect, useState } from "react";
import { Graph } from "../graph/Graph";

/** Under a world, in a window too low for both. The debugger comes forward as it opens. */
export function GraphOrTrial({ isLive, trial }: { isLive: boolean; trial: ReactNode }) {
  const [tab, setTab] = useState<string | null>("graph");
  useEffect(() => {
    if (isLive) setTab("trial");
  }, [isLive]);
  return (
    <Tabs className="side-tabs" orientation="vertical" value={tab} onChange={setTab} keepMounted={false}>
      <Tabs.List aria-label="Under the world">
        <Tabs.Tab value="graph">Graph</Tabs.Tab>
        <Tabs.Tab value="trial">{isLive ? "Live" : "What if"}</Tabs.Tab>
      </Tabs.List>
      <Tabs.Panel value="graph">
        <Graph />
      </Tabs.Panel>
      <Tabs.Panel value="trial">{trial}</Tabs.Panel>
    </Tabs>
  );
}
