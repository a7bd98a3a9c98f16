"""What a request's time must be, and what it is told when its time goes back. The engine keeps the clock itself."""

from impel.compiler.state_table import StateLayout
from impel.errors import refusal
from impel.runtime.state.stored import read_time


def check_time(layout: StateLayout, time: float | None, has_state: bool) -> None:
    """Refuses a time that the brain cannot work with, or none where it needs one."""
    if time is not None and layout.is_timed:
        try:
            read_time(time)
        except ValueError as error:
            raise refusal("time", str(error)) from None
    elif layout.reads_time:
        raise refusal("time", "This is missing. The brain reads time, so every request needs the game's, in seconds.")
    elif layout.is_timed and has_state:
        message = "This brain depends on time, so a request with a state needs the game's time in seconds."
        raise refusal("time", message)


def backwards_warning(last: float, time: float) -> str:
    return f"Time went backwards, from {last:.15g} to {time:.15g}, so none has passed for the agent."
