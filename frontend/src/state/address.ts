/** The address bar holds the brain, the selection and the view, as in #/healer/actions/heal?view=split. */

import { keepToken } from "../api/client";
import { isSwitch } from "./brains";
import { noteFailure } from "./files/connection";
import { brainNames, openBrain } from "./files/opening";
import { refreshWorkspace } from "./files/polling";
import { latestName } from "./files/renameLog";
import { type EditorState, state, update, useEditor, type View } from "./store";

export const VIEWS: View[] = ["graph", "flow", "map", "yaml", "split", "play", "board", "grid"];

function addressOf({ brain, selected, view }: Pick<EditorState, "brain" | "selected" | "view">): string {
  const steps = brain === null ? [] : [brain, ...(selected?.split("/").slice(1) ?? [])];
  return `#/${steps.map(encodeURIComponent).join("/")}${view === "graph" ? "" : `?view=${view}`}`;
}

function decoded(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

/** The launch link's token is kept, and taken out of sight. */
function takeToken(): boolean {
  const token = /^#token=([^&]+)/.exec(location.hash)?.[1];
  if (token === undefined) return false;
  keepToken(decoded(token));
  history.replaceState(history.state, "", addressOf(state()));
  return true;
}

function goToAddress(): void {
  const [route = "", query] = location.hash.split("?");
  const [written = "", ...steps] = route.split("/").slice(1).map(decoded);
  const names = brainNames();
  const name = names.includes(written) ? written : latestName(written, state().workspace);
  const brain = name && names.includes(name) ? name : (state().brain ?? names[0] ?? null);
  const selected = brain === name && steps.length ? `/${steps.join("/")}` : null;
  const view = VIEWS.find((each) => each === new URLSearchParams(query).get("view")) ?? "graph";
  isFollowing = true;
  openBrain(brain, selected);
  update({ selected, view });
  isFollowing = false;
  history.replaceState(history.state, "", addressOf(state()));
}

let isFollowing = false;

export function followAddress(): void {
  takeToken();
  window.addEventListener("hashchange", () => {
    if (takeToken()) refreshWorkspace().catch(noteFailure);
    else if (state().workspace) goToAddress();
  });
  useEditor.subscribe((now, before) => {
    // After the kept drafts are in.
    if (now.workspace && !before.workspace) queueMicrotask(goToAddress);
    if (isFollowing || addressOf(now) === addressOf(before)) return;
    history[isSwitch(now, before) ? "pushState" : "replaceState"](history.state, "", addressOf(now));
  });
}
