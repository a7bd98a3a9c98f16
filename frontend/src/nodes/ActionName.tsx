import { type Aimed, targetText } from "../document/groups";
import { useActionColour } from "../plot/colours";
import "./nodes.css";

export function ActionName({ action, ...aimed }: { action: string | null } & Aimed) {
  const target = targetText(aimed);
  const colour = useActionColour(action);
  return (
    <span className="action-name" title={[action, target].join(" ").trim()}>
      <span className="swatch" style={{ background: colour ?? "var(--track)" }} />
      {action ?? "nothing"} {target && <small>{target}</small>}
    </span>
  );
}
