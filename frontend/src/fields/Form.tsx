/**
 * Forms of the format's definitions. Help, defaults and choices come from the JSON Schema, and each control is
 * marked with the key that it edits, so that a test can find a key with none.
 */

import { createContext, type ReactNode, use, useState } from "react";
import { useShallow } from "zustand/react/shallow";
import {
  type Fields,
  fieldsOf,
  isFields,
  own,
  type Path,
  remove,
  set,
  startsWith,
  valueAt,
  without,
} from "../document/paths";
import { keysOf, type Schema } from "../document/schema";
import { edit, type Gesture } from "../state/previews";
import { schemaOf, state, useEditor } from "../state/store";
import { CompareButton } from "./CompareButton";

interface Subject {
  /** The definition's name in the schema. */
  of: string;
  path: Path;
  /** The long form of what may be written short, as a value is written as its bare expression. */
  expand?: (short: unknown) => Fields;
  /** The keys that it has from elsewhere, unless it writes its own. */
  base?: Fields;
}

const FormContext = createContext<Subject>({ of: "", path: [] });

export const Form = ({ children, ...subject }: Subject & { children: ReactNode }) => (
  <FormContext value={subject}>{children}</FormContext>
);

interface Key {
  path: Path;
  value: unknown;
  schema: Schema;
  /** Undefined leaves the key out. */
  write: (value: unknown, gesture?: Gesture) => void;
  update: (change: (old: unknown) => unknown, gesture?: Gesture) => void;
}

export function useKey(name: string): Key {
  const { of, path, expand, base } = use(FormContext);
  const long = (held: unknown) => (isFields(held) ? held : (expand?.(held) ?? {}));
  const schema = useEditor((now) => keysOf(schemaOf(now), of)[name]) ?? {};
  const taken = own(base, name);
  const written = useEditor((now) => own(long(valueAt(now.document, path)), name));
  const value = taken === undefined ? written : (written ?? taken);
  const update = (change: (old: unknown) => unknown, gesture?: Gesture) =>
    void edit((document) => {
      const held = valueAt(document, path);
      const changed = change(taken === undefined ? own(long(held), name) : (own(long(held), name) ?? taken));
      // A switch is turned off by leaving it out, which here would leave it on.
      const wanted = changed === undefined && taken === true ? false : changed;
      const isImplied =
        taken === undefined ? wanted === schema.default && own(fieldsOf(held), name) === undefined : wanted === taken;
      const isLeftOut = wanted === undefined || isImplied;
      if (isFields(held)) return [isLeftOut ? remove([...path, name]) : set([...path, name], wanted)];
      if (isLeftOut && own(long(held), name) === undefined) return [];
      return [set(path, isLeftOut ? without(long(held), name) : { ...long(held), [name]: wanted })];
    }, gesture);
  return { path: [...path, name], value, schema, update, write: (wanted, gesture) => update(() => wanted, gesture) };
}

/** Marks controls that edit some keys together. */
export function Edits({ keys, children }: { keys: string[]; children: ReactNode }) {
  const { of } = use(FormContext);
  return (
    <div className="edits" data-keys={keys.map((key) => `${of}.${key}`).join(" ")}>
      {children}
    </div>
  );
}

/** The problems at a path; with `isDeep`, those below it too. */
export function Problems({ path, isDeep }: { path: Path; isDeep?: boolean }) {
  const problems = useEditor(
    useShallow((now) =>
      now.problems.filter((each) => startsWith(each.path, path) && (isDeep || each.path.length === path.length)),
    ),
  );
  return problems.slice(0, 3).map((problem, index) => (
    <p key={index} className="problem" role="alert" data-severity={problem.severity}>
      {problem.message}
    </p>
  ));
}

export function Labelled({
  label,
  help,
  isTall,
  children,
}: {
  label: string;
  help?: string;
  isTall?: boolean;
  children: ReactNode;
}) {
  return (
    <div className="row" data-tall={isTall || undefined}>
      <span className="row-label" title={help} data-help={help ? "" : undefined}>
        {label}
      </span>
      <div className="row-controls">{children}</div>
    </div>
  );
}

/** One key's controls, with its label, help and problems. */
export function Row({
  name,
  label,
  isTall,
  children,
}: {
  name: string;
  label: string;
  isTall?: boolean;
  children: ReactNode;
}) {
  const { of, path } = use(FormContext);
  const help = useEditor((now) => keysOf(schemaOf(now), of)[name]?.description);
  return (
    <Edits keys={[name]}>
      <Labelled label={label} help={help} isTall={isTall}>
        {children}
      </Labelled>
      {!isTall && <CompareButton path={[...path, name]} />}
      <Problems path={[...path, name]} isDeep />
    </Edits>
  );
}

export function Section({ title, keys = [], children }: { title: string; keys?: string[]; children: ReactNode }) {
  return (
    <section className="section" aria-label={title}>
      <h3>{title}</h3>
      <Edits keys={keys}>{children}</Edits>
    </section>
  );
}

/** What few brains need. It starts open if the brain uses it. */
export function Fold({ title, keys, children }: { title: string; keys: string[]; children: ReactNode }) {
  const { path } = use(FormContext);
  const [isUsed] = useState(() => keys.some((key) => valueAt(state().document, [...path, key]) !== undefined));
  return (
    <details className="section" open={isUsed}>
      <summary>{title}</summary>
      <div className="edits">{children}</div>
    </details>
  );
}

export const Hint = ({ children }: { children: ReactNode }) => <p className="hint">{children}</p>;

/** What the inspector gives the form of the selected place. */
export interface FormProps {
  id: string;
  path: Path;
}
