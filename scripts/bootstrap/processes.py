"""Starting other programs, and ending a script without a traceback."""

import os
import signal
import subprocess
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from types import FrameType
from typing import NoReturn

Command = Sequence[str | Path]

# A shell reports a program that signal N ended as this plus N.
SIGNALLED = 128
_STANDARD_ERROR = 2
SECONDS_TO_STOP = 5


class SetupError(Exception):
    """A failure whose message tells the user what to do next."""


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def run_script(main: Callable[[list[str]], int]) -> NoReturn:
    signal.signal(signal.SIGTERM, _unwind)
    try:
        sys.exit(main(sys.argv[1:]))
    except (SetupError, OSError) as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        say("\nStopped.")
        sys.exit(SIGNALLED + signal.SIGINT)


def run(command: Command, cwd: Path, variables: Mapping[str, str] | None = None, is_aside: bool = False) -> int:
    """Run a program to its end and return its exit status. It never outlives an interrupted script.

    An aside leaves the script's own input and output alone, and prints among its messages.
    """
    streams = (subprocess.DEVNULL, _STANDARD_ERROR) if is_aside else (None, None)
    child = subprocess.Popen(command, cwd=cwd, env=variables, stdin=streams[0], stdout=streams[1])
    try:
        return child.wait()
    finally:
        stop(child)


@contextmanager
def alongside(command: Command, cwd: Path) -> Iterator[None]:
    """Runs a program during the block, and then waits for it. Its failure is left for later steps to meet."""
    child = subprocess.Popen(command, cwd=cwd, stdin=subprocess.DEVNULL)
    try:
        yield
        child.wait()
    finally:
        stop(child)


def stop(child: "subprocess.Popen[bytes] | subprocess.Popen[str]") -> None:
    child.terminate()
    try:
        child.wait(SECONDS_TO_STOP)
    except subprocess.TimeoutExpired:
        child.kill()
        child.wait()


def hand_over(command: Command) -> NoReturn:
    """Become another program, so that signals go to it and the exit status is its own."""
    if sys.platform == "win32":
        # There, exec would give the prompt back while the program still ran.
        sys.exit(wait_through_interrupts(subprocess.Popen(command)))
    else:
        os.execv(command[0], [str(word) for word in command])


def wait_through_interrupts(child: "subprocess.Popen[bytes]") -> int:
    """The console sends Ctrl+C to the child as well, which must be left to shut down in its own time."""
    while True:
        try:
            return child.wait()
        except KeyboardInterrupt:
            continue


def _unwind(number: int, _frame: FrameType | None) -> NoReturn:
    # By default SIGTERM skips `finally`, which would leave a child running.
    sys.exit(SIGNALLED + number)
