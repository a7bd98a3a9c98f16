"""Each page's run of a world."""

import secrets
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

from impel.content.folder import ContentFolder
from impel.editor.debugger.recorder import fresh_key
from impel.editor.debugger.recordings import Excerpt, Recording
from impel.editor.drafts.folder import DraftFolder
from impel.editor.playground.following import FollowedWorld
from impel.editor.playground.frames import scene_of, selection_of, things_of
from impel.editor.schemas.playground import Frame, PlayReply, PlayRequest
from impel.errors import ContentError, Problem, one_line
from impel.ir.keys import WHOLE_LIMIT
from impel.syntax.yaml.nodes import Mapping, Scalar, child
from impel.tools.simulation.simulation import Simulation
from impel.wording import encodable, normalised

_MOST_VIEWERS = 4
_MOST_PROBLEMS = 5
# A page that wants more speed than the machine has still gets frames, and its edits still get through.
_LONGEST_ADVANCE = 0.1


class Recorded(NamedTuple):
    """What the selected agent has decided since the last frame, for the recording that the frame names."""

    key: str
    brain: str
    excerpt: Excerpt


class Playground:
    def __init__(self) -> None:
        # The one that was used last comes last.
        self._plays: dict[str, _Play] = {}

    def play(self, base: ContentFolder, request: PlayRequest) -> tuple[PlayReply, Recorded | None]:
        folder = DraftFolder.of_texts(base, request.drafts)
        worlds, known = list(map(encodable, folder.worlds)), self._plays.get(request.viewer)
        name, suited = normalised(request.world or ""), list(_worlds_of(folder, normalised(request.brain or "")))
        # One whose file has just gone is kept, since it may be in the middle of a save or a checkout.
        is_there = name in folder.worlds or (known is not None and known.followed.name == name)
        if not is_there and not worlds:
            return PlayReply(worlds=[], world=None, problems=[], warnings=[], frame=None), None
        if not is_there or (suited and name not in suited):
            name = [*suited, *folder.worlds][0]
        play = self._plays.pop(request.viewer, None)
        play = play if play and play.followed.name == name else _Play(name)
        self._plays = dict([*list(self._plays.items())[1 - _MOST_VIEWERS :], (request.viewer, play)])
        frame, recorded = play.advance(folder, request), play.take_recorded()
        problems, warnings = _worded(play.followed.problems or play.failures), play.warnings()
        reply = PlayReply(worlds=worlds, world=encodable(name), problems=problems, warnings=warnings, frame=frame)
        return reply, recorded


def _worlds_of(folder: DraftFolder, brain: str) -> Iterator[str]:
    family = folder.with_descendants([brain]) if brain in folder.files else []
    for name, files in folder.worlds.items() if family else ():
        with suppress(ContentError):
            agents = child(folder.parse(files[0], folder.read(files[0]), []), "agents")
            brains = [child(kind, "brain") for kind in agents.values.values()] if isinstance(agents, Mapping) else []
            if any(isinstance(each, Scalar) and normalised(each.text) in family for each in brains):
                yield name


def _worded(problems: Iterable[Problem]) -> list[str]:
    return [one_line(each) for each in problems][:_MOST_PROBLEMS]


class _Play:
    def __init__(self, name: str) -> None:
        self.followed = FollowedWorld(name)
        # What stopped the run.
        self.failures: list[Problem] = []
        self._simulation: Simulation | None = None
        self._start: tuple[str, int, int] | None = None
        self._run = self._token = ""
        self._selected: int | None = None
        self._recording: Recording | None = None
        # By agent, for this run: the id of its recording, and the world's time when that was last added to.
        self._keys: dict[int | None, str] = {}
        self._recorded_at: dict[int, float] = {}

    def take_recorded(self) -> Recorded | None:
        if self._recording is None:
            return None
        return Recorded(self._keys[self._selected], self._recording.brain, self._recording.take())

    def warnings(self) -> list[str]:
        if self._simulation is None:
            return []
        return [*_worded(self._simulation.world.compiled.warnings), *self._simulation.warnings][:_MOST_PROBLEMS]

    def advance(self, folder: DraftFolder, request: PlayRequest) -> Frame | None:
        self.followed.refresh(folder)
        try:
            self._catch_up(request)
            deadline = time.monotonic() + _LONGEST_ADVANCE
            for _ in range(request.ticks):
                if not self._simulation or self._simulation.has_ended or self.failures or time.monotonic() > deadline:
                    break
                self._simulation.step()
                self._record()
        except ContentError as error:
            self.failures = error.problems
        if (simulation := self._simulation) is None:
            return None
        return Frame(
            run=self._run,
            token=self._token,
            scene=None if request.since == self._token else scene_of(simulation.world),
            time=simulation.world_state.time,
            has_ended=simulation.has_ended or bool(self.failures),
            things=things_of(simulation),
            metrics=simulation.run_statistics.metrics,
            selection=selection_of(simulation, request.selected),
            recording=self._keys[self._selected] if self._recording else None,
        )

    def _catch_up(self, request: PlayRequest) -> None:
        if (world := self.followed.world) is None:
            return
        is_known = self._simulation is not None and self._simulation.world is world and self._start is not None
        start = self._start[0] if is_known and self._start else world.revision, request.seed, request.take
        if start != self._start:
            self._start, self._run, self._token, self.failures = start, secrets.token_hex(4), secrets.token_hex(4), []
            self._simulation = self._selected = self._recording = None
            self._keys, self._recorded_at = {}, {}
            self._simulation = Simulation(world, request.seed)
        elif self._simulation and not is_known:
            if world.compiled is not self._simulation.world.compiled:
                self._token = secrets.token_hex(4)
            self._simulation.adopt(world)
        if request.selected != self._selected:
            self._selected, self._recording = request.selected, None
            self._record()

    def _record(self) -> None:
        if self._simulation is None or self._selected is None or not 0 < self._selected < WHOLE_LIMIT:
            return
        now = self._simulation.world_state.time
        # An agent that is selected again goes on with its recording, which may have this tick already.
        is_recorded = self._recorded_at.get(self._selected) == now
        self._recorded_at[self._selected] = now
        for name, decided in self._simulation.decided_batches.items():
            for request, reply in decided.decisions_of([self._selected]):
                if self._recording is None:
                    self._recording = Recording(name, self._simulation.world_state.world.limits.recording_bytes)
                    self._keys.setdefault(self._selected, fresh_key())
                if not is_recorded:
                    self._recording.add(time.time(), request, reply)
