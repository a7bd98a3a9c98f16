import { hasToken } from "../api/client";

const quoted = (text: string) => `'${text.replaceAll("'", `'\\''`)}'`;

/** For a POSIX shell. The token is left to its variable, since commands get shared. */
export function curlCommand(url: string, request: unknown): string {
  const token = hasToken() ? ' -H "Authorization: Bearer $IMPEL_TOKEN"' : "";
  return `curl ${quoted(url)}${token} -H 'Content-Type: application/json' -d ${quoted(JSON.stringify(request))}`;
}
