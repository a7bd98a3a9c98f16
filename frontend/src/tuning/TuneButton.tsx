import { Button, Loader } from "@mantine/core";
import { Dna } from "lucide-react";
import { useEffect } from "react";
import { isAbstract } from "../state/families";
import { showDialog, useEditor } from "../state/store";
import { isRunning, lookUp, useJob, wasTuning } from "./jobs";
import { TuneDialog } from "./TuneDialog";

export function TuneButton() {
  const brain = useEditor((now) => now.brain);
  const isReadOnly = useEditor((now) => !!now.workspace?.is_read_only);
  const job = useJob(brain ?? "")?.job;
  const cannotRun = useEditor(isAbstract);
  const offer = cannotRun ? "An abstract brain is not tuned by itself. Tune a descendant" : "Search for better numbers";
  useEffect(() => {
    if (brain !== null && wasTuning(brain)) void lookUp(brain);
  }, [brain]);
  return (
    <Button
      size="compact-sm"
      variant={job ? "light" : "default"}
      leftSection={isRunning(job) ? <Loader size={14} /> : <Dna size={14} />}
      title={isRunning(job) ? "A tuning is running" : job ? "A tuning has ended" : offer}
      disabled={brain === null || isReadOnly || (cannotRun && !job)}
      onClick={() => showDialog(<TuneDialog />)}
    >
      Tune
    </Button>
  );
}
