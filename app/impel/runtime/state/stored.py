"""An agent's state as JSON. This is a stored format: docs/api.md describes it."""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeAlias

import orjson

from impel.compiler.state_table import GONE, KINDS, Slot, StateLayout, kind_of
from impel.errors import RequestError, refusal
from impel.ir.keys import WHOLE_LIMIT, key_text
from impel.ir.program import NOTHING
from impel.limits import Limits
from impel.runtime.requests.fields import as_object
from impel.wording import described, quoted

VERSION = 1
# Sums and differences of such times cannot overflow.
LATEST_TIME = 1e100

_LABELS = frozenset({"version", "brain", "agent"})
_HEADER = _LABELS | {"time"}
_SEND_BACK = "Send back the last reply's state unchanged, or null for a new agent."
# No entry of a target memory is longer than this, nor any slot besides its names.
MOST_ENTRY_BYTES = 80
# Every brain has these, so they do not show that a state is its own.
_COMMON_KINDS = ("action", "target", "ends")

# A value and its timestamp, by member key.
Entries: TypeAlias = dict[float, tuple[float, float]]

# The last decision's time or NOTHING, then the slots and the target memories in the brain's order.
Remembered: TypeAlias = tuple[float, list[float], Sequence[Entries]]


class StateFormat:
    def __init__(self, brain: str, layout: StateLayout, limits: Limits) -> None:
        self.brain = brain
        self.layout = layout
        self.limits = limits
        self._starts = [slot.start for slot in layout.slots]
        self._readers = {slot.key: (position, _reader(slot)) for position, slot in enumerate(layout.slots)}
        self._writers = [(slot.key, slot.position, slot.absent, _writer(slot)) for slot in layout.slots]
        self._target_memories = {memory.key: position for position, memory in enumerate(layout.target_memories)}
        self._is_timed = layout.is_timed
        texts = [brain, *self._readers, *self._target_memories]
        texts += [max(slot.names, key=len) for slot in layout.slots if slot.names]
        # With no more entries than this, a state is within the limit without being measured.
        self.safe_entries = (limits.state_bytes - 6 * sum(map(len, texts))) // MOST_ENTRY_BYTES - len(texts) - 2

    def read(self, state: Any, warnings: list[str], path: str = "state") -> Remembered:
        """What the brain no longer has is dropped, and what is new takes its start value."""
        time, slots = NOTHING, self._starts.copy()
        target_memories: Sequence[Entries] = [{} for _ in self._target_memories] if self._target_memories else ()
        # Python has one object for each small integer. Whatever else equals it, as 1.0 does, takes the long way.
        if not (type(state) is dict and state.get("version") is VERSION) and not self._has_header(state, path):
            return time, slots, target_memories
        readers, entry_count, has_dropped = self._readers, 0, False
        for key in state:
            if key in _LABELS or (value := state[key]) is None:
                continue
            try:
                if key in readers:
                    position, read = readers[key]
                    slots[position] = read(value)
                elif key == "time":
                    time = read_time(value)
                elif key in self._target_memories:
                    entry_count += len(entries := _read_entries(as_object(value)))
                    target_memories[self._target_memories[key]].update(entries)
                elif isinstance(key, str) and kind_of(key) in KINDS:
                    has_dropped = True
                else:
                    raise ValueError("A state has no such key.")
            except (ValueError, TypeError) as error:
                self.check_size(state, path)
                cause = error if isinstance(error, ValueError) else _not_a_name(value)
                raise refusal(f"{path}.{str(key)[:100]}", f"{cause} {_SEND_BACK}") from None
        if has_dropped or entry_count > self.safe_entries:
            self.check_size(state, path)
        if state.get("brain") != self.brain:
            warnings.append(self._adopted(state, slots, path))
        return time, slots, target_memories

    def write(
        self,
        agent: str | None,
        time: float,
        results: Sequence[float] | Mapping[int, float],
        target_memories: Sequence[Entries],
    ) -> dict[str, Any]:
        """`agent` is the key of the id that it is made for. `results` has each slot at its position."""
        state: dict[str, Any] = {"version": VERSION, "brain": self.brain}
        if agent is not None:
            state["agent"] = agent
        if self._is_timed:
            state["time"] = time
        for key, position, absent, write in self._writers:
            if results[position] > absent:
                state[key] = write(results[position])
        if target_memories:
            for key, position in self._target_memories.items():
                if target_memories[position]:
                    state[key] = written(target_memories[position])
        return state

    def check_size(self, state: Mapping[str, Any], path: str = "state", subject: str = "This is") -> None:
        try:
            excess = self.excess(state)
        except TypeError:
            raise refusal(path, f"This is not JSON. {_SEND_BACK}") from None
        if excess > 0:
            raise refusal(path, f"{subject} over {self.limits.exceeded('state_bytes', 'bytes')}")

    def excess(self, state: Mapping[str, Any]) -> int:
        """By how many bytes it is over the limit."""
        return len(orjson.dumps(state, default=_plain)) - self.limits.state_bytes

    def _has_header(self, state: Any, path: str) -> bool:
        """False for the state of a new agent. Raises for anything that is no state at all."""
        if not is_given(state):
            return False
        version: Any = state.get("version") if isinstance(state, Mapping) else None
        if type(version) in (int, float) and version == VERSION:
            return True
        if type(version) in (int, float) and isinstance(state.get("brain"), str) and version > VERSION:
            raise refusal(path, f"This state is of version {version}, and this Impel reads {VERSION}. Upgrade Impel.")
        if isinstance(state, Mapping):
            self.check_size(state, path)
        raise _not_a_state(path)

    def _adopted(self, state: Mapping[str, Any], slots: Sequence[float], path: str) -> str:
        """A brain's file may be renamed, but a state with nothing of this brain in it was sent by mistake."""
        if not isinstance(other := state.get("brain"), str):
            raise _not_a_state(path)
        keys = [key for key, value in state.items() if key not in _HEADER and value is not None]
        known = [key for key in keys if key in self._readers or key in self._target_memories]
        is_own = any(kind_of(key) not in _COMMON_KINDS for key in known)
        is_own |= any(kind_of(key) == "action" and slots[self._readers[key][0]] != GONE for key in known)
        if keys and not is_own:
            raise refusal(path, f"This state is from the brain {quoted(other)}, not {quoted(self.brain)}. {_SEND_BACK}")
        return f"The state is from the brain {quoted(other)}. What {quoted(self.brain)} has by the same names was kept."


