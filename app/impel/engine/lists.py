"""What a tick takes besides columns. `ir/image_layout.py` has the layout of each item."""

import struct
from typing import NamedTuple

from impel.ir.image_layout import Event, MemoryRecord, Report
from impel.ir.packing import format_of, size_of
from impel.ir.program import Tick

RECORD = struct.Struct(format_of(MemoryRecord))
REPORT = struct.Struct(format_of(Report))


class Lists(NamedTuple):
    """Each holds packed items, in order of agent."""

    events: bytes = b""
    reports: bytes = b""
    records: bytes = b""


NO_LISTS = Lists()


def event_size(tick: Tick) -> int:
    return size_of(Event) + size_of(float) * tick.event_width


def event_struct(tick: Tick, handler: int) -> struct.Struct:
    count = len(tick.handlers[handler].columns)
    return struct.Struct(f"{format_of(Event)}{count}d{size_of(float) * (tick.event_width - count)}x")
