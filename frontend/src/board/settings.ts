/** How a brain's what-if is drawn. The browser remembers it, since it is no part of the brain. */

import { useState } from "react";
import { read, write } from "../browser/storage";
import { storageKey } from "../state/brains";
import { state } from "../state/store";
import type { Plane } from "./geometry";

export interface Look {
  /** The vector that is the position. Empty keeps it off the board. */
  variable?: string;
  areTiles?: boolean;
  /** The id of a node whose value is drawn as a circle round the member on show. */
  radius?: string;
}

/** What is left out is guessed. */
export interface Settings {
  plane?: Plane;
  /** By group. The agent's is under the empty name. */
  looks?: Record<string, Look>;
  isSnapping?: boolean;
  tilesFollow?: boolean;
}

export type ChangeSettings = (change: Settings) => void;

export function useSettings(): [Settings, ChangeSettings] {
  const key = storageKey("board", state().brain ?? "");
  const [settings, setSettings] = useState(() => read<Settings>(key) ?? {});
  return [
    settings,
    (change) => {
      const changed = { ...settings, ...change, looks: { ...settings.looks, ...change.looks } };
      write(key, changed);
      setSettings(changed);
    },
  ];
}
