"""What the debugger shows of a recording. Scores and histograms come from playing it on the draft."""

import itertools
import math
import time
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
import orjson

from impel.compiler.variables import Kind, is_number
from impel.editor.debugger.recordings import Line, Recording
from impel.editor.debugger.transcripts import MOST_OF_A_BATCH
from impel.editor.preview.graph_view import StaticGraph
from impel.editor.preview.history import choices_of
from impel.editor.schemas.live import AgentSeen, DebugFrame, Histogram, Watch, WatchRequest
from impel.editor.schemas.previews import Choice
from impel.errors import RequestError
from impel.ir.program import Result
from impel.runtime.decisions import Decision
from impel.runtime.requests.plain_lists import Array
from impel.tools.analysis.replay import Replayer
from impel.wording import counted

_MOST_AGENTS = 200
_MOST_FRAMES = 400
_MOST_FRAME_BYTES = 2 << 20
_SAMPLE = 400
_MOST_ROWS = 2000
_BINS = 32
_HISTOGRAM_SECONDS = 4
# The game's decisions share the process, so each of the two replays stops after this long.
_SECONDS = 0.15


class _Plotted(NamedTuple):
    results: list[Result]
    ends: Sequence[float]


class Players:
    """Those of the last two recordings and drafts that were looked at."""

    def __init__(self) -> None:
        self.of = lru_cache(maxsize=2)(lambda _recording, static_graph: _Player(static_graph))


def watch(players: Players, recording: Recording, static_graph: StaticGraph | None, request: WatchRequest) -> Watch:
    """Without a graph the draft has mistakes, and only what was recorded is shown."""
    lines = recording.lines()
    counts, last = Counter(line.agent for line in lines), {line.agent: line.action for line in lines}
    agent = next(iter(counts), None) if request.agent is None else request.agent
    if agent is not None:
        recording.follow(request.viewer, agent)
    own = [line for line in lines if line.agent == agent and line.number <= (request.until or line.number)]
    player = players.of(recording, static_graph)
    frames = player.frames(own)
    histograms = player.histograms(lines)
    found = sorted((each for each in counts if request.search.casefold() in each.casefold()), key=_in_order)
    remarks = list(recording.losses)
    if recording.refusals:
        remarks.append(f"The service refused {counted(recording.refusals, 'request')}. {recording.last_refusal}")
    if recording.is_sampled:
        remarks.append(
            f"Of a batch of columns, the first {MOST_OF_A_BATCH} agents are recorded. Type an id to follow another."
        )
    if player.refusal:
        remarks.append(f"The draft would refuse what the game sends. {player.refusal}")
    return Watch(
        decisions=len(lines),
        agent_count=len(counts),
        agents=[AgentSeen(id=each, decisions=counts[each], action=last[each]) for each in found[:_MOST_AGENTS]],
        agent=agent,
        actions=[action.name for action in static_graph.blueprint.compiled.actions] if static_graph else [],
        frames=frames,
        has_earlier=len(frames) < len(own),
        histograms=histograms,
        remarks=remarks,
    )


def _in_order(agent: str) -> tuple[int, str]:
    """So that guard-2 comes before guard-10."""
    return len(agent), agent


