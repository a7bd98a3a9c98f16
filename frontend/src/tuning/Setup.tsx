import { Group } from "@mantine/core";
import { useState } from "react";
import { answer, api, messageOf } from "../api/client";
import type { TunableNumber, TuneRequest, TuningChoices } from "../api/types";
import { useAnswer } from "../api/useAnswer";
import { Awaiting } from "../dialogs/Awaiting";
import { clamped, counted } from "../document/numbers";
import { pathOf, startsWith, valueAt } from "../document/paths";
import { Hint, Labelled } from "../fields/Form";
import { ChoiceInput, NumberInput, Segments, Toggle } from "../fields/inputs";
import { type BrainRef, brainRef } from "../state/brains";
import { draftBody } from "../state/drafts";
import { useLive } from "../state/live";
import { state, useEditor } from "../state/store";
import { boundsMistake } from "./bounds";
import { canImitate, firstGoal, goalHint } from "./goals";
import { start } from "./jobs";
import { Numbers, type Ticked } from "./Numbers";
import { Step } from "./Step";

const GOALS = { world: "World", scenarios: "Scenarios", imitate: "Recording" };
/** Each with its label, and the least and most that the server takes. */
const COUNTS = {
  population: ["Population", 4, 10_000],
  generations: ["Generations", 1, 1e9],
  seed: ["Seed", 0, 2 ** 32 - 1],
} as const;
const whole = (value: number, least: number, most: number): number => clamped(Math.round(value), least, most);

interface Settings {
  ticked: Ticked;
  goal: string;
  world: string;
  metric: string;
  direction: "maximize" | "minimize";
  runs: number;
  seconds?: number;
  population: number;
  generations: number;
  seed: number;
  until?: number;
  isFromRandom: boolean;
}

/** What each brain was last tuned with, for another try. */
const lastUsed = new WeakMap<BrainRef, Settings>();

export function Setup({ name }: { name: string }) {
  const problems = useEditor((now) => (now.brain === name && !now.isGraphViewCurrent ? now.problems : null));
  if (!problems) return <Choosing name={name} />;
  return (
    <>
      <p>{name} cannot be tuned until its problems are fixed.</p>
      {problems
        .filter(({ severity }) => severity === "error")
        .map(({ message, is_own: isOwn, file, line }, index) => (
          <p key={index} className="problem">
            {message} <small>{isOwn ? `line ${line}` : `${file}, line ${line}`}</small>
          </p>
        ))}
    </>
  );
}

function Choosing({ name }: { name: string }) {
  const recording = useLive((now) => now.file?.id);
  const { body, failure } = useAnswer(name, () =>
    answer(api.POST("/v1/tuning/choices", { body: { ...draftBody(name), recording } })),
  );
  if (!body) return <Awaiting label="Finding numbers" failure={failure} />;
  if (!body.numbers.length) return <p>{name} has no numbers to tune yet.</p>;
  return <SetupForm name={name} choices={body} />;
}

/** Those of the selected node. A consideration brings its named curve. */
function numbersOfSelection(numbers: TunableNumber[]): TunableNumber[] {
  const { selected, document } = state();
  if (!selected) return [];
  const path = pathOf(selected, document);
  const places = [path[0] === "networks" ? path.slice(0, 2) : path];
  const curve = valueAt(document, [...path, "curve"]);
  if (typeof curve === "string") places.push(["curves", curve]);
  return numbers.filter(({ paths }) => paths.some((each) => places.some((place) => startsWith(each, place))));
}

function firstSettings(name: string, choices: TuningChoices): Settings {
  const { numbers } = choices;
  const [last, own] = [lastUsed.get(brainRef(name)), numbersOfSelection(numbers)];
  const stillThere = numbers.filter((each) => last?.ticked.has(each.name));
  const isSamePlace = !own.length || own.some((each) => last?.ticked.has(each.name));
  return {
    world: "",
    metric: "",
    direction: "maximize",
    runs: 5,
    population: 40,
    generations: 30,
    seed: 0,
    isFromRandom: false,
    ...last,
    goal: firstGoal(choices, last?.goal),
    ticked: new Map((isSamePlace ? stillThere : own).map((each) => [each.name, last?.ticked.get(each.name) ?? null])),
  };
}

