import { MergeView } from "@codemirror/merge";
import { EditorView } from "@codemirror/view";
import { plainText } from "../document/rawText";
import { yamlLook } from "./look";

export interface Comparison {
  titles: [string, string];
  before: string;
  after: string;
  /** Makes the right side editable, with arrows that take changes from the left. */
  onChange?: (plain: string) => void;
  /** Shows the lines that are the same too. */
  isWhole?: boolean;
}

/** Two texts side by side. Gives what closes it. */
export function createComparison(parent: HTMLElement, comparison: Comparison): () => void {
  const { titles, before, after, onChange, isWhole } = comparison;
  const listener = EditorView.updateListener.of(
    (change) => change.docChanged && onChange?.(change.state.doc.toString()),
  );
  const view = new MergeView({
    parent,
    a: { doc: plainText(before), extensions: [yamlLook(titles[0]), EditorView.editable.of(false)] },
    b: { doc: plainText(after), extensions: [yamlLook(titles[1]), EditorView.editable.of(!!onChange), listener] },
    revertControls: onChange ? "a-to-b" : undefined,
    collapseUnchanged: isWhole ? undefined : { margin: 2 },
  });
  return () => view.destroy();
}
