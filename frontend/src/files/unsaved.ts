import { useShallow } from "zustand/react/shallow";
import { own } from "../document/paths";
import { isBrain, isSheet } from "../document/worlds";
import { type EditorState, isUnsaved, state, useEditor } from "../state/store";

/** The unsaved drafts' texts, by brain. */
export const unsavedTexts = ({ drafts }: EditorState = state()): Record<string, string> =>
  Object.fromEntries(Object.entries(drafts).flatMap(([name, draft]) => (isUnsaved(draft) ? [[name, draft.text]] : [])));

/** In its own text, or in a CSV that it has changed. */
export function hasUnsaved(name: string, { drafts }: EditorState = state()): boolean {
  const sheets = own(drafts, name)?.tiedTo.filter((each) => isSheet(each) && own(drafts, each)?.tiedTo.includes(name));
  return [name, ...(sheets ?? [])].some((each) => isUnsaved(own(drafts, each)));
}

export const useUnsavedTexts = () => useEditor(useShallow(unsavedTexts));
export const useUnsavedNames = () =>
  useEditor(
    useShallow((now) =>
      Object.keys(now.drafts)
        .filter((name) => isBrain(name) && hasUnsaved(name, now))
        .sort(),
    ),
  );
