/** Requests that may change a brain's CSVs. */

import { own } from "../../document/paths";
import { draftOf, sheetDrafts, textsOf } from "../drafts";
import { ensureDraft } from "./opening";

/**
 * `ask` is given drafts of CSVs to send along. It is asked again until each CSV in its reply comes of the text that
 * its draft has now, since the file that the server would read instead may have changed since the draft was made.
 */
export async function askWithSheets<Reply extends { sheets: Record<string, string> }>(
  likely: string | undefined,
  ask: (sheets: Record<string, string>) => Promise<Reply>,
): Promise<Reply> {
  let sent = likely === undefined ? {} : textsOf(sheetDrafts(likely));
  for (;;) {
    const reply = await ask(sent);
    const names = Object.keys(reply.sheets);
    for (const name of names) await ensureDraft(name);
    if (names.every((name) => own(sent, name) === draftOf(name)?.text)) return reply;
    sent = { ...sent, ...Object.fromEntries(names.map((name) => [name, draftOf(name)?.text ?? ""])) };
  }
}
