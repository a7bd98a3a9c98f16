import { ActionIcon, Menu } from "@mantine/core";
import { CircleAlert, Copy, Ellipsis, FileInput, History, Lock, Pencil, Plus, RotateCcw, Trash2 } from "lucide-react";
import { useShallow } from "zustand/react/shallow";
import { own } from "../document/paths";
import { IconButton } from "../fields/inputs";
import { discard } from "../state/drafts";
import { tell } from "../state/notices";
import { isUnsaved, select, showDialog, useEditor } from "../state/store";
import { brainNames, openBrain } from "../state/workspace";
import { deleteBrain, duplicateBrain, NewBrain, renameBrain } from "./brainDialogs";
import { GitBadge } from "./GitBadge";
import { HistoryDialog } from "./HistoryDialog";
import { pickFiles } from "./importing";
import "./files.css";

function discardChanges(name: string): void {
  const others = discard(name);
  if (others.length)
    tell(`The changes to ${others.join(" and ")} went too, since a rename ties them to ${name}. Undo brings all back.`);
}

export function BrainList() {
  const names = useEditor(useShallow(brainNames));
  const isReadOnly = useEditor((now) => !!now.workspace?.is_read_only);
  return (
    <nav className="side-list" aria-label="Brains">
      <h2>
        <span className="grow">Brains</span>
        <IconButton
          label="Import a file"
          hint="or drop it anywhere"
          icon={FileInput}
          isDisabled={isReadOnly}
          onClick={pickFiles}
        />
        <IconButton label="New brain" icon={Plus} isDisabled={isReadOnly} onClick={() => showDialog(<NewBrain />)} />
      </h2>
      <ul>
        {names.map((name) => (
          <BrainRow key={name} name={name} isReadOnly={isReadOnly} />
        ))}
      </ul>
    </nav>
  );
}

const bringIntoSight = (row: HTMLElement | null) => void row?.scrollIntoView({ block: "nearest" });

function BrainRow({ name, isReadOnly }: { name: string; isReadOnly: boolean }) {
  const file = useEditor((now) => now.workspace?.brains.find((brain) => brain.name === name));
  const isOpen = useEditor((now) => now.brain === name);
  const isChanged = useEditor((now) => isUnsaved(own(now.drafts, name)));
  const status = useEditor((now) => own(now.repository?.statuses, name));
  const isLocked = isReadOnly || !file;
  return (
    <li ref={isOpen ? bringIntoSight : undefined} data-current={isOpen || undefined}>
      <button
        type="button"
        className="plain-button"
        aria-current={isOpen}
        title={file?.file}
        onClick={() => (isOpen ? select(null) : openBrain(name))}
      >
        <span className="grow">{name}</span>
        {isChanged && <span className="unsaved" role="img" aria-label="unsaved" title="Unsaved" />}
        {file && !file.is_writable && <Lock size={12} role="img" aria-label="read-only" />}
        {!!file?.problems.length && (
          <span className="line" title={file.problems.slice(0, 8).join("\n")}>
            <CircleAlert size={14} color="var(--bad)" role="img" aria-label="has problems" />
          </span>
        )}
        <GitBadge status={status} />
      </button>
      <Menu position="bottom-end" shadow="md">
        <Menu.Target>
          <ActionIcon variant="subtle" color="gray" size={22} className="row-menu" aria-label={`More for ${name}`}>
            <Ellipsis size={14} />
          </ActionIcon>
        </Menu.Target>
        <Menu.Dropdown>
          <Menu.Item leftSection={<Copy size={14} />} disabled={isLocked} onClick={() => duplicateBrain(name)}>
            Duplicate
          </Menu.Item>
          <Menu.Item leftSection={<Pencil size={14} />} disabled={isLocked} onClick={() => renameBrain(name)}>
            Rename
          </Menu.Item>
          <Menu.Item
            leftSection={<History size={14} />}
            disabled={!file}
            onClick={() => showDialog(<HistoryDialog name={name} />)}
          >
            History
          </Menu.Item>
          <Menu.Item leftSection={<RotateCcw size={14} />} disabled={!isChanged} onClick={() => discardChanges(name)}>
            Discard changes
          </Menu.Item>
          <Menu.Item
            leftSection={<Trash2 size={14} />}
            color="red"
            disabled={isLocked}
            onClick={() => deleteBrain(name)}
          >
            Delete
          </Menu.Item>
        </Menu.Dropdown>
      </Menu>
    </li>
  );
}
