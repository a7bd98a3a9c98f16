import { Button } from "@mantine/core";
import { type ReactNode, useState } from "react";
import { complain } from "../state/notices";

interface Props {
  isMain?: boolean;
  disabled?: boolean;
  onClick: () => Promise<unknown>;
  children: ReactNode;
}

/** A button that waits for the server, and leaves the dialog open. */
export function Step({ isMain, disabled, onClick, children }: Props) {
  const [isBusy, setBusy] = useState(false);
  async function take() {
    setBusy(true);
    await onClick().catch(complain);
    setBusy(false);
  }
  return (
    <Button variant={isMain ? "filled" : "default"} loading={isBusy} disabled={disabled} onClick={take}>
      {children}
    </Button>
  );
}
