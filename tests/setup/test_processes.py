import os
import signal
import subprocess
import sys

import pytest

from scripts.bootstrap.environment import ROOT

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="sends POSIX signals")
SLEEPER = "import os, time; print(os.getpid(), flush=True); time.sleep(30)"


def script(body: str) -> subprocess.Popen:
    source = f"import subprocess, sys\nfrom bootstrap.processes import *\nrun_script(lambda arguments: {body})"
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen([sys.executable, "-c", source], cwd=ROOT / "scripts", text=True, **pipes)


def test_the_exit_status_is_that_of_the_program_handed_over_to():
    with script("hand_over([sys.executable, '-c', 'raise SystemExit(7)'])") as process:
        assert process.wait() == 7


@posix_only
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_reaches_the_program_handed_over_to(number):
    program = f"import os, signal; signal.signal({number:d}, lambda *_: os._exit(9)); {SLEEPER}"
    with script(f"hand_over([sys.executable, '-c', {program!r}])") as process:
        process.stdout.readline()
        process.send_signal(number)
        assert process.wait() == 9


@posix_only
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_stopped_script_stops_its_child_and_shows_no_traceback(number):
    with script(f"run([sys.executable, '-c', {SLEEPER!r}], '.')") as process:
        child = int(process.stdout.readline())
        process.send_signal(number)
        assert process.wait() == 128 + number
        with pytest.raises(ProcessLookupError):
            os.kill(child, 0)
        assert "Traceback" not in process.stderr.read()


@pytest.mark.parametrize("name", ["run.py", "test.py"])
def test_an_old_python_is_told_which_one_it_needs(name):
    source = f"import runpy, sys; sys.version_info = (3, 9, 6); runpy.run_path({name!r})"
    result = subprocess.run([sys.executable, "-c", source], cwd=ROOT / "scripts", capture_output=True, text=True)
    assert result.returncode == 1
    assert result.stderr.startswith("Impel needs Python 3.11 or newer, and this is Python 3.9.")
