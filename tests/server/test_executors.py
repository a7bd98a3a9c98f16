import asyncio
import itertools
import os
import signal
import sys
from contextlib import closing

import psutil
import pytest

from impel.formats.json_requests import parse_json
from impel.server.executors import Executors, ProcessLocal
from impel.server.problems import HttpProblem


@pytest.fixture(scope="module")
def executors():
    with closing(Executors(processes=1)) as executors:
        yield executors


def call(executors, *arguments):
    return asyncio.run(executors.in_process(*arguments))


@pytest.mark.skipif(sys.platform == "win32", reason="There, this signal can only be sent to a whole console.")
def test_a_starting_process_heeds_neither_ctrl_c_nor_the_modules_of_the_current_folder(tmp_path, monkeypatch):
    (tmp_path / "signal.py").write_text("raise SystemExit")
    monkeypatch.chdir(tmp_path)

    async def interrupted():
        before = set(psutil.Process().children())
        answer = asyncio.ensure_future(executors.in_process(os.getpid))
        while not (started := set(psutil.Process().children()) - before):
            await asyncio.sleep(0)
        workers = [each for each in started if "resource_tracker" not in " ".join(each.cmdline())]
        workers[0].send_signal(signal.SIGINT)
        return workers[0].pid, await answer

    with closing(Executors(processes=1)) as executors:
        victim, answerer = asyncio.run(interrupted())
        os.kill(victim, signal.SIGINT)
        assert victim == answerer == call(executors, os.getpid)


def test_a_refusal_comes_back_as_its_problem(executors):
    with pytest.raises(HttpProblem) as refusal:
        call(executors, parse_json, "{\n]")
    assert (refusal.value.status, refusal.value.body["errors"][0]["line"]) == (422, 2)


def test_a_process_keeps_a_local_object_until_another_is_asked_for(executors):
    ones, tens = (ProcessLocal(itertools.count, (0, step)) for step in (1, 10))
    assert [call(executors, next, each) for each in (ones, ones, tens, tens, ones)] == [0, 1, 0, 10, 0]


def test_a_dead_process_is_replaced_and_a_call_that_kills_two_gets_503(executors):
    psutil.Process(first := call(executors, os.getpid)).kill()
    # More than a pipe holds.
    assert call(executors, len, bytes(10**7)) == 10**7
    assert call(executors, os.getpid) != first
    with pytest.raises(HttpProblem, match="killed") as refusal:
        call(executors, os._exit, 1)
    assert refusal.value.status == 503


def test_closing_ends_a_process_in_the_middle_of_a_call(executors, tmp_path):
    async def abandoned():
        process = psutil.Process(await executors.in_process(os.getpid))
        work = f"open({str(tmp_path / 'begun')!r}, 'w'); __import__('time').sleep(3600)"
        sleeping = asyncio.ensure_future(executors.in_process(exec, work))
        while not (tmp_path / "begun").exists():
            await asyncio.sleep(0.01)
        executors.close()
        with pytest.raises(HttpProblem, match="stopping"):
            await sleeping
        return process

    assert not asyncio.run(abandoned()).is_running()
