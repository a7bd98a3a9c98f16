import { useState } from "react";

export interface Sorting {
  by: string;
  isFalling: boolean;
  rows: string[];
}

/** The rows that a grid shows. Sorting and filtering change no file. */
export interface RowOrder {
  rows: string[];
  sorted?: Sorting;
  /** One way, then the other, then not at all. */
  sort: (column: string) => void;
  unsort: () => void;
  filter: string;
  setFilter: (text: string) => void;
}

interface Options {
  rank: (row: string, column: string) => number | string;
  /** What the filter looks in. */
  words?: (row: string) => string;
  startsFalling?: boolean;
}

const collator = new Intl.Collator(undefined, { numeric: true });
const compare = (a: number | string, b: number | string) =>
  typeof a === "number" && typeof b === "number" ? a - b : collator.compare(`${a}`, `${b}`);

/** Both are worked out when they are asked for, so that a row stays put while its cell is typed. */
export function useRowOrder(all: string[], { rank, words = String, startsFalling = false }: Options): RowOrder {
  const [sorted, setSorted] = useState<Sorting>();
  const [{ filter, hidden }, setFiltered] = useState({ filter: "", hidden: new Set<string>() });
  const present = new Set(all);
  return {
    rows: [...new Set([...(sorted?.rows ?? []), ...all])].filter((row) => present.has(row) && !hidden.has(row)),
    sorted,
    filter,
    unsort: () => setSorted(undefined),
    sort(by) {
      const isFalling = sorted?.by === by ? !sorted.isFalling : startsFalling;
      const rows = all.toSorted((one, other) => compare(rank(one, by), rank(other, by)) * (isFalling ? -1 : 1));
      setSorted(sorted?.by === by && isFalling === startsFalling ? undefined : { by, isFalling, rows });
    },
    setFilter(text) {
      const wanted = text.toLowerCase().split(/\s+/);
      const lacks = (held: string) => wanted.some((word) => !held.includes(word));
      setFiltered({ filter: text, hidden: new Set(all.filter((row) => lacks(words(row).toLowerCase()))) });
    },
  };
}
