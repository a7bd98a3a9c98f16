"""A temporary folder that one user's processes share, and that nobody else can write to."""

import os
import stat
import sys
import tempfile
from pathlib import Path


def private_temporary_folder() -> Path:
    if sys.platform == "win32":
        return Path(tempfile.gettempdir(), "impel-cache")
    folder = Path(tempfile.gettempdir(), f"impel-cache-{os.geteuid()}")
    folder.mkdir(mode=0o700, exist_ok=True)
    # Another user may have made it first.
    status = folder.lstat()
    if not stat.S_ISDIR(status.st_mode) or status.st_uid != os.geteuid() or status.st_mode & 0o077:
        raise PermissionError(folder)
    return folder
