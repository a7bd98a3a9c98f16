"""The commands that make, serve and export a content folder."""

import os
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from impel.cli.commands.parameters import CONTENT, Folder, Paths

app = typer.Typer()


@app.command()
def init(folder: Folder = CONTENT) -> None:
    """Make a content folder with the example brains and worlds. None of yours is overwritten."""
    from impel.cli.init import init_folder

    init_folder(folder)


class _LogFormat(StrEnum):
    TEXT = "text"
    JSON = "json"


@app.command()
def serve(
    folder: Annotated[Path, Argument(metavar="[DIR]", envvar="IMPEL_CONTENT", help="The content folder.")] = CONTENT,
    host: Annotated[
        str, Option(envvar="IMPEL_HOST", help="The address to listen on. On any but loopback, requests need a token.")
    ] = "127.0.0.1",
    port: Annotated[int, Option(min=0, max=65535, envvar="IMPEL_PORT", help="The port; 0 picks a free one.")] = 8000,
    workers: Annotated[int, Option(min=1, envvar="IMPEL_WORKERS", help="How many processes answer requests.")] = 1,
    read_only: Annotated[bool, Option(envvar="IMPEL_READ_ONLY", help="Refuse every request that would write.")] = False,
    allow_origin: Annotated[
        list[str] | None,
        Option(envvar="IMPEL_ALLOW_ORIGIN", help="A web origin whose pages may ask for decisions. Repeatable."),
    ] = None,
    log_format: Annotated[
        _LogFormat, Option(envvar="IMPEL_LOG_FORMAT", help="Plain text, or a line of JSON for each entry.")
    ] = _LogFormat.TEXT,
    access_log: Annotated[bool, Option(envvar="IMPEL_ACCESS_LOG", help="Log every request.")] = False,
    force_polling: Annotated[
        bool, Option(envvar="IMPEL_FORCE_POLLING", help="Reload sooner on a drive that reports no changes.")
    ] = False,
) -> None:
    """Serve the editor, and answer decisions over HTTP, reloading brains as they are saved."""
    # It would be another program's, and prometheus-client reads it as it is imported.
    os.environ.pop("PROMETHEUS_MULTIPROC_DIR", None)
    from impel.cli.serving import serve_until_stopped
    from impel.server.running.serving import Settings

    origins = tuple(origin for given in allow_origin or () for origin in given.split(",") if origin)
    logs_json = log_format is _LogFormat.JSON
    serve_until_stopped(Settings(folder, host, port, workers, read_only, origins, logs_json, access_log, force_polling))


class _Engine(StrEnum):
    UNITY = "unity"


@app.command()
def export(
    output: Annotated[Path, Option("-o", "--output", metavar="DIR", help="The folder to write into.")],
    paths: Paths = None,
    _: Annotated[_Engine, Option("--to", help="The game's engine.")] = _Engine.UNITY,
    namespace: Annotated[str, Option(help="The namespace of the C# classes.")] = "Impel.Brains",
    watch: Annotated[bool, Option("--watch", help="Go on exporting as brains are saved.")] = False,
    check: Annotated[bool, Option("--check", help="Write nothing, and fail if a file is stale.")] = False,
) -> None:
    """Write each brain as an asset for the C# runtime, with a class of its names."""
    from impel.cli.exporting import Export

    if watch and check:
        raise typer.BadParameter("Give --watch or --check, not both.")
    job = Export(paths or [CONTENT], output, namespace, check)
    if watch:
        job.watch()
    raise typer.Exit(job.run())
