import { Loader } from "@mantine/core";
import { useDebouncedValue } from "@mantine/hooks";
import { Play } from "lucide-react";
import { useState } from "react";
import { answer, api } from "../api/client";
import { useAnswer } from "../api/useAnswer";
import { groupsOfAction, idsOf } from "../document/groups";
import { actionsOf } from "../document/names";
import { type Fields, own } from "../document/paths";
import { Hint } from "../fields/Form";
import { ChoiceInput, LinkButton } from "../fields/inputs";
import { draftBody } from "../state/drafts";
import { state, useDocument, useEditor } from "../state/store";
import { decided } from "../state/whatIf";
import { loadWitness, useSettledText } from "../state/witnesses";
import "./analysis.css";

const PAUSE_MILLISECONDS = 150;

export function WhyNot() {
  const [document, request] = [useDocument(), useEditor(decided)];
  const actions = actionsOf(document);
  const [picked, setPicked] = useState<Record<string, string>>({});
  const [asked, setAsked] = useState("");
  const action = actions.includes(asked) ? asked : "";
  if (!actions.length) return <Hint>Once there are actions, this tells what stopped one.</Hint>;
  const groups = groupsOfAction(document, action).map((group) => {
    const ids = idsOf(document, request.targets, group).map(String);
    // A member that has left the what-if is no longer asked about.
    return { group, ids, id: ids.find((each) => each === own(picked, group)) ?? "" };
  });
  const targets = Object.fromEntries(groups.filter(({ id }) => id).map(({ group, id }) => [group, id]));
  return (
    <section className="why-not" aria-label="Why not">
      <div className="wrap">
        <ChoiceInput
          label="Why not"
          value={action}
          choices={[["", "Why not…"], ...actions.map((name): [string, string] => [name, `Why not ${name}?`])]}
          onChange={setAsked}
        />
        {groups.map(({ group, ids, id }) => (
          <ChoiceInput
            key={group}
            label={`Which ${group}`}
            value={id}
            choices={[["", `any ${group}`], ...ids]}
            onChange={(member) => setPicked({ ...picked, [group]: member })}
          />
        ))}
      </div>
      {action ? (
        <Answer action={action} targets={targets} />
      ) : (
        <Hint>Pick an action, to see what stopped it and what would make it win.</Hint>
      )}
    </section>
  );
}

/** It follows the what-if and the draft. */
function Answer({ action, targets }: { action: string; targets: Record<string, string> }) {
  const [request, history, text] = [useEditor(decided), useEditor((now) => now.history), useSettledText()];
  const question = JSON.stringify([action, targets, request, history, text]);
  const [paused] = useDebouncedValue(question, PAUSE_MILLISECONDS);
  const { body, failure } = useAnswer(paused, async () => {
    if (text === null) return undefined;
    const situation = { request: request as Fields, history: history as Fields[], action, targets };
    return answer(
      api.POST("/v1/analysis/why", { body: { ...draftBody(state().brain ?? ""), source: text, ...situation } }),
    );
  });
  if (failure) return <p className="problem">{failure}</p>;
  if (!body || paused !== question) return <Loader size="xs" aria-label="Searching" />;
  const changed = body.request;
  return (
    <p role="status">
      {body.reason} <b>{body.remedy}</b>{" "}
      {changed && (
        <LinkButton
          icon={Play}
          onClick={() =>
            loadWitness(history.length ? { ...changed, state: request.state } : changed, history as Fields[])
          }
        >
          Try it
        </LinkButton>
      )}
    </p>
  );
}
