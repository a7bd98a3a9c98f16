/** A stand-in for the server, for tests. A brain is a few lines, and its one input is the word `input_N`. */

export const INPUT = /input_\d+/;
const PARENT = /(?<=^extends: ).*/m;

// biome-ignore lint/suspicious/noExplicitAny: each route has a body of its own.
type Body = any;

const withParents = (source: string, names: Record<string, string>) =>
  source.replace(PARENT, (parent) => names[parent] ?? parent);
const stale = (...paths: string[]) =>
  Response.json({ detail: "It has changed.", errors: paths.map((path) => ({ path, message: "" })) }, { status: 412 });

export class Server {
  readonly files: Map<string, string>;
  isDown = false;
  requests = 0;
  /** While set, requests wait for it before they are looked at. */
  delay?: (route: string) => Promise<void> | undefined;
  private renames: { at: number; old: string; new: string }[] = [];
  private since = 1;
  private clock = 1;

  constructor(files: Record<string, string>) {
    this.files = new Map(Object.entries(files));
  }

  /** Unless `isFollowed`, the children's files stay as they are, as with `git mv`. */
  move(old: string, to: string, isFollowed = true): string[] {
    this.files.set(to, this.files.get(old) as string);
    this.files.delete(old);
    this.renames.push({ at: ++this.clock, old, new: to });
    const children = [...this.files].filter(([, text]) => isFollowed && withParents(text, { [old]: to }) !== text);
    for (const [name, text] of children) this.files.set(name, withParents(text, { [old]: to }));
    return children.map(([name]) => name);
  }

  loseLog(): void {
    [this.renames, this.since] = [[], ++this.clock];
  }

  async fetch(request: Request): Promise<Response> {
    const [route, text] = [`${request.method} ${new URL(request.url).pathname}`, await request.text()];
    this.requests++;
    await this.delay?.(route);
    if (this.isDown) throw new TypeError("Failed to fetch");
    const reply = this.reply(route, text ? JSON.parse(text) : request.headers.get("If-Match"));
    return reply instanceof Response ? reply : Response.json(reply);
  }

  private etag(name: string): string | null {
    return this.files.has(name) ? JSON.stringify(this.files.get(name)) : null;
  }

  private reply(route: string, body: Body): unknown {
    const name = /brains\/(\w+)/.exec(route)?.[1];
    if (name && !this.files.has(name)) return Response.json({ detail: "There is no such brain." }, { status: 404 });
    switch (route.replace(`brains/${name}`, "brains/{name}")) {
      case "GET /v1/editor/workspace": {
        const brains = [...this.files.keys()].sort().map((name) => ({
          name,
          etag: this.etag(name),
          parents: this.files.get(name)?.match(PARENT) ?? [],
          sheets: [],
        }));
        return { id: "folder", brains, renames: this.renames, renames_since: this.since };
      }
      case "GET /v1/editor/vocabulary":
      case "GET /v1/git":
        return {};
      case "GET /v1/editor/brains/{name}":
        return { source: this.files.get(`${name}`), etag: this.etag(`${name}`), encodings: [] };
      case "PUT /v1/editor/brains":
        return this.save(body.changes);
      case "POST /v1/editor/brains":
        this.files.set(body.name, this.files.get(body.copy_of) ?? "");
        return { name: body.name };
      case "POST /v1/editor/brains/{name}/move":
        if (body.etag !== this.etag(`${name}`)) return stale(`${name}`);
        return { changed: this.move(`${name}`, body.to), worlds: [] };
      case "DELETE /v1/brains/{name}/source":
        return body === this.etag(`${name}`) ? this.files.delete(`${name}`) : stale(`${name}`);
      case "POST /v1/drafts/extends":
        return { sources: body.sources.map((source: string) => withParents(source, body.names)) };
      case "POST /v1/drafts/rename": {
        const texts = Object.entries<string>({ ...Object.fromEntries(this.files), ...body.others });
        const users = texts.filter(([, text]) => INPUT.test(text));
        if (users.some(([, text]) => text.includes("mistake") || !text.includes(`${body.path[1]}\n`)))
          return Response.json({ detail: "Fix it." }, { status: 422 });
        const sources = users.map(([name, text]) => [name, text.replace(INPUT, body.to)]);
        return { sources: Object.fromEntries(sources), warnings: [], old: body.path[1], paths: [body.path] };
      }
      case "POST /v1/drafts/preview":
        return this.preview(body);
    }
    return Response.json({ detail: `No route ${route}` }, { status: 500 });
  }

  /** An edit adds its value as a line. */
  private preview({ source, others, edits = [] }: Body): unknown {
    const parent = `${PARENT.exec(source)?.[0]}`;
    const input = INPUT.exec(source + (others[parent] ?? this.files.get(parent)))?.[0];
    const edited = source + edits.map(({ value }: Body) => `${value}\n`).join("");
    return {
      source: edited,
      sheets: {},
      tables: {},
      document: { inputs: input ? { [input]: {} } : {} },
      graph_view: null,
      problems: [],
      remarks: [],
    };
  }

  private save(changes: { name: string; source: string; etag: string | null }[]): unknown {
    const changed = changes.filter(({ name, etag }) => etag !== this.etag(name));
    if (changed.length) return stale(...changed.map(({ name }) => name));
    for (const { name, source } of changes) this.files.set(name, source);
    return { etags: Object.fromEntries(changes.map(({ name }) => [name, this.etag(name)])) };
  }
}
