import { deleteDefinition } from "../changes/deleting";
import { freshName, parametersOf } from "../document/names";
import { append, lastOf } from "../document/paths";
import { Form, type FormProps, Problems, Section } from "../fields/Form";
import { AddButton, NameInput, RemoveButton } from "../fields/inputs";
import { DescriptionKey, ExpressionKey } from "../fields/keys";
import { renameDefinition } from "../state/editing/renaming";
import { edit } from "../state/previews";
import { useDocument } from "../state/store";
import { sharedNames } from "../state/vocabulary";
import { Callers } from "./Callers";

export function FunctionForm({ id, path }: FormProps) {
  const [list, name] = [[...path, "parameters"], lastOf(path)];
  const parameters = parametersOf(useDocument(), name);
  const add = () =>
    edit((root) => [append(root, list, freshName("x", [...parametersOf(root, name), ...sharedNames(root)]))]);
  return (
    <Form of="Function" path={path}>
      <Section title="Parameters" keys={["parameters"]}>
        {parameters.map((parameter, index) => (
          <div className="line" key={index}>
            <NameInput
              label={`Name of parameter ${index + 1}`}
              name={parameter}
              onRename={(to) => renameDefinition([...list, index], to)}
            />
            <RemoveButton what={`parameter ${parameter}`} onClick={() => deleteDefinition([...list, index])} />
          </div>
        ))}
        <Problems path={list} isDeep />
        <AddButton onClick={add}>Add parameter</AddButton>
      </Section>
      <ExpressionKey name="value" label="Gives" isTall />
      <DescriptionKey />
      <Callers id={id} call={`${name}(${parameters.join(", ")})`} />
    </Form>
  );
}
