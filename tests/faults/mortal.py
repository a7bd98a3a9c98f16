"""`python mortal.py FUSE ARGUMENTS` is `impel ARGUMENTS`, but gets SIGKILL at a chosen step of a save.

FUSE is a file that holds a count and the names of audit events. The process dies just before that many have happened
to files in the content folder beside it.
"""

import os
import signal
import sys
from pathlib import Path

from impel.cli import main

fuse = Path(sys.argv.pop(1))
steps = []


def count_down(event, arguments):
    if event not in ("open", "os.rename", "os.remove") or not str(arguments[0]).startswith(f"{fuse.parent}/content/"):
        return
    if (event != "open" or arguments[2] & os.O_CREAT) and fuse.exists():
        count, *events = fuse.read_text().split()
        steps.extend([event] * (event in events))
        if len(steps) == int(count):
            os.kill(os.getpid(), signal.SIGKILL)


sys.addaudithook(count_down)
main()
