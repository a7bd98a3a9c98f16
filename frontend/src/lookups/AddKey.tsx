import { useState } from "react";
import { NameDialog } from "../dialogs/Dialog";
import { asName, enumsOf, freshName, isName, type Readable, termsOf } from "../document/names";
import { append } from "../document/paths";
import { Labelled } from "../fields/Form";
import { AddButton, ChoiceInput } from "../fields/inputs";
import { edit } from "../state/previews";
import { showDialog, useDocument } from "../state/store";

interface Props {
  noun: "row" | "column";
  keys: string[];
  /** With the new key. */
  onAdded: (key: string) => void;
}

/** A lookup's rows and columns are the choices of enums, so a new one is a new choice. */
export function AddKey(props: Props) {
  const enums = enumsOf(useDocument()).filter((each) => termsOf(each).every((value) => props.keys.includes(value)));
  if (!enums.length) return null;
  return <AddButton onClick={() => showDialog(<NewKey {...props} enums={enums} />)}>Add {props.noun}</AddButton>;
}

function NewKey({ noun, keys, enums, onAdded }: Props & { enums: Readable[] }) {
  const [owner, setOwner] = useState(enums[0]?.name ?? "");
  function add(typed: string) {
    const [key, path] = [asName(typed), enums.find(({ name }) => name === owner)?.path ?? []];
    if (!isName(key)) throw new Error("A name has letters, digits and _, with no digit first.");
    if (keys.includes(key)) throw new Error(`"${key}" is taken. Choose another name.`);
    void edit((root) => [append(root, [...path, "values"], key)]).then(() => onAdded(key));
  }
  return (
    <NameDialog title={`Add a ${noun}`} action="Add" suggestion={freshName("other", keys)} onSubmit={add}>
      <Labelled label="A new choice of">
        <ChoiceInput
          label="A new choice of"
          value={owner}
          choices={enums.map(({ name }) => name)}
          onChange={setOwner}
        />
      </Labelled>
    </NameDialog>
  );
}
