import { own, type Path } from "./paths";

export interface Schema {
  $ref?: string;
  anyOf?: Schema[];
  properties?: Record<string, Schema>;
  additionalProperties?: Schema | boolean;
  definitions?: Record<string, Schema>;
  items?: Schema;
  enum?: string[];
  type?: string | string[];
  description?: string;
  default?: unknown;
}

/** The root has no name in the schema, so forms call it this. */
export const BRAIN = "Brain";

export const keysOf = (root: Schema, definition: string): Record<string, Schema> =>
  (definition === BRAIN ? root : root.definitions?.[definition])?.properties ?? {};

/** Each form that a value may take, with references followed. */
function formsOf(root: Schema, schema: Schema | boolean | undefined): Schema[] {
  if (typeof schema !== "object") return [];
  if (schema.$ref) return formsOf(root, root.definitions?.[schema.$ref.split("/").at(-1) ?? ""]);
  return schema.anyOf ? schema.anyOf.flatMap((each) => formsOf(root, each)) : [schema];
}

export const choicesOf = (root: Schema, schema: Schema | undefined): string[] =>
  formsOf(root, schema).flatMap((form) => form.enum ?? []);

export function formsAt(root: Schema, path: Path): Schema[] {
  const below = (form: Schema, step: string | number) =>
    typeof step === "number" ? form.items : (own(form.properties, step) ?? form.additionalProperties);
  return path.reduce((forms, step) => forms.flatMap((form) => formsOf(root, below(form, step))), [root]);
}
