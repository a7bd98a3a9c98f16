import { NameDialog } from "../dialogs/Dialog";
import { asName, freshName, isName } from "../document/names";
import { Hint } from "../fields/Form";
import { edit } from "../state/previews";
import { showDialog, state } from "../state/store";
import { adding, type Template, takenNames } from "./adding";

export function askForName(template: Template | undefined): void {
  if (!template) return;
  const taken = takenNames(state().document ?? {}, template.holder);
  const { prefix = "" } = template;

  function add(typed: string) {
    const name = asName(typed);
    if (taken.includes(prefix + name)) throw new Error(`"${name}" is taken. Choose another name.`);
    if (!isName(name)) throw new Error("A name has letters, digits and _, with no digit first.");
    if ([...(state().vocabulary?.keywords ?? []), "null"].includes(name.toLowerCase()))
      throw new Error(`"${name}" is a keyword. Choose another name.`);
    if (template) void edit(adding(template, prefix + name));
  }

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
