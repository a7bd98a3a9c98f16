"""The container's entry point: becomes the owner of the mounted repository, and serves its brains."""

import os
import sys
from pathlib import Path


def is_set_read_only() -> bool:
    """As `impel serve` reads it."""
    return os.environ.get("IMPEL_READ_ONLY", "").strip().lower() in ("1", "true", "t", "yes", "y", "on")


def main() -> None:
    repository = Path.cwd()
    content = Path(os.environ.get("IMPEL_CONTENT") or "content")
    # Docker Desktop and rootless Docker show the host's user as root, and then root is who to be.
    if os.getuid() == 0 and (owner := repository.stat()).st_uid != 0:
        os.setgroups([])
        os.setgid(owner.st_gid)
        os.setuid(owner.st_uid)
    if not content.is_dir():
        sys.exit(f'The mounted repository has no folder "{content}". Set IMPEL_REPOSITORY, or IMPEL_CONTENT.')
    if not ("--read-only" in sys.argv or is_set_read_only()) and not os.access(content, os.W_OK):
        print(f"User {os.getuid()} may not write to {content}, so saves will be refused.", file=sys.stderr, flush=True)
    os.execv(sys.executable, [sys.executable, "-P", "-m", "impel", "serve", *sys.argv[1:]])


if __name__ == "__main__":
    main()
