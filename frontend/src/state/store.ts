import type { ReactNode } from "react";
import { create } from "zustand";
import type {
  BreakdownRequest,
  FileChoice,
  GraphNode,
  GraphView,
  Problem,
  Repository,
  ScenarioResult,
  TableView,
  Through,
  Vocabulary,
  Workspace,
} from "../api/types";
import type { Move } from "../document/moves";
import { type Fields, own, type Path, valueAt } from "../document/paths";
import type { Schema } from "../document/schema";

/** A file as it was read. One that is not there has no ETag. */
export interface Version {
  source: string;
  etag: string | null;
  /** The renames and list moves that led to it, as far as this browser made them. */
  moves: Move[];
  /** Those to choose from, for a file that is not Unicode. `source` then has U+FFFD for the bytes that were not read. */
  encodings?: FileChoice[];
}

/** A version of a draft. */
export interface Snapshot {
  text: string;
  /** The renames and list moves that led to it. */
  moves: Move[];
}

/** One change that reached several drafts. Only the brain where it was made can undo it, for all of them. */
export interface SharedStep {
  id: number;
  /** Undefined once that brain has been deleted. */
  origin?: string;
  brains: string[];
  isRename: boolean;
}

export interface UndoStep extends Snapshot {
  shared?: SharedStep;
}

export interface Draft extends Snapshot {
  base: Version;
  /** The file, where it has changed under an unsaved draft. */
  onDisk?: Version;
  /** The brains that a rename reached, and the CSVs that an edit did. They are previewed and saved together. */
  tiedTo: string[];
  /** Set where a rename was made here and changed only the others, so that the ties hold with nothing unsaved here. */
  staysTied?: true;
  undo: UndoStep[];
  redo: UndoStep[];
}

export type View = "graph" | "flow" | "map" | "board" | "grid" | "yaml" | "split" | "play";

export interface WhatIf {
  inputs?: Fields;
  targets?: Record<string, Fields[]>;
  id?: unknown;
  time?: number;
  seed?: number;
  events?: Fields[];
  ended?: Fields[];
  state?: unknown;
}

/** What is shown of the open brain. The document and the graph view are the last good ones. */
export interface Shown {
  previewedText: string | null;
  /** The texts of its unsaved CSVs then. */
  previewedSheets: string[];
  isProvisional: boolean;
  parses: boolean;
  isGraphViewCurrent: boolean;
  problems: Problem[];
  document: Fields | null;
  /** Those that led to the document. The selection and the what-if use its names. */
  moves: Move[];
  /** How an event's handler writes each memory, with the memory that it means. */
  settables: Record<string, string>;
  tables: Record<string, TableView>;
  /** For an abstract brain, the descendant that the graph view is of. */
  through: Through | null;
  /** The last choice of that descendant in this tab, so that making one brings a new preview. */
  justChosen: string | null;
  graphView: GraphView | null;
  nodes: Record<string, GraphNode>;
  scenarios: ScenarioResult[];
  selected: string | null;
  /** The node whose inputs alone are shown. */
  focus: string | null;
  /** Nodes that are shown beside those in focus, so that they can be wired to them. */
  visitors: string[];
  /** Null leaves it to the brain's size. */
  isCollapsed: boolean | null;
  /** Null stands for the first scenario. */
  whatIf: WhatIf | null;
  /** The same agent's earlier requests. */
  history: WhatIf[];
  members: Record<string, number>;
  loadedStep: { title: string; step: number } | null;
}

export interface EditorState extends Shown {
  workspace: Workspace | null;
  /** The point in the server's log of renames that all names here are as of. */
  renamesSeen: number;
  repository: Repository | null;
  vocabulary: Vocabulary | null;
  /** Counts the times that the designer has set the what-if. */
  whatIfChanges: number;
  isOffline: boolean;
  /** Why the server will not let this browser in. */
  denial: { message: string; takesToken: boolean } | null;
  drafts: Record<string, Draft>;
  brain: string | null;
  view: View;
  /** Those that the views on show ask for with each preview. */
  breakdowns: Record<string, BreakdownRequest>;
  /** A position that the YAML view should go to. */
  caret: { line: number; column: number } | null;
  /** The path of a row or a cell that its table's spreadsheet is to go to. */
  cellToShow: Path | null;
  dialog: ReactNode;
  /** The signal of a dialog whose request has gone to the server, and can no longer be cancelled. */
  sent: AbortSignal | null;
}

export const NOTHING_SHOWN: Shown = {
  previewedText: null,
  previewedSheets: [],
  isProvisional: false,
  parses: true,
  isGraphViewCurrent: true,
  problems: [],
  document: null,
  moves: [],
  settables: {},
  tables: {},
  through: null,
  justChosen: null,
  graphView: null,
  nodes: {},
  scenarios: [],
  selected: null,
  focus: null,
  visitors: [],
  isCollapsed: null,
  whatIf: null,
  history: [],
  members: {},
  loadedStep: null,
};

export const useEditor = create<EditorState>(() => ({
  ...NOTHING_SHOWN,
  workspace: null,
  renamesSeen: 0,
  repository: null,
  vocabulary: null,
  whatIfChanges: 0,
  isOffline: false,
  denial: null,
  drafts: {},
  brain: null,
  view: "graph",
  breakdowns: {},
  caret: null,
  cellToShow: null,
  dialog: null,
  sent: null,
}));

export const { getState: state, setState: update } = useEditor;

export const openDraft = ({ brain, drafts }: EditorState = state()): Draft | undefined =>
  brain === null ? undefined : own(drafts, brain);

export const isUnsaved = (draft: Draft | undefined): boolean => !!draft && draft.text !== draft.base.source;
export const schemaOf = ({ vocabulary }: EditorState): Schema => vocabulary?.schema as Schema;

export const select = (id: string | null): void => update({ selected: id });
export const showDialog = (dialog: ReactNode): void => update({ dialog });
export const closeDialog = (): void => update({ dialog: null });

export const useDocument = (): Fields | null => useEditor((now) => now.document);
export const useValue = (path: Path): unknown => useEditor((now) => valueAt(now.document, path));
export const useNode = (id: string): GraphNode | undefined => useEditor((now) => now.nodes[id]);
