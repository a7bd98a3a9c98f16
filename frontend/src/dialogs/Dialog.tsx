import { Button, Group, Modal, Stack, TextInput } from "@mantine/core";
import { type FormEvent, type ReactNode, useState } from "react";
import { messageOf } from "../api/client";
import { closeDialog, showDialog, state } from "../state/store";
import "./dialogs.css";

interface Props {
  title: string;
  size?: string | number;
  /** The main button. Without one the dialog only informs. */
  action?: string;
  isDestructive?: boolean;
  isDisabled?: boolean;
  otherButtons?: ReactNode;
  /** The dialog closes when this is done, and shows what it throws. */
  onSubmit?: () => unknown;
  children: ReactNode;
}

export function Dialog({ title, size, action, isDestructive, isDisabled, otherButtons, onSubmit, children }: Props) {
  const [isBusy, setBusy] = useState(false);
  const [failure, setFailure] = useState("");

  async function submit(event: FormEvent) {
    event.preventDefault();
    const shown = state().dialog;
    setBusy(true);
    try {
      await onSubmit?.();
      if (state().dialog === shown) closeDialog();
    } catch (error) {
      setFailure(messageOf(error));
    }
    setBusy(false);
  }

  return (
    <Modal opened onClose={closeDialog} title={title} size={size} closeButtonProps={{ "aria-label": "Close" }}>
      <form onSubmit={submit}>
        <Stack gap="sm">
          {children}
          {failure && (
            <p className="problem" role="alert">
              {failure}
            </p>
          )}
          {action && (
            <Group justify="flex-end" gap="xs">
              <Button variant="default" onClick={closeDialog}>
                Cancel
              </Button>
              {otherButtons}
              <Button type="submit" color={isDestructive ? "red.8" : undefined} loading={isBusy} disabled={isDisabled}>
                {action}
              </Button>
            </Group>
          )}
        </Stack>
      </form>
    </Modal>
  );
}

interface NameProps {
  title: string;
  action: string;
  label?: string;
  suggestion: string;
  onSubmit: (name: string) => unknown;
  children?: ReactNode;
}

export function NameDialog({ title, action, label = "Name", suggestion, onSubmit, children }: NameProps) {
  const [typed, setTyped] = useState<string | null>(null);
  const name = typed ?? suggestion;
  return (
    <Dialog title={title} action={action} isDisabled={!name.trim()} onSubmit={() => onSubmit(name.trim())}>
      <TextInput
        data-autofocus
        label={label}
        value={name}
        spellCheck={false}
        onFocus={(event) => event.target.select()}
        onChange={(event) => setTyped(event.target.value)}
      />
      {children}
    </Dialog>
  );
}

/** For a change that throws work away. With no `loss` to tell of, it is made at once. */
export function afterConfirming(loss: string | false, change: () => unknown): void {
  if (!loss) return void change();
  showDialog(
    <Dialog title="Change it?" action="Change" isDestructive onSubmit={() => void change()}>
      <p>{loss}</p>
    </Dialog>,
  );
}
