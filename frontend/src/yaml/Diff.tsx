import { useEffect, useEffectEvent, useRef } from "react";
import type { Comparison } from "./comparison";
import { useCodeMirror } from "./useCodeMirror";
import "./yaml.css";

export function Diff({ titles: [leftTitle, rightTitle], before, after, onChange, isWhole }: Comparison) {
  const { createComparison } = useCodeMirror();
  const host = useRef<HTMLDivElement>(null);
  const isEditable = !!onChange;
  const changed = useEffectEvent((text: string) => onChange?.(text));
  useEffect(() => {
    if (!host.current) return;
    const titles: Comparison["titles"] = [leftTitle, rightTitle];
    return createComparison?.(host.current, {
      titles,
      before,
      after,
      isWhole,
      onChange: isEditable ? changed : undefined,
    });
  }, [before, after, leftTitle, rightTitle, isEditable, isWhole, createComparison]);
  return (
    <div className="diff" ref={host}>
      <div className="diff-titles">
        <span>{leftTitle}</span>
        <span>{rightTitle}</span>
      </div>
    </div>
  );
}
