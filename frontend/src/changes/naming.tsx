import { NameDialog } from "../dialogs/Dialog";
import { asName, freshName, isName } from "../document/names";
import { own, type Path } from "../document/paths";
import { Hint } from "../fields/Form";
import { edit } from "../state/previews";
import { showDialog, state } from "../state/store";
import { isAt } from "../state/vocabulary";
import { adding, type Template, takenNames } from "./adding";

/** Why the format keeps a name for itself at a place, if it does. */
function reservation(place: Path, name: string): string | undefined {
  return own(state().vocabulary?.reserved_names.find(({ holder }) => isAt(holder, place))?.reasons, name);
}

/** What was typed, as a new name in `holder`. Throws if it cannot be one. */
export function checkedName(typed: string, holder: Path, prefix = ""): string {
  const name = asName(typed);
  if (takenNames(state().document ?? {}, holder).includes(prefix + name))
    throw new Error(`"${name}" is taken. Choose another name.`);
  if (!isName(name)) throw new Error("A name has letters, digits and _, with no digit first.");
  if ([...(state().vocabulary?.keywords ?? []), "null"].includes(name.toLowerCase()))
    throw new Error(`"${name}" is a keyword. Choose another name.`);
  const reason = reservation(holder, name);
  if (reason) throw new Error(reason);
  return prefix + name;
}

export function askForName(template: Template | undefined): void {
  if (!template) return;
  const { holder, prefix = "" } = template;
  const taken = takenNames(state().document ?? {}, holder);
  const add = (typed: string) => void edit(adding(template, checkedName(typed, holder, prefix)));
  showDialog(
    <NameDialog
      title={template.label}
      action="Add"
      suggestion={freshName(prefix + template.name, taken).slice(prefix.length)}
      onSubmit={add}
    >
      <Hint>{template.hint}.</Hint>
    </NameDialog>,
  );
}
