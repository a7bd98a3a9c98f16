"""The container's health check. It passes once the engine is warm and, in a replica, every brain can decide."""

import json
import os
import sys
from http.client import HTTPConnection

from start import is_set_read_only


def complaint() -> str | None:
    token = os.environ.get("IMPEL_TOKEN", "").strip()
    is_replica = bool(token) and is_set_read_only()
    connection = HTTPConnection("127.0.0.1", int(os.environ.get("IMPEL_PORT") or 8000), timeout=3)
    headers = {"Authorization": f"Bearer {token}"} if is_replica else {}
    connection.request("GET", "/v1/brains" if is_replica else "/healthz", headers=headers)
    if (reply := connection.getresponse()).status != 200:
        return f"The server answered {reply.status}."
    if not is_replica:
        return None
    brains = json.load(reply)["brains"]
    if broken := [brain["name"] for brain in brains if brain["revision"] is None]:
        return f"No version of these brains has loaded: {json.dumps(broken)}"
    return None if brains else "There are no brains."


if __name__ == "__main__":
    try:
        sys.exit(complaint())
    except OSError as error:
        sys.exit(str(error))
