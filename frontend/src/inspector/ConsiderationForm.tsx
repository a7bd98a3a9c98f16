import { CurveEditor } from "../curves/CurveEditor";
import { longCurve } from "../curves/FormulaCurve";
import { freshName } from "../document/names";
import { fieldsOf, listOf, namesOf, own, type Path, pointer, set, valueAt } from "../document/paths";
import type { FormProps } from "../fields/Form";
import { Form, Hint, Row, Section } from "../fields/Form";
import { ChoiceInput } from "../fields/inputs";
import { DescriptionKey, ExpressionKey, ToggleKey } from "../fields/keys";
import { isExpression, SettingRange } from "../fields/settings";
import { useActionColour } from "../plot/colours";
import { usePlot } from "../plot/DetailPlot";
import { edit } from "../state/previews";
import { useEditor, useValue } from "../state/store";
import { sharedNames } from "../state/vocabulary";

// No curve can be called either of these.
const [OWN, SHARE] = ["its own", "a new one"];

function useCurveUsers(name: string): number {
  const id = pointer(["curves", name]);
  return useEditor((now) => now.graphView?.edges.filter((edge) => edge.source === id).length ?? 0);
}

export function ConsiderationForm({ id, path }: FormProps) {
  const consideration = fieldsOf(useValue(path));
  const curves = namesOf(useValue(["curves"]));
  const combine = useValue([...path.slice(0, 2), "combine"]);
  const ends = usePlot(id)?.x_range;
  const named = curves.find((name) => name === consideration.curve);
  const others = useCurveUsers(named ?? "") - 1;
  const ownPath: Path = [...path, "curve"];

  const chooseCurve = (choice: string) =>
    edit((root) => {
      const written = named ? own(fieldsOf(root.curves), named) : valueAt(root, ownPath);
      const curve = typeof written === "object" ? written : longCurve(written);
      if (choice !== SHARE) return [set(ownPath, choice === OWN ? curve : choice)];
      const name = freshName("shared_curve", sharedNames(root));
      return [set(["curves", name], curve), set(ownPath, name)];
    });

  return (
    <Form of="Consideration" path={path}>
      <ExpressionKey name="input" label="Input" />
      {named && others > 0 && (
        <Hint>
          This is the shared curve {named}, so a change reaches {others} more.
        </Hint>
      )}
      <CurveEditor
        id={id}
        path={named ? ["curves", named] : ownPath}
        axis={`${consideration.input}${listOf(consideration.range).some(isExpression) ? ", scaled to its range" : ""}`}
        isScaled
        isInverted={consideration.invert === true}
        colour={useActionColour(path[1])}
      />
      <Section title="Scoring">
        <Row name="curve" label="Curve">
          <ChoiceInput
            label="Curve"
            value={named ?? OWN}
            choices={[
              [OWN, "Its own"],
              ...curves.map((name): [string, string] => [name, `Shared: ${name}`]),
              [SHARE, "Share it under a name"],
            ]}
            onChange={chooseCurve}
          />
        </Row>
        <SettingRange label="Input range" ends={["Zero at", "One at"]} unset={ends} />
        <ToggleKey name="invert" label="Turn over" />
        {(combine === "mean" || combine === "sum" || consideration.weight !== undefined) && (
          <ExpressionKey name="weight" label="Weight" unset="1" />
        )}
        <DescriptionKey />
      </Section>
    </Form>
  );
}

export const CurveForm = ({ id, path }: FormProps) => <CurveEditor id={id} path={path} axis="x" isScaled={false} />;
