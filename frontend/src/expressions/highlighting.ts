export interface Token {
  text: string;
  kind?: "keyword" | "number";
}

/** `for` and `in` are no reserved words, so they are told from names by what stands round them. */
export function tokensOf(text: string, keywords: string[]): Token[] {
  // Words are at the odd positions.
  const parts = text.split(/([\p{ID_Continue}.]+)/u);
  const hasWordAfter = (at: number) => /^\s+$/.test(parts[at + 1] ?? "") && !keywords.includes(parts[at + 2] ?? "");
  const isFor = (at: number) => parts[at] === "for" && hasWordAfter(at);
  const isIn = (at: number) => parts[at] === "in" && isFor(at - 4);
  return parts.map((part, at) => {
    const isKeyword = keywords.includes(part) || part === "none" || isFor(at) || isIn(at);
    return { text: part, kind: isKeyword ? "keyword" : /^\.?\d/.test(part) ? "number" : undefined };
  });
}
