/**
 * A rename that reaches a world makes a draft of it, named as in `meadow.world` and tied to the brain's. The editor has
 * no view of such a draft, so it lasts only while a brain that it is tied to is unsaved. That of a CSV lasts while it
 * has a brain.
 */

import { isBrain, isSheet, worldOfDraft } from "../../document/worlds";
import { changeDraft, draftOf, tiedDrafts, tiedNames } from "../drafts";
import { enqueue, isQueued } from "../queue";
import { isUnsaved, state, useEditor } from "../store";

const orphans = (): string[] =>
  Object.keys(state().drafts).filter(
    (name) =>
      !isBrain(name) &&
      isUnsaved(draftOf(name)) &&
      (isSheet(name) ? !tiedNames(name).some(isBrain) : tiedDrafts(name).every(([other]) => worldOfDraft(other))),
  );

function discardOrphans(): void {
  for (const name of orphans()) changeDraft(name, { text: draftOf(name)?.base.source });
}

// In a task of its own, since a save marks its drafts as saved one by one.
useEditor.subscribe((now, before) => {
  if (now.drafts !== before.drafts && !isQueued(discardOrphans) && orphans().length)
    void enqueue(discardOrphans, { key: discardOrphans });
});
