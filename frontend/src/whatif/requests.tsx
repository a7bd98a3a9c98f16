/** Takes the what-if out as a command, and a game's request in. */

import { Textarea } from "@mantine/core";
import { useState } from "react";
import { Dialog } from "../dialogs/Dialog";
import { isRequired, type Readable, sentByGame } from "../document/names";
import { lastOf, valueAt } from "../document/paths";
import { complain, tell, warn } from "../state/notices";
import { settled } from "../state/queue";
import { showDialog, state } from "../state/store";
import { asSent, changeWhatIf } from "../state/whatIf";
import { asked, isAnswered } from "./asked";
import { curlCommand } from "./curl";
import { pastedRequest } from "./pasting";

export function copyAsCurl() {
  const command = curlCommand(
    new URL(`v1/brains/${encodeURIComponent(state().through?.name ?? state().brain ?? "")}/decide`, location.href).href,
    { ...asked(), state: state().graphView?.timeline?.state ?? asked().state },
  );
  // Browsers keep the clipboard from pages that came over plain HTTP from another machine.
  const show = () =>
    showDialog(
      <Dialog title="As a command">
        <Textarea aria-label="Command" readOnly autosize value={command} />
      </Dialog>,
    );
  if (!navigator.clipboard) show();
  else
    navigator.clipboard.writeText(command).then(() => tell("Copied. It asks the saved brain, not this draft."), show);
}

export function PasteRequest() {
  const [text, setText] = useState("");

  async function load() {
    const request = pastedRequest(text);
    const root = state().document;
    changeWhatIf(() => asSent(request), { members: {}, history: [] });
    await settled();
    const rowsOf = ({ group }: Readable): unknown[] =>
      group ? [valueAt(request, ["targets", group]) ?? []].flat() : [request.inputs];
    const lacking = sentByGame(root).filter(
      (each) =>
        isRequired(each.definition) && rowsOf(each).some((row) => valueAt(row, [lastOf(each.path)]) === undefined),
    );
    if (lacking.length)
      complain(
        `The service would refuse this, since it lacks ${lacking.map(({ name }) => name).join(", ")}. They are made up here.`,
      );
    const remarks = state().graphView?.request_remarks ?? [];
    if (remarks.length && isAnswered(state())) warn(remarks.slice(0, 8).join("\n"));
  }

  return (
    <Dialog title="Paste a request" action="Load" isDisabled={!text.trim()} onSubmit={load}>
      <Textarea
        data-autofocus
        label="The JSON that the game sent"
        classNames={{ input: "code" }}
        rows={9}
        placeholder='{"inputs": {"health": 35}}'
        value={text}
        onChange={(event) => setText(event.target.value)}
      />
    </Dialog>
  );
}
