"""`impel serve`."""

import logging
import sys
from pathlib import Path

from impel.cli.shared import require_folder
from impel.errors import ImpelError, SettingError
from impel.server.context import EditorMount, Server
from impel.server.running.serving import Settings, serve, start_logging


def _mount_editor(server: Server) -> None:
    from impel.editor.mounting import mount

    mount(server)


EDITOR = EditorMount(Path(__file__).parents[1] / "editor" / "static", _mount_editor)


def serve_until_stopped(settings: Settings) -> None:
    start_logging(settings)
    try:
        require_folder(settings.folder)
        serve(settings, EDITOR)
    except Exception as error:
        if not settings.logs_json:
            raise
        # What reads the log gets the reason for the end in the form that it expects.
        is_expected = isinstance(error, ImpelError)
        logging.getLogger("impel").error("%s", error, exc_info=not is_expected, extra={"event": "failed"})
        sys.exit(2 if isinstance(error, SettingError) else 1)