def is_given(state: Any) -> bool:
    """An empty one is how Lua, which has no null, says that there is none."""
    return state is not None and not (isinstance(state, Mapping | list) and not state)


def written(entries: Entries) -> dict[str, list[float]]:
    return {key_text(key): list(entries[key]) for key in sorted(entries)}


def read_time(value: Any) -> float:
    if abs(time := _read_number(value)) > LATEST_TIME:
        raise ValueError(f"This should be a time in seconds, between -{LATEST_TIME:g} and {LATEST_TIME:g}.")
    return time


def read_key(text: Any) -> float:
    if type(text) is str and len(text) < 17 and text.isascii() and text.isdigit() and int(text) < WHOLE_LIMIT:
        return float(text)
    raise ValueError(f"This should be a member's key, not {described(text)}.")


def _not_a_state(path: str) -> RequestError:
    return refusal(path, f"This is not a state that Impel returned. {_SEND_BACK}")


def _plain(value: Any) -> Any:
    if not isinstance(value, Mapping):
        raise TypeError
    return dict(value)


def _reader(slot: Slot) -> Callable[[Any], float]:
    if slot.form == "name":
        return _Positions({name: float(position) for position, name in enumerate(slot.names)}).__getitem__
    return read_key if slot.form == "member" else _read_number


def _writer(slot: Slot) -> Callable[[float], Any]:
    if slot.form == "name":
        return {float(position): name for position, name in enumerate(slot.names)}.__getitem__
    return key_text if slot.form == "member" else float


class _Positions(dict[str, float]):
    """Of a slot's names. A list or an object raises TypeError, since it cannot be looked up."""

    def __missing__(self, name: Any) -> float:
        if type(name) is not str:
            raise _not_a_name(name)
        return GONE


def _not_a_name(value: Any) -> ValueError:
    return ValueError(f"This should be a name, not {described(value)}.")


def _read_number(value: Any) -> float:
    if type(value) is float and math.isfinite(value):
        return value
    # Many JSON writers drop the ".0".
    if type(value) is int and value.bit_length() < 1024:
        return float(value)
    raise ValueError(f"This should be a finite number, not {described(value)}.")


def _read_entries(entries: Any) -> Entries:
    if not isinstance(entries, Mapping) or not all(type(e) in (list, tuple) and len(e) == 2 for e in entries.values()):
        raise ValueError("This should hold a value and a timestamp for each member.")
    return {
        read_key(key): (_read_number(value), _read_number(timestamp)) for key, (value, timestamp) in entries.items()
    }
