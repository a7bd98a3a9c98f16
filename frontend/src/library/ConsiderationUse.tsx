import { RotateCcw, SquareArrowOutUpRight } from "lucide-react";
import { inlining, resetting, usingInstead } from "../changes/reusing";
import { afterConfirming } from "../dialogs/Dialog";
import {
  longConsideration,
  namedConsiderations,
  overridesOf,
  partUsedAt,
  wouldUseItself,
} from "../document/namedParts";
import { type Path, pointer, valueAt } from "../document/paths";
import { Labelled, Row } from "../fields/Form";
import { type Choice, ChoiceInput, IconButton } from "../fields/inputs";
import { edit } from "../state/previews";
import { select, useDocument } from "../state/store";
import "./library.css";

/** Which named consideration one uses, and which keys it has its own of. */
export function ConsiderationUse({ path }: { path: Path }) {
  const root = useDocument() ?? {};
  const [written, part] = [valueAt(root, path), partUsedAt(root, path)];
  const { use } = longConsideration(written);
  const offered = namedConsiderations(root).filter((name) => !wouldUseItself(root, ["considerations", name], path));
  if (use === undefined && !offered.length) return null;

  function change(name: string) {
    const loss = use === undefined && `Its own input, range and curve give way to those of ${name}.`;
    if (name) afterConfirming(loss, () => edit(usingInstead(path, name)));
    else void edit(inlining(path));
  }

  return (
    <>
      <Row name="use" label="Based on">
        <ChoiceInput
          label="Based on"
          value={`${use ?? ""}`}
          choices={[["", "Nothing"] as Choice, ...offered]}
          onChange={change}
        />
        {part && (
          <IconButton label={`Open ${use}`} icon={SquareArrowOutUpRight} onClick={() => select(pointer(part))} />
        )}
      </Row>
      {part && (
        <Labelled
          label="Overrides"
          help={`What is changed below is changed for this use alone. The rest follows ${use}.`}
        >
          <div className="overrides">
            {overridesOf(written).map((key) => (
              <button
                key={key}
                type="button"
                aria-label={`Reset ${key}`}
                title={`Take the ${key} of ${use} again`}
                onClick={() => edit(resetting(path, key))}
              >
                {key} <RotateCcw size={11} />
              </button>
            ))}
            {!overridesOf(written).length && <span className="hint">nothing yet</span>}
          </div>
        </Labelled>
      )}
    </>
  );
}
