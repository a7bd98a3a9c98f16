import { Button } from "@mantine/core";
import { own } from "../document/paths";
import { draftLabel } from "../document/worlds";
import { EncodingBanners } from "../files/EncodingBanners";
import { showConflict } from "../files/saving";
import { hasUnsaved } from "../files/unsaved";
import { tiedNames, unsavedSheets } from "../state/drafts";
import { openDraft, useEditor } from "../state/store";
import { AbstractBanner } from "./AbstractBanner";

export function Banners() {
  const isOffline = useEditor((now) => now.isOffline);
  const overtaken = useEditor((now) =>
    openDraft(now)?.onDisk ? now.brain : unsavedSheets(now.brain, now).find(([, draft]) => draft.onDisk)?.[0],
  );
  const onDisk = useEditor((now) => own(now.drafts, overtaken ?? "")?.onDisk);
  const isLocked = useEditor(
    (now) => now.workspace?.brains.find(({ name }) => name === now.brain)?.is_writable === false,
  );
  const unsavedParent = useEditor((now) =>
    [now.document?.extends ?? []]
      .flat()
      .map(String)
      .find((name) => hasUnsaved(name, now) && !tiedNames(`${now.brain}`, now).includes(name)),
  );
  return (
    <>
      <AbstractBanner />
      {unsavedParent && (
        <div className="banner" role="note">
          {unsavedParent} has unsaved changes. They show here once it is saved.
        </div>
      )}
      {isOffline && (
        <div className="banner" role="alert">
          The server cannot be reached. Your draft is kept in this browser. Changes in the forms wait for it, so keep
          this page open.
        </div>
      )}
      {onDisk && overtaken && (
        <div className="banner" role="alert">
          {draftLabel(overtaken)} {onDisk.etag === null ? "was deleted" : "changed"} on disk while you were editing it.
          <Button size="compact-xs" variant="default" onClick={() => showConflict(overtaken)}>
            Compare
          </Button>
        </div>
      )}
      <EncodingBanners />
      {isLocked && (
        <div className="banner" role="note">
          This file is marked read-only. Check it out, or make it writable, to save it.
        </div>
      )}
    </>
  );
}
