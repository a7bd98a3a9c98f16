"""The limits, each of which an environment variable can raise."""

import os
from dataclasses import dataclass, fields
from typing import Self

from impel.errors import SettingError

_MIB = 1024 * 1024
# For `gc.set_threshold`, in each process that Impel starts. A brain is many small objects that all stay. At
# Python's own 700, searching them for garbage takes a third of a save's time, and doubles the longest pause.
GC_THRESHOLD = 20_000


@dataclass(frozen=True, slots=True)
class Limits:
    file_bytes: int = 8 * _MIB
    nesting: int = 64
    nodes: int = 1_000_000
    body_bytes: int = 32 * _MIB
    pending_bytes: int = 64 * _MIB
    wait_seconds: int = 10
    work_seconds: int = 45
    agents: int = 100_000
    members: int = 10_000
    combinations: int = 1_000_000
    batch_members: int = 16_000_000
    explained_members: int = 100_000
    state_bytes: int = _MIB
    events: int = 10_000
    streams: int = 10_000
    stream_agents: int = 100_000
    stream_bytes: int = 64 * _MIB
    recording_bytes: int = 32 * _MIB
    search_states: int = 100_000

    @classmethod
    def from_environment(cls) -> Self:
        settings = {}
        for field in fields(cls):
            if text := os.environ.get(_variable(field.name), "").strip():
                if not text.isdecimal() or int(text) < 1:
                    message = f'{_variable(field.name)} should be a whole number above 0, not "{text}".'
                    raise SettingError(message)
                settings[field.name] = int(text)
        return cls(**settings)

    def exceeded(self, name: str, unit: str) -> str:
        """The end of a sentence that names a limit and its setting."""
        limit = getattr(self, name)
        amount = f"{limit // _MIB} MiB" if unit == "bytes" and limit % _MIB == 0 else f"{limit:,} {unit}"
        return f"the limit of {amount}. {_variable(name)} raises it."


def _variable(name: str) -> str:
    return f"IMPEL_MAX_{name.upper()}"
