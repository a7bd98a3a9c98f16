import { Grid3x3 } from "lucide-react";
import { own } from "../document/paths";
import { Section } from "../fields/Form";
import { LinkButton } from "../fields/inputs";
import { useBreakdowns } from "../state/breakdowns";
import { update, useEditor, useNode } from "../state/store";
import { BestCombinations } from "./BestCombinations";

const MOST_LISTED = 5;

/** The part of an action's form that tells how its combinations fare in the what-if. */
export function ActionCombinations({ id }: { id: string }) {
  const { name = "", groups = [] } = useNode(id) ?? {};
  // An action's options come with any breakdown of it.
  useBreakdowns(groups.length > 1 ? { inspector: { subject: id, over: groups.slice(0, 1) } } : {});
  const options = useEditor((now) => own(now.graphView?.action_options, name));
  if (groups.length < 2 || !options) return null;
  return (
    <Section title="Best combinations">
      <BestCombinations options={options} most={MOST_LISTED} />
      <LinkButton icon={Grid3x3} onClick={() => update({ view: "grid" })}>
        Compare them in a grid
      </LinkButton>
    </Section>
  );
}
