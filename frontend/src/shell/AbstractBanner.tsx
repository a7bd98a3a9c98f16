import { Button } from "@mantine/core";
import { Shapes } from "lucide-react";
import { useMemo } from "react";
import { ChoiceInput } from "../fields/inputs";
import { chooseDescendant, descendantsOf, isAbstract } from "../state/families";
import { openBrain } from "../state/files/opening";
import { useEditor } from "../state/store";

export function AbstractBanner() {
  const brain = useEditor((now) => (isAbstract(now) ? now.brain : null));
  const through = useEditor((now) => now.through?.name);
  const workspace = useEditor((now) => now.workspace);
  const descendants = useMemo(() => (brain === null ? [] : descendantsOf(brain, { workspace })), [brain, workspace]);
  if (brain === null) return null;
  return (
    <section className="banner abstract-banner" aria-label="Abstract brain">
      <Shapes size={15} />
      {through === undefined ? (
        `${brain} is abstract, and nothing extends it yet. Choose it under Extends in another brain.`
      ) : (
        <>
          {brain} is abstract. You are editing it, and previewing it through
          <ChoiceInput label="Preview through" value={through} choices={descendants} onChange={chooseDescendant} />
          <Button size="compact-xs" variant="default" onClick={() => openBrain(through)}>
            Open {through}
          </Button>
        </>
      )}
    </section>
  );
}
