import { freshName } from "./names";
import type { Fields } from "./paths";

export const freshMemberId = (group: string, members: Fields[]): string =>
  freshName(
    `${group}-1`,
    members.map((member) => String(member.id)),
    "-",
  );

/** An id is text or a whole number. */
export const idOf = (typed: string): string | number | undefined =>
  /^(0|[1-9]\d{0,14})$/.test(typed) ? Number(typed) : typed || undefined;
