import { diff3Merge } from "node-diff3";
import { plainText, withPlainText } from "./rawText";

/** Both sets of changes, where they touch different lines. */
export function combined(mine: string, base: string, theirs: string): string | undefined {
  const lines = (text: string) => plainText(text).split("\n");
  const regions = diff3Merge(lines(mine), lines(base), lines(theirs));
  return regions.every((region) => region.ok)
    ? withPlainText(theirs, regions.flatMap((region) => region.ok).join("\n"))
    : undefined;
}
