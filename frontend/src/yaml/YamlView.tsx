import { memo, useEffect, useRef } from "react";
import { openDraft, useEditor } from "../state/store";
import { useCodeMirror } from "./useCodeMirror";
import "./yaml.css";

export const YamlView = memo(function YamlView() {
  const brain = useEditor((now) => (openDraft(now) ? now.brain : null));
  const { createEditor } = useCodeMirror();
  const host = useRef<HTMLDivElement>(null);
  useEffect(
    () => (host.current && brain !== null ? createEditor?.(host.current, brain) : undefined),
    [brain, createEditor],
  );
  return <div className="yaml" ref={host} />;
});
