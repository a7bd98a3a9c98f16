"""Records runs of the engine as files, which the hosts in `hosts/` run again."""

import math
import struct
from itertools import islice

import pytest

from impel.engine.vm import Frame
from impel.ir.program import Op
from scripts.bootstrap.environment import ROOT

HOSTS = ROOT / "tests" / "engine" / "hosts"


def counted(*parts):
    return b"".join(struct.pack("<Q", len(part)) + part + bytes(-len(part) % 8) for part in parts)


def recorded(work, most_of_a_routine, most_bytes=math.inf):
    """The bytes of each run that `work` makes, and the ops in them."""
    cases, ops, bind = {}, set(), Frame.bind

    def recording_bind(frame, agents, columns):
        call, job, first_result = bind(frame, agents, columns), frame.job, len(frame.routine.program.columns)

        def recording_call():
            header = struct.pack(
                "<iiiiI4x", frame.rows, frame.combinations, job.agents, job.first_agent, job.record_room
            )
            before = header + counted(frame.image, *frame.lists, *(each.tobytes() for each in columns))
            if (has_run := call()) and len(before) < most_bytes:
                after = counted(frame.next_records(), *(each.tobytes() for each in columns[first_result:]))
                cases.setdefault(frame.image, {})[before + after] = None
                ops.update(ops_in(frame.routine))
            return has_run

        return recording_call

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Frame, "bind", recording_bind)
        work()
    # From the last, since an agent's first decisions have no records.
    return [case for runs in cases.values() for case in islice(reversed(runs), most_of_a_routine)], ops


def ops_in(routine):
    inner = [*routine.handlers, *routine.searches.values()]
    return set(map(Op, routine.code[:, 0].tolist())).union(*map(ops_in, inner))


def written(cases, folder):
    folder.mkdir()
    for index, case in enumerate(cases):
        (folder / f"{index:04}").write_bytes(case)
    return sorted(folder.iterdir())
