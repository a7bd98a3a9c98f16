/**
 * The drafts that are not of brains. The world meadow has the file `meadow.world.yaml`, and its draft is called
 * `meadow.world`. That of a table's CSV, or sheet, is called by its path after a slash, as in `/data/loot.csv`.
 */

const SUFFIX = ".world";

/** Undefined for a brain's draft. */
export const worldOfDraft = (name: string): string | undefined =>
  name.endsWith(SUFFIX) ? name.slice(0, -SUFFIX.length) : undefined;

export const isSheet = (name: string): boolean => name.startsWith("/");
export const isBrain = (name: string): boolean => !isSheet(name) && !worldOfDraft(name);

/** What the editor calls the brain or world that has this file name. A folder's name stays as it is. */
export function nameOfFile(fileName: string): string {
  const stem = fileName.replace(/\.ya?ml$/i, "");
  const isWorld = stem !== fileName && worldOfDraft(stem.toLowerCase()) !== undefined;
  return (isWorld ? stem.slice(0, -SUFFIX.length) : stem).normalize("NFC");
}

/** A draft's name in a sentence. */
export const draftLabel = (name: string, article = "the"): string =>
  worldOfDraft(name) ? `${article} world ${worldOfDraft(name)}` : name.replace(/^\//, "");