function SetupForm({ name, choices }: { name: string; choices: TuningChoices }) {
  const file = useLive((now) => now.file);
  const [settings, setSettings] = useState(() => firstSettings(name, choices));
  const [refusal, setRefusal] = useState<string>();
  const change = (part: Partial<Settings>) => {
    setRefusal(undefined);
    setSettings((before) => ({ ...before, ...part }));
  };
  const { ticked, direction, runs, population, generations, seed, until } = settings;
  const world = choices.worlds.find((each) => each.name === settings.world) ?? choices.worlds[0];
  const metric = world?.metrics.find((each) => each === settings.metric) ?? world?.metrics[0] ?? "";
  const goals: Record<string, TuneRequest["goal"] | undefined> = {
    world: world && { kind: direction, world: world.name, metric, runs, seconds: settings.seconds },
    scenarios: choices.scenarios ? { kind: "scenarios" } : undefined,
    imitate: canImitate(choices) ? { kind: "imitate" } : undefined,
  };
  const goal = goals[settings.goal];
  const mistake = boundsMistake(ticked);

  async function begin() {
    if (!goal) return;
    lastUsed.set(brainRef(name), settings);
    const adjust = [...ticked].map(([each, bounds]) => (bounds ? `${each}=${bounds.join(":")}` : each));
    const search = { population, generations, seed, until, from_random: settings.isFromRandom };
    await start({ ...draftBody(name), recording: file?.id, adjust, goal, ...search }).catch((error) =>
      setRefusal(messageOf(error)),
    );
  }

  return (
    <>
      <div className="tuning-setup">
        <div>
          <div className="tunable tunable-heading">
            <strong>Numbers to adjust</strong>
            <span>now</span>
            <span>lowest</span>
            <span>highest</span>
          </div>
          <Numbers numbers={choices.numbers} ticked={ticked} onChange={(to) => change({ ticked: to })} />
        </div>
        <div>
          <strong>Goal</strong>
          <Segments label="Goal" value={settings.goal} choices={GOALS} onChange={(to) => change({ goal: to })} />
          {settings.goal === "world" && world && (
            <>
              <Labelled label="World">
                <ChoiceInput
                  label="World"
                  value={world.name}
                  choices={choices.worlds.map((each) => each.name)}
                  onChange={(to) => change({ world: to })}
                />
              </Labelled>
              <Labelled label="Metric">
                <ChoiceInput
                  label="Direction"
                  value={direction}
                  choices={[
                    ["maximize", "more"],
                    ["minimize", "less"],
                  ]}
                  onChange={(to) => change({ direction: to as Settings["direction"] })}
                />
                <ChoiceInput
                  label="Metric"
                  value={metric}
                  choices={world.metrics}
                  onChange={(to) => change({ metric: to })}
                />
              </Labelled>
              <Labelled label="Runs" help="How many times each candidate plays the world, each with another seed.">
                <NumberInput label="Runs" value={runs} onChange={(to) => change({ runs: whole(to, 1, 1000) })} />
              </Labelled>
              <Labelled label="Seconds" help="How long a run lasts at most.">
                <NumberInput
                  label="Seconds"
                  value={settings.seconds}
                  placeholder="as the world says"
                  onChange={(to) => change({ seconds: to > 0 ? Math.min(to, 1e9) : undefined })}
                  onClear={() => change({ seconds: undefined })}
                />
              </Labelled>
            </>
          )}
          <Hint>{goalHint(name, settings.goal, choices, file?.name)}</Hint>
          <strong>Search</strong>
          {Object.entries(COUNTS).map(([key, [label, least, most]]) => (
            <Labelled key={key} label={label}>
              <NumberInput
                label={label}
                value={settings[key as keyof typeof COUNTS]}
                onChange={(to) => change({ [key]: whole(to, least, most) })}
              />
            </Labelled>
          ))}
          <Labelled label="Stop at" help="The search ends once the best fitness reaches this.">
            <NumberInput
              label="Stop at"
              value={until}
              placeholder="the last generation"
              onChange={(to) => change({ until: to })}
              onClear={() => change({ until: undefined })}
            />
          </Labelled>
          <Labelled label="From random" help="Starts from random values, rather than around the brain's own.">
            <Toggle label="From random" value={settings.isFromRandom} onChange={(to) => change({ isFromRandom: to })} />
          </Labelled>
        </div>
      </div>
      {(mistake ?? refusal) && (
        <p className="problem" role="alert">
          {mistake ?? refusal}
        </p>
      )}
      <Group justify="space-between">
        <span className="hint">
          {ticked.size ? counted(ticked.size, "number") : "Tick the numbers that may change."}
        </span>
        <Step isMain disabled={!goal || !ticked.size || !!mistake} onClick={begin}>
          Start
        </Step>
      </Group>
    </>
  );
}
