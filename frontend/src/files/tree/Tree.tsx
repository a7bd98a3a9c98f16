import { Ellipsis } from "lucide-react";
import { type CSSProperties, type KeyboardEvent, type MouseEvent, type RefObject, useState } from "react";
import { openBrain } from "../../state/files/opening";
import { select, state, useEditor } from "../../state/store";
import { LongList, rowAfter } from "../LongList";
import { showWorld } from "../search/WorldText";
import { type Entry, folderOf, isOnDisk, isWithin, type Row } from "./entries";
import { useTree } from "./folding";
import { RowContent } from "./RowContent";
import { commandsFor, type OpenMenu, RowMenu } from "./RowMenu";
import type { useDragging } from "./useDragging";

interface Props {
  rows: Row[];
  dragging: ReturnType<typeof useDragging>;
  onFold: (folder: string, isOpen: boolean) => void;
  ref: RefObject<HTMLDivElement | null>;
}

const idOf = (index: number) => `content-row-${index}`;

export function openEntry({ kind, name }: Entry): void {
  if (kind === "world") showWorld(name);
  else if (name === state().brain) select(null);
  else openBrain(name);
}

/** The focus stays on the tree itself, since a row that is scrolled far away is not drawn. */
export function Tree({ rows, dragging, onFold, ref }: Props) {
  const brain = useEditor((now) => now.brain);
  const isReadOnly = useEditor((now) => !!now.workspace?.is_read_only);
  const { cursor, picked } = useTree();
  const [menu, setMenu] = useState<OpenMenu | null>(null);
  const at = rows.findIndex(({ entry }) => entry.path === cursor);
  const pathsIn = (some: Row[]) => some.filter(({ entry }) => isOnDisk(entry)).map(({ entry }) => entry.path);
  // What a fold or a search has hidden is not moved unseen.
  const pickedSet = new Set(picked);
  const chosen = new Set(pathsIn(rows).filter((path) => pickedSet.has(path)));
  const takenWith = ({ path }: Entry) => (chosen.has(path) ? [...chosen] : [path]);
  const activate = ({ entry, isOpen }: Row) =>
    entry.kind === "folder" ? onFold(entry.path, !isOpen) : openEntry(entry);

  function goTo(index: number, isExtending = false): void {
    const from = Math.max(0, at);
    const passed = pathsIn(rows.slice(Math.min(from, index), Math.max(from, index) + 1));
    useTree.setState({ cursor: rows[index]?.entry.path ?? null, picked: isExtending ? [...chosen, ...passed] : [] });
  }

  function togglePicked({ path }: Entry, others: string[]): void {
    useTree.setState({
      cursor: path,
      picked: chosen.has(path) ? others.filter((each) => each !== path) : [...others, path],
    });
  }

  function onClick(event: MouseEvent, row: Row, index: number): void {
    const others = chosen.size ? [...chosen] : pathsIn(rows.slice(at, at + 1));
    const isToggling = event.ctrlKey || event.metaKey;
    if (isToggling) togglePicked(row.entry, others);
    else goTo(index, event.shiftKey);
    if (!isToggling && !event.shiftKey) activate(row);
  }

  function showMenu(entry: Entry, left: number, top: number): void {
    useTree.setState({ cursor: entry.path, picked: chosen.has(entry.path) ? picked : [] });
    setMenu({ commands: commandsFor(entry, takenWith(entry)), left, top });
  }

  function showMenuUnder(entry: Entry, index: number): void {
    const box = document.getElementById(idOf(index))?.getBoundingClientRect();
    if (box) showMenu(entry, box.right - 24, box.bottom);
  }

  function actionOf({ key, shiftKey, ctrlKey, metaKey }: KeyboardEvent): (() => void) | undefined {
    const next = key === "Home" ? 0 : key === "End" ? rows.length - 1 : rowAfter(key, at, rows.length);
    if (next !== undefined) return () => goTo(next, shiftKey);
    if ((ctrlKey || metaKey) && key === "a")
      return () => useTree.setState({ picked: pathsIn(rows.filter(({ entry }) => entry.kind !== "folder")) });
    if (key === "Escape" && chosen.size) return () => useTree.setState({ picked: [] });
    const row = rows[at];
    if (!row) return;
    const { entry, isOpen } = row;
    if (key === "Enter") return () => activate(row);
    if (key === " ") return () => togglePicked(entry, [...chosen]);
    if (key === "ArrowRight")
      return () =>
        isOpen ? goTo(Math.min(at + 1, rows.length - 1)) : entry.kind === "folder" && onFold(entry.path, true);
    if (key === "ArrowLeft")
      return () =>
        isOpen ? onFold(entry.path, false) : useTree.setState({ cursor: folderOf(entry.path) || entry.path });
    if (key === "ContextMenu" || (shiftKey && key === "F10")) return () => showMenuUnder(entry, at);
    // With a node of the open brain selected, these keys mean that node.
    if (entry.kind === "brain" && entry.name === brain && state().selected !== null) return;
    const label = key === "F2" ? "Rename" : key === "Delete" ? "Delete" : undefined;
    return label && (() => commandsFor(entry, takenWith(entry)).find((each) => each[0] === label && each[2])?.[3]());
  }

  function onKeyDown(event: KeyboardEvent): void {
    const act = event.altKey ? undefined : actionOf(event);
    if (!act) return;
    event.preventDefault();
    event.stopPropagation();
    act();
  }

  return (
    <>
      <LongList
        ref={ref}
        className="tree"
        role="tree"
        aria-label="Brains and worlds"
        aria-multiselectable
        aria-activedescendant={at < 0 ? undefined : idOf(at)}
        tabIndex={0}
        data-has-folders={rows.some(({ entry }) => entry.kind === "folder") || undefined}
        count={rows.length}
        rowHeight={27}
        current={at}
        onKeyDown={onKeyDown}
      >
        {(index, place) => {
          const row = rows[index] as Row;
          const { entry } = row;
          return (
            // biome-ignore lint/a11y/useFocusableInteractive: the tree has the focus, and names its active row.
            // biome-ignore lint/a11y/useKeyWithClickEvents: the tree takes the keys.
            <div
              key={entry.path}
              id={idOf(index)}
              role="treeitem"
              aria-level={row.depth + 1}
              aria-posinset={row.position}
              aria-setsize={row.siblings}
              aria-expanded={entry.kind === "folder" ? row.isOpen : undefined}
              aria-selected={chosen.has(entry.path)}
              aria-current={entry.kind === "brain" && entry.name === brain}
              title={isOnDisk(entry) ? entry.path : "Its file is gone"}
              data-kind={entry.kind}
              data-cursor={index === at || undefined}
              data-drop={(!!dragging.target && isWithin(entry.path, dragging.target)) || undefined}
              style={{ ...place, "--depth": row.depth } as CSSProperties}
              draggable={!isReadOnly && isOnDisk(entry)}
              onDragStart={(event) => dragging.start(event, takenWith(entry))}
              {...dragging.into(entry.kind === "folder" ? entry.path : folderOf(entry.path))}
              onClick={(event) => onClick(event, row, index)}
              onContextMenu={(event) => {
                event.preventDefault();
                showMenu(entry, event.clientX, event.clientY);
              }}
            >
              <RowContent {...row} />
              <button
                type="button"
                className="icon-button row-menu"
                tabIndex={-1}
                aria-label={`More for ${entry.kind === "brain" ? "" : `the ${entry.kind} `}${entry.name}`}
                onClick={(event) => {
                  event.stopPropagation();
                  showMenuUnder(entry, index);
                }}
              >
                <Ellipsis size={14} />
              </button>
            </div>
          );
        }}
      </LongList>
      {menu && (
        <RowMenu
          {...menu}
          onClose={() => {
            setMenu(null);
            ref.current?.focus();
          }}
        />
      )}
    </>
  );
}
