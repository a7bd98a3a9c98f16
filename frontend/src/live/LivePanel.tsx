import { ChevronsLeft, CircleDot, Download, Eraser, FlaskConical, FolderOpen, Pause, SkipForward } from "lucide-react";
import { memo, useRef } from "react";
import type { DebugFrame, Watch } from "../api/types";
import { choiceText } from "../document/groups";
import { brief, counted } from "../document/numbers";
import { Hint } from "../fields/Form";
import { IconButton, LinkButton, RemoveButton } from "../fields/inputs";
import { ActionName } from "../nodes/ActionName";
import { FIXED, Split } from "../panels/Split";
import { useLive } from "../state/live";
import { complain } from "../state/notices";
import { useEditor } from "../state/store";
import { Timeline } from "./Timeline";
import { clearRecording, closeFile, follow, keepFrame, look, openRecording, saveRecording } from "./watching";
import "./live.css";

export const LivePanel = memo(function LivePanel() {
  const { watch, file, isRecording, until, cursor, failure } = useLive();
  const brain = useEditor((now) => now.brain);
  const picker = useRef<HTMLInputElement>(null);
  const frame = watch?.frames.find(({ number }) => number === cursor);
  const first = watch?.frames[0];
  return (
    <section className="pane" aria-label="Live">
      <header>
        <h2>Live</h2>
        {file ? (
          <span className="chip opened-file">
            <span className="grow">{file.name}</span>
            <RemoveButton what="the opened recording" onClick={closeFile} />
          </span>
        ) : (
          <>
            <IconButton
              label={isRecording ? "Pause recording" : "Record"}
              icon={isRecording ? Pause : CircleDot}
              onClick={() => look({ isRecording: !isRecording })}
            />
            <IconButton
              label="Clear the recording"
              icon={Eraser}
              isDisabled={!watch?.decisions}
              onClick={clearRecording}
            />
          </>
        )}
        {(!file || file.isGrowing) && (
          <IconButton
            label="Save the recording"
            icon={Download}
            isDisabled={!watch?.decisions}
            onClick={() => saveRecording().catch(complain)}
          />
        )}
        <IconButton label="Open a recording" icon={FolderOpen} onClick={() => picker.current?.click()} />
        <input
          ref={picker}
          type="file"
          hidden
          aria-label="Recording"
          onChange={({ target }) => {
            if (target.files?.[0]) void openRecording(target.files[0]).catch(complain);
            target.value = "";
          }}
        />
        <span className="grow hint" role="status" aria-label="Recorded">
          {!!watch?.decisions && counted(watch.decisions, "decision")}
        </span>
        {watch?.has_earlier && first && (
          <IconButton
            label="Earlier frames"
            icon={ChevronsLeft}
            onClick={() => look({ until: first.number, cursor: null })}
          />
        )}
        {until !== null && (
          <IconButton label="Go to the newest" icon={SkipForward} onClick={() => look({ until: null })} />
        )}
        {frame && (
          <LinkButton icon={FlaskConical} onClick={() => keepFrame(frame)}>
            Keep as scenario
          </LinkButton>
        )}
      </header>
      {[...(failure ? [failure] : []), ...(watch?.remarks ?? [])].map((remark) => (
        <p key={remark} className="problem live-remark" role="alert">
          {remark}
        </p>
      ))}
      {watch?.decisions ? (
        <div className="live">
          <Split
            id="live"
            panes={[
              {
                id: "agents",
                name: "the agents",
                defaultSize: innerWidth < 1200 ? 96 : 132,
                minSize: 70,
                ...FIXED,
                children: <Agents watch={watch} />,
              },
              {
                id: "frames",
                name: "the timeline",
                children: (
                  <div className="live-frames">
                    {watch.frames.length ? <Timeline watch={watch} /> : <Hint>Nothing is recorded of this agent.</Hint>}
                    <Caption watch={watch} frame={frame} />
                  </div>
                ),
              },
            ]}
          />
        </div>
      ) : (
        <div className="pane-body">
          {!failure && (
            <Hint>
              {isRecording
                ? `Waiting for a game to ask ${brain} for a decision, over HTTP or the stream.`
                : "Recording is paused."}
            </Hint>
          )}
        </div>
      )}
    </section>
  );
});

function Agents({ watch: { agents, agent, agent_count } }: { watch: Watch }) {
  const search = useLive((now) => now.search);
  return (
    <div className="live-agents">
      <input
        className="control"
        type="search"
        aria-label="Find an agent"
        title="Press Enter to follow this id, even if it is not listed."
        placeholder={counted(agent_count, "agent")}
        value={search}
        onChange={({ target }) => look({ search: target.value })}
        onKeyDown={({ key }) => key === "Enter" && follow(agents.length === 1 ? `${agents[0]?.id}` : search)}
      />
      <ul aria-label="Agents">
        {agents.map(({ id, action, decisions }) => (
          <li key={id}>
            <button
              type="button"
              className="plain-button"
              aria-current={id === agent}
              title={counted(decisions, "decision")}
              onClick={() => follow(id)}
            >
              <span className="grow">{id || "without an id"}</span> <small>{action}</small>
            </button>
          </li>
        ))}
      </ul>
    </div>
  );
}

function Caption({ watch, frame }: { watch: Watch; frame?: DebugFrame }) {
  const changed = watch.frames.filter((each) => each.would_choose).length;
  return (
    <div className="line live-caption" role="status" aria-label="This frame">
      {frame && <span className="hint">At {brief(frame.time)} s the game was told</span>}
      {frame?.choices.map(({ layer, action, target, targets }) => (
        <ActionName key={layer} action={action} target={target} targets={targets} />
      ))}
      {changed > 0 && (
        <span className="grow live-changes">
          {frame?.would_choose ? `The draft chooses ${frame.would_choose.map(choiceText).join(", ")}. ` : ""}
          It differs at {changed} of {watch.frames.length} frames.
        </span>
      )}
    </div>
  );
}
