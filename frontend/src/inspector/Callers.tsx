import { Hint, Section } from "../fields/Form";
import { NodeLink } from "../nodes/NodeLink";
import { useEditor } from "../state/store";

/** What calls a function or a lookup, or else how to write a `call` of it. */
export function Callers({ id, call }: { id: string; call: string }) {
  const callers = useEditor((now) => now.graphView?.edges)?.filter((edge) => edge.source === id) ?? [];
  const hasMistakes = useEditor((now) => now.problems.some(({ severity }) => severity === "error"));
  // The graph is that of the last draft with none, if there was one.
  if (hasMistakes && !callers.length) return null;
  return (
    <Section title="Called by">
      {callers.map(({ target }) => (
        <NodeLink key={target} id={target} name={target} />
      ))}
      {!callers.length && <Hint>Nothing yet. In any expression, write {call}.</Hint>}
    </Section>
  );
}
