"""Where compiled kernels are kept, tried on one so small that it compiles at once."""

import os
import subprocess
import sys

import pytest

from tests.processes import UNPRIVILEGED, environment

pytestmark = pytest.mark.skipif(os.name == "nt", reason="Folders are made read-only with chmod.")

KERNEL = """
import os
import sys
import tempfile

import numba

from impel.engine.kernels.caching import cached

# Or a read-only one would be passed over for the machine's own.
tempfile.tempdir = os.environ["TMPDIR"]


def hits(version):
    return cached(lambda **options: numba.cfunc("int64()", **options)(lambda: version)).cache_hits


print(*(hits(int(version)) for version in sys.argv[1:]))
"""


class Machine:
    def __init__(self, root):
        self.install, self.home, self.temporary = (root / name for name in ("install", "home", "temporary"))
        for folder in (self.install, self.home, self.temporary):
            folder.mkdir()
        (self.install / "kernel.py").write_text(KERNEL)

    def found_in_cache(self, *versions):
        places = {"XDG_CACHE_HOME": str(self.home), "HOME": str(self.home), "TMPDIR": str(self.temporary)}
        command = [*UNPRIVILEGED, sys.executable, self.install / "kernel.py", *map(str, versions)]
        printed = subprocess.check_output(command, env=environment(NUMBA_CACHE_DIR="", **places), timeout=120)
        return [word == b"1" for word in printed.split()]


@pytest.fixture
def machine(tmp_path):
    yield Machine(tmp_path)
    subprocess.run(["chmod", "-R", "u+w", tmp_path], check=True)


def make_read_only(*folders):
    subprocess.run(["chmod", "-R", "a-w", *folders], check=True)


def test_a_read_only_cache_is_used_and_what_it_lacks_is_compiled_once(machine):
    assert machine.found_in_cache(1) == [False]
    make_read_only(machine.install, machine.home)
    assert machine.found_in_cache(1, 2, 2) == [True, False, True]


@pytest.mark.slow
def test_a_read_only_cache_is_used_where_nothing_at_all_can_be_written(machine):
    assert machine.found_in_cache(1) == [False]
    (machine.temporary / f"impel-cache-{os.geteuid()}").mkdir(0o700)
    make_read_only(machine.install, machine.home, machine.temporary)
    assert machine.found_in_cache(1, 2, 2) == [True, False, False]


@pytest.mark.slow
def test_a_temporary_cache_is_kept_between_starts_unless_others_could_write_to_it(machine):
    make_read_only(machine.install, machine.home)
    assert machine.found_in_cache(1) + machine.found_in_cache(1) == [False, True]
    (folder,) = machine.temporary.iterdir()
    folder.chmod(0o777)
    assert machine.found_in_cache(1) == [False]
