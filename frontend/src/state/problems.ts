import type { Problem } from "../api/types";
import { isInRow, kindOf, own, ownerOf, pointer } from "../document/paths";
import { openBrain } from "./files/opening";
import { select, state, update, useEditor } from "./store";

export type ProblemLocation = Pick<Problem, "path" | "line" | "column" | "is_own" | "file">;

/** The node that holds it, or else its line in the YAML. */
export function goToProblem({ path, line, column, is_own, file }: ProblemLocation): void {
  const { view, workspace } = state();
  // A mistake in a CSV as a whole, such as its encoding, has no place in the document.
  const table = Object.entries(state().tables).find(([, { sheet }]) => sheet === `/${file}`)?.[0];
  const holder = kindOf(path) ? path : (ownerOf(path) ?? (table ? ["tables", table] : undefined));
  const ancestor = workspace?.brains.find((brain) => brain.file === file || brain.sheets.includes(`/${file}`));
  if (holder) select(pointer(holder));
  else if (!is_own && ancestor) openBrain(ancestor.name);
  if (isInRow(path)) {
    // A cell that could not be read is not in the document, so its problem is its row's.
    const unread = own(state().tables, `${path[1]}`)?.unread.find(({ row }) => row === path[3]);
    update({ cellToShow: unread ? [...path, unread.column] : path });
  }
  if (!holder || (is_own && (view === "yaml" || view === "split")))
    update({ caret: { line, column }, view: view === "yaml" ? view : "split" });
}

/** Of the first problem at a node or inside it. */
export const useSeverity = (id: string): Problem["severity"] | undefined =>
  useEditor((now) => now.problems.find(({ path }) => `${pointer(path)}/`.startsWith(`${id}/`))?.severity);
