import type { ComponentProps, ReactNode } from "react";
import { Group, Panel, Separator, useDefaultLayout } from "react-resizable-panels";
import { panelStorage } from "../browser/storage";
import { Boundary } from "./Boundary";

/** False leaves it out. */
export type Pane = (ComponentProps<typeof Panel> & { id: string; children: ReactNode }) | false;

/** Side by side or stacked, at sizes that the browser remembers. */
export function Split({ id, orientation, panes }: { id: string; orientation?: "vertical"; panes: Pane[] }) {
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
