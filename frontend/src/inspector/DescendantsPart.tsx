import type { ReactNode } from "react";
import { isInRow, type Path, pointer, set, valueAt } from "../document/paths";
import { listed } from "../document/wording";
import { Hint } from "../fields/Form";
import { LinkButton } from "../fields/inputs";
import { isBorrowed, overridesAt } from "../state/families";
import { openBrain } from "../state/files/opening";
import { edit } from "../state/previews";
import { useEditor } from "../state/store";

/** Holds a form of an abstract brain. It says where the preview's descendant differs, and locks what is only that one's. */
export function DescendantsPart({ path, children }: { path: Path; children: ReactNode }) {
  const through = useEditor((now) => now.through);
  const isLocked = isBorrowed(through, path);
  const overrides = path.length ? overridesAt(through, path) : [];
  const keys = overrides.map((each) =>
    isInRow(each)
      ? each.slice(3, 5).reverse().join(" of ")
      : each.slice(path.length).findLast((step) => typeof step === "string"),
  );
  const what = keys.includes(undefined) ? "this" : `its ${listed([...new Set(keys.map(String))])}`;
  const isWhole = through?.borrowed.some((each) => pointer(each) === pointer(path));
  return (
    <>
      {through && (isLocked || overrides.length > 0) && (
        <div className="edits" role="note" aria-label="In the descendant">
          <Hint>
            {isLocked
              ? `${through.name} defines this, so it is changed there. A new name reaches the whole family.`
              : `${through.name} overrides ${what}. The preview decides with ${through.name}'s, and this form edits this brain's.`}
          </Hint>
          <div className="line">
            <LinkButton onClick={() => openBrain(through.name, pointer(path))}>Open it in {through.name}</LinkButton>
            {isWhole && (
              <LinkButton onClick={() => edit((root) => [set(path, valueAt(root, path))])}>
                Define it here too
              </LinkButton>
            )}
          </div>
        </div>
      )}
      {isLocked ? (
        <fieldset className="edits borrowed" disabled inert>
          {children}
        </fieldset>
      ) : (
        children
      )}
    </>
  );
}
