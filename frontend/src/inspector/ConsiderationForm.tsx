import { CurveEditor } from "../curves/CurveEditor";
import { longCurve } from "../curves/FormulaCurve";
import { longConsideration, usedFrom, wholeConsideration } from "../document/namedParts";
import { freshName } from "../document/names";
import { isFields, lastOf, listOf, namesOf, type Path, pointer, set, valueAt } from "../document/paths";
import type { FormProps } from "../fields/Form";
import { Form, Hint, Row, Section } from "../fields/Form";
import { type Choice, ChoiceInput, LinkButton } from "../fields/inputs";
import { DescriptionKey, ExpressionKey, ToggleKey } from "../fields/keys";
import { isExpression, SettingRange } from "../fields/settings";
import { ConsiderationUse } from "../library/ConsiderationUse";
import { PartUses, UsePlots } from "../library/PartUses";
import { useActionColour } from "../plot/colours";
import { usePlot } from "../plot/DetailPlot";
import { edit } from "../state/previews";
import { useDocument, useEditor, useValue } from "../state/store";
import { sharedNames } from "../state/vocabulary";

// No curve can be called any of these.
const [OWN, SHARE, TAKEN] = ["its own", "a new one", "that of another"];

/** Of a consideration and those that it uses, the one whose curve it has. */
function curveHolder(root: unknown, path: Path): Path {
  const chain = usedFrom(root, path);
  return chain.find((each) => valueAt(root, [...each, "curve"])) ?? chain.at(-1) ?? path;
}

function useCurveUsers(name: string): number {
  const id = pointer(["curves", name]);
  return useEditor((now) => now.graphView?.edges.filter((edge) => edge.source === id).length ?? 0);
}

export function ConsiderationForm({ id, path }: FormProps) {
  const root = useDocument();
  const [, part] = usedFrom(root, path);
  const consideration = wholeConsideration(root, path);
  const curves = namesOf(root?.curves);
  const combine = useValue([...path.slice(0, 2), "combine"]);
  const ends = usePlot(id)?.x_range;
  const named = curves.find((name) => name === consideration.curve);
  const others = useCurveUsers(named ?? "") - 1;
  const holder = curveHolder(root, path);
  const curvePath: Path = named ? ["curves", named] : [...holder, "curve"];

  const chooseCurve = (choice: string) =>
    edit((root) => {
      const written = valueAt(root, curvePath);
      const curve = typeof written === "object" ? written : longCurve(written);
      const setCurve = (value: unknown) => {
        const held = valueAt(root, path);
        return isFields(held) ? set([...path, "curve"], value) : set(path, { use: held, curve: value });
      };
      if (choice !== SHARE) return [setCurve(choice === OWN ? curve : choice)];
      const name = freshName("shared_curve", sharedNames(root));
      return [set(["curves", name], curve), setCurve(name)];
    });

  return (
    <Form of="Consideration" path={path} expand={longConsideration} base={part && wholeConsideration(root, part)}>
      <ConsiderationUse path={path} />
      <ExpressionKey name="input" label="Input" />
      {named && (others > 0 || path[0] === "considerations") && (
        <Hint>
          This is the shared curve {named}, so a change reaches{" "}
          {path[0] === "actions" ? `${others} more` : "all that have it"}.
        </Hint>
      )}
      {holder !== path && (
        <div className="line">
          <span className="hint grow">Drags change {lastOf(holder)}.</span>
          <LinkButton onClick={() => chooseCurve(OWN)}>Override the curve</LinkButton>
        </div>
      )}
      <CurveEditor
        id={id}
        path={curvePath}
        axis={`${consideration.input}${listOf(consideration.range).some(isExpression) ? ", scaled to its range" : ""}`}
        isScaled
        isInverted={consideration.invert === true}
        colour={useActionColour(path[0] === "actions" && path[1])}
      >
        <UsePlots part={holder} shown={id} />
      </CurveEditor>
      <Section title="Scoring">
        <Row name="curve" label="Curve">
          <ChoiceInput
            label="Curve"
            value={holder === path ? (named ?? OWN) : TAKEN}
            choices={[
              ...(holder === path ? [] : [[TAKEN, `That of ${lastOf(holder)}`] as Choice]),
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
      {path[0] === "considerations" && <PartUses path={path} />}
    </Form>
  );
}

export const CurveForm = ({ id, path }: FormProps) => <CurveEditor id={id} path={path} axis="x" isScaled={false} />;
