import { deleteDefinition } from "../changes/deleting";
import { freshName, parametersOf } from "../document/names";
import { append, lastOf } from "../document/paths";
import { Form, type FormProps, Hint, Problems, Section } from "../fields/Form";
import { AddButton, NameInput, RemoveButton } from "../fields/inputs";
import { DescriptionKey, ExpressionKey } from "../fields/keys";
import { NodeLink } from "../nodes/NodeLink";
import { renameDefinition } from "../state/editing/renaming";
import { edit } from "../state/previews";
import { useDocument, useEditor } from "../state/store";

export function FunctionForm({ id, path }: FormProps) {
  const [list, name] = [[...path, "parameters"], lastOf(path)];
  const parameters = parametersOf(useDocument(), name);
  const callers = useEditor((now) => now.graphView?.edges)?.filter((edge) => edge.source === id) ?? [];
  const add = () => edit((root) => [append(root, list, freshName("x", parametersOf(root, name)))]);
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
      <Section title="Called by">
        {callers.map(({ target }) => (
          <NodeLink key={target} id={target} name={target} />
        ))}
        {!callers.length && <Hint>Nothing yet. In any expression, write {`${name}(${parameters.join(", ")})`}.</Hint>}
      </Section>
    </Form>
  );
}
