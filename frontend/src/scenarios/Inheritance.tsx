/** Where a scenario comes from, and whether it goes on to descendants. */

import { lastOf, type Path, remove } from "../document/paths";
import { Hint } from "../fields/Form";
import { LinkButton } from "../fields/inputs";
import { ToggleKey } from "../fields/keys";
import { isAbstract } from "../state/families";
import { openBrain } from "../state/files/opening";
import { edit } from "../state/previews";
import { useEditor } from "../state/store";

export const inheritAgain = (title: string) => edit([{ op: "inherit", path: ["scenarios", title] }]);

export function ScenarioOrigin({ id, path }: { id: string; path: Path }) {
  const result = useEditor((now) => now.scenarios.find(({ title }) => title === lastOf(path)));
  if (result?.dropped_by) return <Hint>{result.dropped_by} drops or replaces this, so it does not run there.</Hint>;
  const ancestor = result?.inherited_from;
  if (!ancestor) return null;
  if (result.range) {
    return (
      <div className="line">
        <span className="hint grow">Replaces the one in {ancestor}.</span>
        <LinkButton onClick={() => inheritAgain(result.title)}>Inherit it again</LinkButton>
      </div>
    );
  }
  return (
    <>
      <Hint>Inherited from {ancestor}. A change here replaces it whole, for this brain alone.</Hint>
      <div className="line">
        <LinkButton onClick={() => openBrain(ancestor, id)}>Open it in {ancestor}</LinkButton>
        <LinkButton onClick={() => edit(() => ({ edits: [remove(path)], selected: null }))}>Drop it</LinkButton>
      </div>
    </>
  );
}

export function InheritKey() {
  const isAlways = useEditor(isAbstract);
  return isAlways ? (
    <Hint>It runs in every descendant, as all of an abstract brain's scenarios do.</Hint>
  ) : (
    <ToggleKey name="inherit" label="In descendants" />
  );
}
