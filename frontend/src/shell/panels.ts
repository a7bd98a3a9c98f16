import { useState } from "react";
import { read, write } from "../browser/storage";
import type { View } from "../state/store";

export type PanelName = "lists" | "whatIf" | "inspector";

export const isRoomy = (): boolean => innerWidth > 1600;

/** Which panels are hidden, and a way to change that. Play has a choice of its own, since a world needs the room. */
export function useHiddenPanels(view: View): [PanelName[], (panel: PanelName) => void] {
  const [chosen, setChosen] = useState<Record<string, PanelName[]>>({});
  const key = view === "play" ? "hidden panels in play" : "hidden panels";
  const usual: PanelName[] = view === "play" && !isRoomy() ? ["lists"] : [];
  const hidden = chosen[key] ?? read<PanelName[]>(key) ?? usual;

  function toggle(panel: PanelName) {
    const changed = hidden.includes(panel) ? hidden.filter((each) => each !== panel) : [...hidden, panel];
    write(key, changed);
    setChosen({ ...chosen, [key]: changed });
  }

  return [hidden, toggle];
}
