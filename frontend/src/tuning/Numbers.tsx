import { Checkbox } from "@mantine/core";
import { ChevronDown, ChevronRight } from "lucide-react";
import { useMemo, useState } from "react";
import type { TunableNumber } from "../api/types";
import { brief, type Range } from "../document/numbers";
import { IconButton, NumberInput } from "../fields/inputs";

/** The ticked numbers by name, each with its bounds where they are not the usual ones. */
export type Ticked = ReadonlyMap<string, Range | null>;

const MOST_OPEN_AT_FIRST = 60;

const isCell = (path: (string | number)[] = []) => path[0] === "tables" && path[2] === "rows";

/** The definition that holds a number, such as `actions.heal`. A table's cells go by their column. */
function groupOf({ paths: [path = []] }: TunableNumber): string {
  if (isCell(path)) return `tables.${path[1]}.rows.*.${path[4]}`;
  return path.slice(0, path[0] === "decide" ? 1 : path[0] === "targets" ? 3 : 2).join(".");
}

interface Props {
  numbers: TunableNumber[];
  ticked: Ticked;
  onChange: (ticked: Ticked) => void;
}

export function Numbers({ numbers, ticked, onChange }: Props) {
  const groups = useMemo(() => [...Map.groupBy(numbers, groupOf)], [numbers]);
  return (
    <section className="tunables" aria-label="Numbers">
      {groups.map(([title, members]) => (
        <NumberGroup key={title} title={title} numbers={members} ticked={ticked} onChange={onChange} />
      ))}
    </section>
  );
}

function NumberGroup({ title, numbers, ticked, onChange }: Props & { title: string }) {
  const count = numbers.filter(({ name }) => ticked.has(name)).length;
  const [isOpen, setOpen] = useState(count > 0 && numbers.length <= MOST_OPEN_AT_FIRST);

  function tick(some: TunableNumber[], isTicked: boolean, bounds?: Range) {
    const next = new Map(ticked);
    for (const { name } of some) isTicked ? next.set(name, bounds ?? next.get(name) ?? null) : next.delete(name);
    onChange(next);
  }

  return (
    <>
      <div className="tunable" data-group>
        <IconButton
          label={`${isOpen ? "Hide" : "Show"} the numbers of ${title}`}
          icon={isOpen ? ChevronDown : ChevronRight}
          onClick={() => setOpen(!isOpen)}
        />
        <Checkbox
          size="xs"
          label={title}
          checked={count === numbers.length}
          indeterminate={count > 0 && count < numbers.length}
          onChange={() => tick(numbers, count < numbers.length)}
        />
        <span className="hint">
          {count} of {numbers.length}
        </span>
      </div>
      {isOpen &&
        numbers.map((number) => {
          const { name, value } = number;
          const [low, high] = ticked.get(name) ?? [number.low, number.high];
          return (
            <div className="tunable" key={name}>
              <Checkbox
                size="xs"
                label={
                  isCell(number.paths[0])
                    ? number.paths[0]?.[3]
                    : name.slice(title.length).replace(/^\./, "") || "value"
                }
                title={name}
                checked={ticked.has(name)}
                onChange={(event) => tick([number], event.target.checked)}
              />
              <span className="figure">{brief(value)}</span>
              <NumberInput label={`Lowest ${name}`} value={low} onChange={(to) => tick([number], true, [to, high])} />
              <NumberInput label={`Highest ${name}`} value={high} onChange={(to) => tick([number], true, [low, to])} />
            </div>
          );
        })}
    </>
  );
}
