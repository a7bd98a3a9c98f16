import { useState } from "react";
import { fuzzyOutputTemplate } from "../changes/adding";
import { askForName } from "../changes/naming";
import { lastOf, namesOf, pointer } from "../document/paths";
import type { FormProps } from "../fields/Form";
import { Fold, Form, Section } from "../fields/Form";
import { AddButton } from "../fields/inputs";
import { ChoiceKey, DescriptionKey } from "../fields/keys";
import { NodeLink } from "../nodes/NodeLink";
import { Combs } from "../rules/Combs";
import { RuleList } from "../rules/RuleList";
import { Tables } from "../rules/Tables";
import { useValue } from "../state/store";

export function RuleSetForm({ path }: FormProps) {
  const outputs = namesOf(useValue([...path, "outputs"]));
  const written = namesOf(useValue(path));
  const parts = [
    { key: "rules", view: <RuleList key="rules" ruleSet={path} /> },
    { key: "tables", view: <Tables key="tables" ruleSet={path} /> },
    { key: "combs", view: <Combs key="combs" ruleSet={path} /> },
  ];
  // The kinds of rule that it has come first, and then hold their places.
  const [used] = useState(written);
  parts.sort((a, b) => Number(used.includes(b.key)) - Number(used.includes(a.key)));
  return (
    <Form of="RuleSet" path={path}>
      {parts.map(({ view }) => view)}
      <Section title="Outputs" keys={["outputs"]}>
        {outputs.map((name) => (
          <NodeLink key={name} id={pointer([...path, "outputs", name])} name={name} />
        ))}
        <AddButton onClick={() => askForName(fuzzyOutputTemplate(lastOf(path)))}>Add output</AddButton>
        <DescriptionKey />
      </Section>
      <Fold title="Operators" keys={["and", "or", "implication", "aggregation"]}>
        <ChoiceKey name="and" label="“And” is" />
        <ChoiceKey name="or" label="“Or” is" />
        <ChoiceKey name="implication" label="Implication" />
        <ChoiceKey name="aggregation" label="Aggregation" />
      </Fold>
    </Form>
  );
}
