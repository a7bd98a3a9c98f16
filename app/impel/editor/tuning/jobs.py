"""The server's tunings: one running at a time, in processes of its own, and each brain's last."""

import pickle
import secrets
import subprocess
import sys
import threading
from contextlib import suppress

import orjson

from impel.content.refusals import ConflictError, NotFoundError
from impel.editor.schemas.tuning import TuningJob
from impel.tools.tuning.search import Tuning
from impel.wording import quoted

# Only for a process that hangs. A killed one cannot free its semaphores and temporary files.
_SECONDS_TO_STOP = 60
# A server that is stopping waits this long, and then leaves the process to end by itself.
_SECONDS_TO_WAIT = 3


class Job:
    """runner.py is the other end of its pipes."""

    def __init__(self, tuning: Tuning) -> None:
        self.state = TuningJob(
            id=secrets.token_hex(8),
            status="searching",
            label=tuning.goal.label,
            generations=tuning.generations,
            history=[],
            result=None,
            failure=None,
        )
        self.blueprint = tuning.candidates.blueprint
        order = pickle.dumps(tuning)
        # In a session of its own, Ctrl+C reaches the server alone, which then stops it.
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", f"{__package__}.runner"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            start_new_session=True,
        )
        self._lock = threading.Lock()
        self._send(order)
        self._listener = threading.Thread(target=self._listen, daemon=True)
        self._listener.start()

    @property
    def is_running(self) -> bool:
        return self.state["status"] not in ("done", "failed")

    def finish(self) -> None:
        with self._lock:
            if self.state["status"] == "searching":
                self.state["status"] = "finishing"
                self._send(b"\n")

    def cancel(self) -> None:
        """Does not wait, since at its low priority the process can take seconds to end on a busy machine."""
        self._hang_up()
        threading.Thread(target=self._kill_if_stuck, daemon=True).start()

    def wait(self, seconds: float) -> None:
        self._listener.join(seconds)

    def _kill_if_stuck(self) -> None:
        self.wait(_SECONDS_TO_STOP)
        self._process.kill()

    def _send(self, data: bytes) -> None:
        assert self._process.stdin is not None
        # If it has ended, the listener says so.
        with suppress(OSError, ValueError):
            self._process.stdin.write(data)
            self._process.stdin.flush()

    def _hang_up(self) -> None:
        assert self._process.stdin is not None
        with suppress(OSError):
            self._process.stdin.close()

    def _listen(self) -> None:
        assert self._process.stdout is not None
        with self._process.stdout as lines, suppress(orjson.JSONDecodeError):
            for update in map(orjson.loads, lines):
                with self._lock:
                    self.state["history"].extend(update.pop("generations", ()))
                    self.state.update(update)
        self._hang_up()
        self._process.wait()
        if self.is_running:
            self.state.update({"status": "failed", "failure": "Its process ended early. The server's log may say why."})


class Jobs:
    def __init__(self) -> None:
        self._jobs: dict[str, Job] = {}
        self._lock = threading.Lock()

    def start(self, tuning: Tuning) -> Job:
        with self._lock:
            for name, job in self._jobs.items():
                if job.is_running:
                    raise ConflictError(f"{name} is being tuned, which takes every core. Wait for it, or cancel it.")
            self._jobs[tuning.candidates.blueprint.name] = job = Job(tuning)
            return job

    def get(self, name: str) -> Job | None:
        return self._jobs.get(name)

    def find(self, name: str) -> Job:
        if (job := self.get(name)) is None:
            raise NotFoundError(f"The server holds no tuning of {quoted(name)}.")
        return job

    def rename(self, old: str, new: str) -> None:
        """A tuning that is under the new name already is of a brain that was deleted."""
        self.drop(new)
        with self._lock:
            if job := self._jobs.pop(old, None):
                self._jobs[new] = job

    def drop(self, name: str) -> None:
        with self._lock:
            if job := self._jobs.pop(name, None):
                job.cancel()

    def close(self) -> None:
        for name, job in list(self._jobs.items()):
            self.drop(name)
            job.wait(_SECONDS_TO_WAIT)
