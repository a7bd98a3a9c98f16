import { Menu } from "@mantine/core";
import { Plus } from "lucide-react";
import { NAMED_CONSIDERATION, NAMED_DECIDER } from "../changes/adding";
import { askForName } from "../changes/naming";
import { namedConsiderations, namedDeciders } from "../document/namedParts";
import { counted } from "../document/numbers";
import { lastOf, type Path, pointer } from "../document/paths";
import { Hint } from "../fields/Form";
import { KINDS } from "../nodes/kinds";
import { useSeverity } from "../state/problems";
import { select, state, update, useDocument, useEditor, useNode } from "../state/store";
import { dragSource, isExtracted, LIBRARY_DROPS, useDragged } from "./dragging";
import "./library.css";

/** The open brain's named considerations and deciders, with those that it inherits. */
export function Library() {
  const root = useDocument();
  const takesDrop = useDragged(({ path }) => !!path && isExtracted(path));
  const parts = [
    ...namedConsiderations(root).map((name) => ["considerations", name]),
    ...namedDeciders(root).map((name) => ["deciders", name]),
  ];
  return (
    <section
      className="side-list library"
      aria-label="Library"
      data-takes-drop={takesDrop || undefined}
      {...LIBRARY_DROPS}
    >
      <h2>
        <span className="grow">Library</span>
        <Menu position="bottom-end">
          <Menu.Target>
            <button type="button" className="icon-button" aria-label="Add to the library" title="Add to the library">
              <Plus size={15} />
            </button>
          </Menu.Target>
          <Menu.Dropdown>
            {[NAMED_CONSIDERATION, NAMED_DECIDER].map((template) => (
              <Menu.Item key={template.label} onClick={() => askForName(template)}>
                {template.label}
              </Menu.Item>
            ))}
          </Menu.Dropdown>
        </Menu>
      </h2>
      <ul>
        {parts.map((path) => (
          <Entry key={pointer(path)} path={path} />
        ))}
      </ul>
      {root && !parts.length && <Hint>Drag a consideration or a decider here, to use it in several places.</Hint>}
    </section>
  );
}

function open(path: Path): void {
  select(pointer(path));
  const view = path[0] === "deciders" ? "flow" : "graph";
  if (["graph", "flow"].includes(state().view)) update({ view });
}

function Entry({ path }: { path: Path }) {
  const id = pointer(path);
  const node = useNode(id);
  const isCurrent = useEditor((now) => `${now.selected}/`.startsWith(`${id}/`));
  const { label, icon: Icon } = KINDS[path[0] === "deciders" ? "named_decider" : "named_consideration"];
  const origin = node?.inherited_from ? `, from ${node.inherited_from}` : "";
  return (
    <li data-current={isCurrent || undefined} data-severity={useSeverity(id)}>
      <button
        type="button"
        className="plain-button"
        title={`${label} ${lastOf(path)}${origin}. Drag it to where it should be used.`}
        onClick={() => open(path)}
        {...dragSource(path)}
      >
        <Icon size={14} />
        <span className="grow">{lastOf(path)}</span>
        {node?.uses && <small>{node.uses.length ? counted(node.uses.length, "use") : "unused"}</small>}
      </button>
    </li>
  );
}
