/** `next`, with every part that equals its counterpart in `previous` replaced by that, so views of it need no redraw. */
export function shared<Value>(previous: unknown, next: Value): Value {
  if (typeof previous !== "object" || typeof next !== "object" || !previous || !next || previous === next) return next;
  if (Array.isArray(previous) !== Array.isArray(next)) return next;
  const [old, fresh] = [previous as Record<string, unknown>, next as Record<string, unknown>];
  const [oldKeys, keys] = [Object.keys(old), Object.keys(fresh)];
  let isEqual = oldKeys.length === keys.length;
  keys.forEach((key, index) => {
    if (typeof fresh[key] === "object" && Object.hasOwn(old, key)) fresh[key] = shared(old[key], fresh[key]);
    isEqual &&= oldKeys[index] === key && old[key] === fresh[key];
  });
  return isEqual ? (previous as Value) : next;
}

/** Whether two lists hold the very same things. */
export const isSame = (a: unknown[], b: unknown[]): boolean =>
  a.length === b.length && a.every((part, index) => part === b[index]);
