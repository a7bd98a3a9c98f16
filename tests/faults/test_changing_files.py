"""Files change in every way that tools change them, while games decide."""

import os
import shutil
import subprocess
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from itertools import count, pairwise, product

import psutil
import pytest

import impel
from tests.faults.servers import ask, running
from tests.processes import COMMAND, UNPRIVILEGED, eventually

REQUEST = {"id": 1, "inputs": {"x": 0.5}}


def parent(version):
    return f"impel: 1\ninputs: {{x: {{range: [0, 1]}}}}\nactions: {{act: {{score: x / {version}}}}}\n"


def child(version):
    return f"impel: 1\nextends: [parent]\noutputs: {{mark: x * {version}}}\n"


class Studio:
    """A parent and its child in a folder of the server's, and each version that they have had."""

    def __init__(self, server, scratch):
        self.server, self.scratch = server, scratch
        self.folder = server.content / "studio"
        self.folder.mkdir()
        self.versions = {parent: set(), child: set()}
        self._numbers = count(1)
        for kind in self.versions:
            (self.folder / f"{kind.__name__}.yaml").write_text(self.new(kind))
        self.settle()

    def new(self, kind):
        self.versions[kind].add(text := kind(next(self._numbers)))
        return text

    def file(self, kind):
        (file,) = self.folder.rglob(f"{kind.__name__}.y*ml")
        return file

    def settle(self):
        """Waits until what is on the disk serves."""
        wanted = {kind.__name__: impel.load(self.file(kind)).revision for kind in self.versions}
        eventually(
            lambda: all(
                self.server.brains().get(name) == {"name": name, "revision": revision, "problems": []}
                for name, revision in wanted.items()
            )
        )

    def git(self, *arguments):
        settings = ["-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "core.hooksPath=none"]
        alone = {"PATH": os.environ["PATH"], "GIT_CONFIG_NOSYSTEM": "1"}
        subprocess.run(["git", *settings, *arguments], cwd=self.server.content, env=alone, check=True, timeout=60)

    def true_replies(self, wanted):
        """By revision, from loading the versions afresh. A parent and a child may meet in any two of theirs."""
        replies = {}
        pairs = product(self.versions[parent], self.versions[child])
        for texts in sorted(pairs, key=lambda pair: abs(_number(pair[0]) - _number(pair[1]))):
            if wanted <= replies.keys():
                break
            for name, text in zip(("parent", "child"), texts, strict=True):
                (file := self.scratch / f"{name}.yaml").write_text(text)
                reply = impel.load(file).decide(**REQUEST).to_dict()
                replies[name, reply["revision"]] = reply
        return replies

    @contextmanager
    def under_load(self, pause):
        stop, heard = threading.Event(), []

        def play(decide):
            while not stop.wait(pause):
                heard.extend((name, decide(name)) for name in ("parent", "child"))

        def on_stream(name):
            reply = ask(stream, {"brain": name, "state": None, **REQUEST})
            return {key: value for key, value in reply.items() if key not in ("brain", "id")}

        def alone(name):
            return self.server.decide(name, REQUEST).json()

        def in_batch(name):
            reply = self.server.decide(name, {"agents": [REQUEST]}, "decide-batch").json()
            return reply.get("decisions", [reply])[0]

        def save_another():
            # A save makes the server look at the folder at once, whatever else is going on in it.
            while not stop.wait(10 * pause):
                assert self.server.save("bystander", parent(next(self._numbers))).is_success

        with self.server.stream() as stream, ThreadPoolExecutor(4) as pool:
            games = [*(pool.submit(play, way) for way in (on_stream, alone, in_batch)), pool.submit(save_another)]
            try:
                yield
            finally:
                stop.set()
            for game in games:
                game.result()
        assert [reply for _, reply in heard if "revision" not in reply][:3] == []
        named = {(name, reply["revision"]) for name, reply in heard}
        truth = self.true_replies(named)
        assert [reply for name, reply in heard if reply != truth.get((name, reply["revision"]))][:3] == []
        assert len(named) > 2


def _number(text):
    return int(text.split()[-1].rstrip("}"))


@pytest.fixture
def studio(server, tmp_path):
    yield Studio(server, tmp_path)
    for folder in ("studio", ".git"):
        shutil.rmtree(server.content / folder, ignore_errors=True)
    eventually(lambda: "child" not in server.brains())


def rewrite_in_place(studio, kind):
    with studio.file(kind).open("r+") as stream:
        stream.write(studio.new(kind))
        stream.truncate()


def truncate_then_write(studio, kind):
    with studio.file(kind).open("w") as stream:
        time.sleep(0.25)
        stream.write(studio.new(kind))


def replace_by_rename(studio, kind):
    (temporary := studio.folder / "saving.tmp").write_text(studio.new(kind))
    temporary.replace(studio.file(kind))


def set_aside_then_write(studio, kind):
    file = studio.file(kind)
    backup = file.rename(f"{file}~")
    time.sleep(0.45)
    file.write_text(studio.new(kind))
    backup.unlink()


def break_then_fix(studio, kind):
    studio.file(kind).write_text("impel: 1\nactions: [")
    eventually(lambda: studio.server.brains()["child"]["problems"])
    studio.file(kind).write_text(studio.new(kind))


def move_about(studio, kind):
    for place in ("z/{}.yaml", "a/{}.yml", "a/b/{}.yaml", "{}.yaml"):
        (destination := studio.folder / place.format(kind.__name__)).parent.mkdir(exist_ok=True)
        studio.file(kind).rename(destination)
        time.sleep(0.15)


WAYS = [rewrite_in_place, truncate_then_write, replace_by_rename, set_aside_then_write, break_then_fix, move_about]


def commit_two_branches(studio):
    """They differ in both brains, and in the parent's folder."""
    studio.git("init", "--quiet", "--initial-branch=one")
    for branch in ("one", "two"):
        if branch == "two":
            studio.git("checkout", "--quiet", "-b", branch)
            (studio.folder / "moved").mkdir()
            studio.file(parent).rename(studio.folder / "moved" / "parent.yaml")
        for kind in (parent, child):
            rewrite_in_place(studio, kind)
        studio.git("add", "studio")
        studio.git("commit", "--quiet", "--message", branch)


def check_out_slowly(studio, branch, seconds):
    """A filter holds up each file, as Git LFS does while it downloads."""
    (studio.server.content / ".git" / "info").mkdir(exist_ok=True)
    (studio.server.content / ".git" / "info" / "attributes").write_text("*.yaml filter=slow")
    studio.git("-c", f"filter.slow.smudge=sleep {seconds}; cat", "checkout", "--quiet", branch)


def test_no_request_fails_while_files_change_and_each_reply_is_its_revisions(studio):
    with studio.under_load(pause=0.03):
        for way, kind in zip(WAYS, [parent, child] * 3, strict=True):
            way(studio, kind)
        commit_two_branches(studio)
        check_out_slowly(studio, "one", 0.3)
        studio.settle()


def test_half_a_checkout_never_serves(studio):
    commit_two_branches(studio)
    studio.settle()
    committed, heard = {impel.load(studio.file(child)).revision}, set()
    with ThreadPoolExecutor(1) as pool:
        checkout = pool.submit(check_out_slowly, studio, "one", 0.8)
        while not checkout.done():
            heard.add(studio.server.decide("child", REQUEST).json()["revision"])
        checkout.result()
    committed.add(last := impel.load(studio.file(child)).revision)
    eventually(
        lambda: heard.add(revision := studio.server.decide("child", REQUEST).json()["revision"]) or revision == last
    )
    assert heard == committed


@pytest.mark.slow
def test_nor_through_every_way_of_changing_them_and_many_checkouts(studio):
    with studio.under_load(pause=0.001):
        for way, kind in product(WAYS, [parent, child]):
            way(studio, kind)
            studio.settle()
        commit_two_branches(studio)
        for turn in range(60):
            studio.git("checkout", "--quiet", ("one", "two")[turn % 2])
            time.sleep(0.02 * (turn % 12))
        check_out_slowly(studio, "one", 3)
        studio.settle()


@pytest.mark.slow
def test_a_child_serves_throughout_renames_of_its_parent(server):
    assert server.save("parent", parent(2)).is_success
    assert server.save("child", child(3)).is_success
    expected, stop = server.decide("child", REQUEST).json(), threading.Event()

    def play():
        while not stop.is_set():
            assert server.decide("child", REQUEST).json() == expected

    etag = server.client.get("/v1/brains/parent/source").headers["etag"]
    with ThreadPoolExecutor(1) as pool:
        game = pool.submit(play)
        try:
            for old, new in pairwise(["parent", *(f"parent_{number}" for number in range(100))]):
                assert server.client.post(f"/v1/editor/brains/{old}/move", json={"to": new, "etag": etag}).is_success
                assert [server.decide(name, REQUEST).status_code for name in (old, new)] == [404, 200]
        finally:
            stop.set()
        game.result()


def test_brains_serve_on_while_the_server_has_no_descriptor_to_read_them_with(server):
    process = psutil.Process(server.process.pid)
    with server.stream() as stream, ExitStack() as stack:
        stack.callback(process.rlimit, psutil.RLIMIT_NOFILE, limits := process.rlimit(psutil.RLIMIT_NOFILE))
        process.rlimit(psutil.RLIMIT_NOFILE, (3, limits[1]))
        eventually(lambda: "serve as they were: Too many open files" in server.log.read_text())
        assert ask(stream, {"brain": "guard", "id": 1, "inputs": {"health": 100}})["action"] == "patrol"


@pytest.mark.parametrize(
    ("closed", "mode"),
    [("people", 0), *(pytest.param(*each, marks=pytest.mark.slow) for each in ((".", 0), ("people", 0o444)))],
)
@pytest.mark.slow
def test_brains_serve_on_while_their_folder_may_not_be_read(tmp_path, closed, mode):
    (people := tmp_path / "content" / "people").mkdir(parents=True)
    (people / "parent.yaml").write_text(parent(1))
    (people.parent / "lost+found").mkdir(0)
    with running(people.parent, command=[*UNPRIVILEGED, *COMMAND]) as server:
        (people.parent / closed).chmod(mode)
        eventually(lambda: "serve as they were: Permission denied" in server.log.read_text())
        assert server.decide("parent", REQUEST).json()["score"] == 0.5
        assert "lost+found" not in server.log.read_text()
        if closed == "people":
            assert "people" in server.log.read_text()
            (people.parent / "other.yaml").write_text(parent(2))
            eventually(lambda: server.decide("other", REQUEST).is_success)
            time.sleep(2.5)
            assert server.decide("parent", REQUEST).json()["score"] == 0.5
        (people.parent / closed).chmod(0o700)
        (people / "parent.yaml").write_text(parent(2))
        eventually(lambda: server.decide("parent", REQUEST).json()["score"] == 0.25)
