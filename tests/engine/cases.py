"""Records runs of the engine as files, which the hosts in `hosts/` run again."""

import struct
from itertools import islice

import numpy as np
import pytest

from impel.engine.vm import Frame
from impel.ir.program import Op
from impel.ir.tables import RoutineHeader
from scripts.bootstrap.environment import ROOT

HOSTS = ROOT / "tests" / "engine" / "hosts"


def packed(columns):
    return b"".join(struct.pack("<Q", len(column)) + column.tobytes() for column in columns)


def recorded(work, most_of_a_routine):
    """The bytes of each run that `work` makes."""
    cases, bind = {}, Frame.bind

    def recording_bind(frame, agents, columns):
        call, first_result = bind(frame, agents, columns), header_of(frame.image).input_count

        def recording_call():
            header = struct.pack("<IIq", len(frame.image), frame.rows, frame.job.agents)
            before = header + frame.image + bytes(-len(frame.image) % 8) + packed(columns)
            if has_run := call():
                cases.setdefault(frame.image, {})[before + packed(columns[first_result:])] = None
            return has_run

        return recording_call

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Frame, "bind", recording_bind)
        work()
    return [case for runs in cases.values() for case in islice(runs, most_of_a_routine)]


def header_of(image):
    return RoutineHeader(*struct.unpack_from(f"<{len(RoutineHeader._fields)}i", image))


def ops_in(case):
    header = header_of(image := case[16:])
    return set(map(Op, np.frombuffer(image, "<u4", 8 * header.line_count, header.lines_offset)[::8].tolist()))


def written(cases, folder):
    folder.mkdir()
    for index, case in enumerate(cases):
        (folder / f"{index:04}").write_bytes(case)
    return sorted(folder.iterdir())
