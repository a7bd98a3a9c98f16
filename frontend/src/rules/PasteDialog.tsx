import { Radio } from "@mantine/core";
import { useState } from "react";
import { Dialog } from "../dialogs/Dialog";
import { Hint } from "../fields/Form";
import { complain } from "../state/notices";
import { showDialog } from "../state/store";
import { type Cell, type Reading, readingsOf, type Sheet, type Terms } from "./spreadsheet";

interface Props {
  sheet: Sheet;
  readings: Reading[];
  onPaste: (cells: Cell[][]) => void;
}

/** Asks where the text can be read in several ways, and complains where it cannot be read. */
export function paste(sheet: Sheet, text: string, at: [number, number], terms: Terms, onPaste: Props["onPaste"]): void {
  try {
    const [first, ...others] = readingsOf(sheet, text, at, terms);
    if (first && others.length)
      showDialog(<PasteDialog sheet={sheet} readings={[first, ...others]} onPaste={onPaste} />);
    else if (first) onPaste(first.cells);
  } catch (error) {
    complain(error);
  }
}

/** Shows the table that each reading of a paste would give. */
function PasteDialog({ sheet, readings, onPaste }: Props) {
  const [chosen, setChosen] = useState(0);
  return (
    <Dialog
      title="Which table did you mean?"
      action="Paste"
      onSubmit={() => onPaste(readings[chosen]?.cells ?? sheet.cells)}
    >
      <Hint>The pasted cells can be read in more than one way. Those that would change are marked.</Hint>
      {readings.map(({ label, cells }, index) => (
        <div key={label} className="pasted-table">
          <Radio name="reading" label={label} checked={index === chosen} onChange={() => setChosen(index)} />
          <table>
            <thead>
              <tr>
                <td>{sheet.axes && `${sheet.axes[0]} ↓ ${sheet.axes[1]} →`}</td>
                {sheet.columns.map((name) => (
                  <th key={name}>{name}</th>
                ))}
              </tr>
            </thead>
            <tbody>
              {sheet.rows.map((name, down) => (
                <tr key={name}>
                  <th>{name}</th>
                  {cells[down]?.map((cell, across) => (
                    <td key={across}>
                      {cell === sheet.cells[down]?.[across] ? (cell ?? "–") : <mark>{cell ?? "–"}</mark>}
                    </td>
                  ))}
                </tr>
              ))}
            </tbody>
          </table>
        </div>
      ))}
    </Dialog>
  );
}
