import { Popover } from "@mantine/core";
import { Settings2 } from "lucide-react";
import { useState } from "react";
import { own } from "../document/paths";
import { Labelled } from "../fields/Form";
import { type Choice, ChoiceInput, IconButton, Segments, Toggle } from "../fields/inputs";
import { useDocument, useEditor } from "../state/store";
import { PLANES, type Plane } from "./geometry";
import { AGENT, layerOf, placeableGroups, type Scene, vectorsOf } from "./scene";
import type { ChangeSettings, Look, Settings } from "./settings";

interface Props {
  scene: Scene;
  settings: Settings;
  onChange: ChangeSettings;
}

export function SettingsMenu(props: Props) {
  const [isOpen, setOpen] = useState(false);
  return (
    <Popover opened={isOpen} onChange={setOpen} position="bottom-end" shadow="md" width={330} trapFocus returnFocus>
      <Popover.Target>
        <span className="line">
          <IconButton label="Board settings" icon={Settings2} onClick={() => setOpen(!isOpen)} />
        </span>
      </Popover.Target>
      <Popover.Dropdown className="edits board-settings" aria-label="Board settings">
        <Choices {...props} />
      </Popover.Dropdown>
    </Popover>
  );
}

function Choices({ scene, settings, onChange }: Props) {
  const root = useDocument();
  return (
    <>
      <Labelled label="Plane">
        <ChoiceInput
          label="Plane"
          value={scene.plane}
          choices={Object.entries(PLANES).map(([plane, { label }]) => [plane, label])}
          onChange={(plane) => onChange({ plane: plane as Plane })}
        />
      </Labelled>
      <Labelled
        label="Tiles follow"
        help="The tiles move with the agent, as they would if the game offered those round it."
      >
        <Toggle
          label="Tiles follow the agent"
          value={!!settings.tilesFollow}
          onChange={(tilesFollow) => onChange({ tilesFollow })}
        />
      </Labelled>
      {[AGENT, ...placeableGroups(root)]
        .filter((group) => vectorsOf(root, group).length)
        .map((group) => (
          <GroupChoices key={group} group={group} scene={scene} settings={settings} onChange={onChange} />
        ))}
    </>
  );
}

function GroupChoices({ group, scene, settings, onChange }: Props & { group: string }) {
  const vectors = vectorsOf(useDocument(), group);
  const nodes = useEditor((now) => now.graphView?.nodes) ?? [];
  const numbers = nodes.filter(({ kind, type }) => type === "number" && (kind === "input" || kind === "value"));
  const [name, layer, look] = [group || "the agent", layerOf(scene, group), own(settings.looks, group)];
  const change = (part: Look) => onChange({ looks: { [group]: { ...look, ...part } } });
  return (
    <section className="section edits" aria-label={name}>
      <div className="line">
        <span className="swatch" style={{ background: layer?.colour }} />
        <strong className="grow">{name}</strong>
        {layer && group !== AGENT && (
          <Segments
            label={`How ${name} is drawn`}
            value={layer.areTiles ? "tiles" : "units"}
            choices={{ units: "Units", tiles: "Tiles" }}
            onChange={(to) => change({ areTiles: to === "tiles" })}
          />
        )}
      </div>
      <Labelled label="Position">
        <ChoiceInput
          label={`Position of ${name}`}
          value={layer?.variable ?? ""}
          choices={[...vectors, ["", "not on the board"]]}
          onChange={(variable) => change({ variable })}
        />
      </Labelled>
      {layer && (
        <Labelled label="Circle" help="A number, such as a reach, drawn round the member on show.">
          <ChoiceInput
            label={`Circle round ${name}`}
            value={numbers.find(({ id }) => id === look?.radius)?.id ?? ""}
            choices={[["", "none"], ...numbers.map(({ id, name }): Choice => [id, name])]}
            onChange={(radius) => change({ radius })}
          />
        </Labelled>
      )}
    </section>
  );
}
