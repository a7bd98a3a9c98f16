import type { Path, Step } from "../document/paths";

interface Place {
  path: Path;
  /** Whether a key could stand here. Otherwise it is the value at `path`. */
  isKey: boolean;
  /** The key or value so far. */
  typed: string;
}

const KEY = /^\s*(?:"([^"]*)"|'([^']*)'|([^\s"'{[#][^:#{}[\]]*?))\s*:(?:\s+|$)/;
const keyIn = (text: string) =>
  KEY.exec(text)
    ?.slice(1)
    .find((name) => name !== undefined);

/** Where the end of a YAML text lies. It goes by indentation and brackets, since what is half typed seldom parses. */
export function placeAtEnd(text: string): Place | null {
  const lines = text.split("\n");
  const above: { column: number; step: Step }[] = [];
  let rest = "";
  lines.forEach((line, index) => {
    if (index < lines.length - 1 && /^\s*(#|$)/.test(line)) return;
    rest = line.trimStart();
    const enter = (step: Step) => {
      const column = line.length - rest.length;
      // A list may stand flush with its key.
      const isOver = (outer: (typeof above)[0]) =>
        outer.column > column ||
        (outer.column === column && (typeof step === "string" || typeof outer.step === "number"));
      while (above.length && isOver(above.at(-1) as (typeof above)[0])) above.pop();
      above.push({ column, step });
    };
    for (; /^-(\s|$)/.test(rest); rest = rest.slice(1).trimStart()) enter(0);
    enter(keyIn(rest) ?? "");
  });
  const path = above.map(({ step }) => step);
  const key = KEY.exec(rest);
  const typed = rest.slice(key?.[0].length).replace(/^&\S+\s+/, "");
  if (!key) path.pop();
  if (/(^|\s)#/.test(typed)) return null;
  return /^[[{]/.test(typed) ? inFlow(path, typed) : { path, isKey: !key, typed };
}

function inFlow(outer: Path, text: string): Place {
  // For each open bracket: a list's position, the mapping's key, or null before its colon.
  const open: (Step | null)[] = [];
  let typed = "";
  for (const [token] of text.matchAll(/"[^"]*"?|'[^']*'?|: |./g)) {
    if (token === "{" || token === "[") open.push(token === "{" ? null : 0);
    else if (token === "}" || token === "]") open.pop();
    else if (token === ",") open.push(typeof open.pop() === "number" ? 0 : null);
    else if (token === ": " && open.at(-1) === null) open[open.length - 1] = typed.trim();
    else {
      typed += token;
      continue;
    }
    typed = "";
  }
  return {
    path: [...outer, ...open.filter((step) => step !== null)],
    isKey: open.at(-1) === null,
    typed: typed.trimStart(),
  };
}