class _Player:
    """Keeps what it has worked out, since the next look is mostly at the same decisions."""

    def __init__(self, static_graph: StaticGraph | None) -> None:
        self._static_graph = static_graph
        self.refusal = ""
        self._frames: dict[int, tuple[DebugFrame, float]] = {}
        self._histograms: tuple[float, dict[str, Histogram]] = (0.0, {})

    def _replay(self, request: dict[str, Any]) -> tuple[Decision, dict[Result, Array]] | None:
        try:
            return _prepared(self._static_graph)[0].replay(request) if self._static_graph else None
        except RequestError as error:
            self.refusal = str(error.errors[0])
            return None

    def frames(self, lines: list[Line]) -> list[DebugFrame]:
        """The newest."""
        seen, room = {}, _MOST_FRAME_BYTES
        for line in _for_a_while(lines[: -_MOST_FRAMES - 1 : -1]):
            if (known := self._frames.get(line.number)) is None:
                entry = orjson.loads(line.text)
                known = self._frame(line.number, entry), entry["at"]
            seen[line.number] = known
            if (room := room - len(line.text)) < 0:
                break
        self._frames, pairs = seen, list(seen.values())[::-1]
        if all(is_number(frame["time"]) for frame, _ in pairs):
            return [frame for frame, _ in pairs]
        return [{**frame, "time": at - pairs[0][1]} for frame, at in pairs]

    def _frame(self, number: int, entry: dict[str, Any]) -> DebugFrame:
        request, choices = entry["request"], choices_of(entry["reply"])
        frame = DebugFrame(
            number=number, time=request.get("time"), request=request, choices=choices, scores=[], would_choose=None
        )
        if self._static_graph and (replayed := self._replay(request)):
            decision, rows = replayed
            for action in self._static_graph.blueprint.compiled.actions:
                scores = rows[action.score][rows[action.available] >= 0.5]
                frame["scores"].append(float(scores.max()) if len(scores) else None)
            now = choices_of(decision.to_dict())
            if list(map(_option_of, now)) != list(map(_option_of, choices)):
                frame["would_choose"] = now
        return frame

    def histograms(self, lines: list[Line]) -> dict[str, Histogram]:
        if len(lines) <= _SAMPLE or time.monotonic() > self._histograms[0]:
            fresh_until = time.monotonic() + _HISTOGRAM_SECONDS * (len(lines) > _SAMPLE)
            self._histograms = fresh_until, self._counted(lines)
        return self._histograms[1]

    def _counted(self, lines: list[Line]) -> dict[str, Histogram]:
        if self._static_graph is None or not (plotted := _prepared(self._static_graph)[1]):
            return {}
        # A hash of the number, so that the sample holds still as lines come and go, and follows no rhythm of the game.
        order = np.argsort(np.array([line.number for line in lines], np.uint64) * np.uint64(0x9E3779B97F4A7C15))
        sample = _for_a_while([lines[index] for index in order[:_SAMPLE]])
        parts: dict[str, list[Array]] = defaultdict(list)
        for line in sample:
            if replayed := self._replay(orjson.loads(line.text)["request"]):
                for node, each in plotted.items():
                    for result in each.results:
                        parts[node].append(_thinned(replayed[1][result]))
        values = {node: np.concatenate(each) for node, each in parts.items()}
        return {node: _histogram(each, plotted[node].ends) for node, each in values.items() if len(each)}


def _option_of(choice: Choice) -> tuple[object, ...]:
    return choice["action"], choice["target"], choice.get("targets")


def _thinned(rows: Array) -> Array:
    """An even sample of one decision's combinations. Its step is prime to their count, so it follows no one group."""
    if len(rows) <= _MOST_ROWS:
        return rows
    step = next(each for each in itertools.count(int(len(rows) * 0.618)) if math.gcd(each, len(rows)) == 1)
    return rows[np.arange(_MOST_ROWS) * step % len(rows)]


def _for_a_while(lines: list[Line]) -> Iterator[Line]:
    end = None
    for line in lines:
        yield line
        # From the second on, since the first may wait for the draft to be assembled.
        end = end or time.thread_time() + _SECONDS
        if time.thread_time() > end:
            return


def _histogram(array: Array, ends: Sequence[float]) -> Histogram:
    low, high = sorted(ends)
    inside = array[(array >= low) & (array <= high)]
    bins = np.minimum((inside / 2 - low / 2) / (high / 2 - low / 2 or 1.0) * _BINS, _BINS - 1).astype(np.intp)
    counts = np.bincount(bins, minlength=_BINS).tolist()
    return Histogram(low=low, high=high, counts=counts, below=int((array < low).sum()), above=int((array > high).sum()))


@lru_cache(maxsize=2)
def _prepared(static_graph: StaticGraph) -> tuple[Replayer, dict[str, _Plotted]]:
    compiled, diagram, plotted = static_graph.blueprint.compiled, static_graph.diagram, {}
    for path, node in diagram.nodes.items():
        site = compiled.sites.get(path)
        if scored := diagram.considerations.get(path):
            results = [scored.plotted]
        elif node["kind"] == "named_consideration":
            results = [use.plotted for use in diagram.plain_uses(path)]
        elif node["kind"] == "curve":
            results = [argument for _, argument in diagram.curve_arguments(path)]
        else:
            results = list(site.results) if site and site.kind is Kind.NUMBER else []
        if results and node["plot"]:
            plotted[node["id"]] = _Plotted(results, diagram.plots[node["plot"]]["x_range"])
    wanted = [result for action in compiled.actions for result in (action.score, action.available)]
    return Replayer(
        static_graph.blueprint, wanted + [result for each in plotted.values() for result in each.results]
    ), plotted
