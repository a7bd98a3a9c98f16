"""The commands and their options. Each imports its work when it runs, which keeps `--help` quick."""

from enum import StrEnum
from functools import wraps
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Argument, Option

from impel.cli.tune_options import TuneOptions

app = typer.Typer(
    help="Data-driven game AI: YAML brains in, decisions out.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    # Without a default for --help, Typer imports pydantic to check it, even before a command's own help.
    context_settings={"help_option_names": ["-h", "--help"], "default_map": {"help": False}},
)

_CONTENT = Path("content")
_Folder = Annotated[Path, Argument(metavar="[DIR]", help="The content folder.")]
_Seed = Annotated[int, Option(min=0, help="The same seed tries the same situations.")]
_Paths = Annotated[list[Path] | None, Argument(metavar="[PATH]...", help="Brains or folders.  [default: content]")]


def _print_version(is_asked: bool) -> None:
    if is_asked:
        from importlib.metadata import version

        print(f"impel {version('impel')}")
        raise typer.Exit


@app.callback()
def _common(
    _: Annotated[bool, Option("--version", callback=_print_version, is_eager=True, help="Show the version.")] = False,
) -> None:
    pass


class _LogFormat(StrEnum):
    TEXT = "text"
    JSON = "json"


@app.command()
def serve(
    folder: Annotated[Path, Argument(metavar="[DIR]", envvar="IMPEL_CONTENT", help="The content folder.")] = _CONTENT,
    host: Annotated[
        str, Option(envvar="IMPEL_HOST", help="The address to listen on. Off loopback, requests need a token.")
    ] = "127.0.0.1",
    port: Annotated[int, Option(min=0, max=65535, envvar="IMPEL_PORT", help="The port; 0 picks a free one.")] = 8000,
    workers: Annotated[int, Option(min=1, envvar="IMPEL_WORKERS", help="How many processes answer requests.")] = 1,
    read_only: Annotated[bool, Option(envvar="IMPEL_READ_ONLY", help="Refuse every request that would write.")] = False,
    allow_origin: Annotated[
        list[str] | None,
        Option(envvar="IMPEL_ALLOW_ORIGIN", help="A web origin whose pages may decide. Repeatable."),
    ] = None,
    log_format: Annotated[
        _LogFormat, Option(envvar="IMPEL_LOG_FORMAT", help="Plain text, or a line of JSON for each entry.")
    ] = _LogFormat.TEXT,
    access_log: Annotated[bool, Option(envvar="IMPEL_ACCESS_LOG", help="Log every request.")] = False,
) -> None:
    """Serve the editor, and answer decisions over HTTP, reloading brains as they are saved."""
    from impel.cli.serving import serve_until_stopped
    from impel.service.server import Settings

    origins = tuple(origin for given in allow_origin or () for origin in given.split(",") if origin)
    logs_json = log_format is _LogFormat.JSON
    serve_until_stopped(Settings(folder, host, port, workers, read_only, origins, logs_json, access_log))


@app.command()
def decide(
    brain: Annotated[Path, Argument(metavar="BRAIN.yaml", help="The brain.")],
    file: Annotated[Path, Argument(metavar="[FILE]", help="JSON, JSON Lines or CSV; - is standard input.")] = Path("-"),
    explain: Annotated[bool, Option("--explain", help="Add an explanation to each reply.")] = False,
) -> None:
    """Answer each request in a file with a line of JSON."""
    from impel.cli.decide import decide_file

    raise typer.Exit(decide_file(brain, file, explain))


@app.command()
def check(
    paths: _Paths = None,
    as_json: Annotated[bool, Option("--json", help="Print the problems as JSON.")] = False,
    strict: Annotated[bool, Option("--strict", help="Fail on warnings too.")] = False,
    seed: _Seed = 0,
) -> None:
    """Report every mistake in the brains and worlds, and warn of what they never do, or do by accident."""
    from impel.cli.check import check_paths

    raise typer.Exit(check_paths(paths or [_CONTENT], as_json, strict, seed))


@app.command()
def test(
    paths: _Paths = None,
    junit: Annotated[Path | None, Option(metavar="FILE", help="Also write a JUnit XML report.")] = None,
    seed: _Seed = 0,
) -> None:
    """Run the brains' scenarios, and name the actions and rules that none reached."""
    from impel.cli.test import test_paths

    raise typer.Exit(test_paths(paths or [_CONTENT], junit, seed))


@app.command()
def why(
    brain: Annotated[Path, Argument(metavar="BRAIN.yaml", help="The brain.")],
    request: Annotated[Path, Argument(metavar="REQUEST.json", help="One request; - is standard input.")],
    action: Annotated[str, Option("--not", metavar="ACTION", help="The action that was not chosen.")],
    target: Annotated[str | None, Option(metavar="ID", help="The member that it should be for; else any.")] = None,
    as_json: Annotated[bool, Option("--json", help="Print the reason and the changed request as JSON.")] = False,
    seed: _Seed = 0,
) -> None:
    """Say what stopped an action, and the smallest change of inputs that makes it win."""
    from impel.cli import analysing

    analysing.why(brain, request, action, target, as_json, seed)


@app.command()
def diff(
    old: Annotated[str, Argument(metavar="OLD.yaml|GIT_REV", help="A brain, or a git revision such as HEAD.")],
    new: Annotated[
        Path | None, Argument(metavar="[NEW.yaml|PATH]", help="With a revision, content by default.")
    ] = None,
    requests: Annotated[Path | None, Option(metavar="FILE", help="Replay a recording, or other requests.")] = None,
    as_json: Annotated[bool, Option("--json", help="Print the changes as JSON.")] = False,
    markdown: Annotated[bool, Option("--markdown", help="Print them for a pull request.")] = False,
    seed: _Seed = 0,
) -> None:
    """Show how behaviour changed: between two files, or since a git revision."""
    from impel.cli.analysing import show_diff

    if as_json and markdown:
        raise typer.BadParameter("Give --json or --markdown, not both.")
    show_diff(old, new, requests, "json" if as_json else "markdown" if markdown else "text", seed)


@app.command()
def report(
    brains: Annotated[list[Path], Argument(metavar="BRAIN.yaml...", help="A brain, and any variants of it.")],
    as_json: Annotated[bool, Option("--json", help="Print the report as JSON, with witnesses.")] = False,
    seed: _Seed = 0,
) -> None:
    """Show how often each action wins and which inputs matter most, with variants side by side."""
    from impel.cli.analysing import show_report

    show_report(brains, as_json, seed)


@app.command()
def simulate(
    world: Annotated[Path, Argument(metavar="WORLD.yaml", help="A world, such as content/station.world.yaml.")],
    seconds: Annotated[float | None, Option(help="How long a run lasts at most; else the world says.")] = None,
    seed: Annotated[int, Option(min=0, max=2**52, help="The same seed gives the same run.")] = 0,
    runs: Annotated[int, Option(min=1, max=10**6, help="How many seeds to run, counting up from --seed.")] = 1,
    as_json: Annotated[bool, Option("--json", help="Print the results as JSON.")] = False,
    cluster: Annotated[str | None, Option(metavar="ADDRESS", help="A Dask scheduler, to share the runs.")] = None,
    record: Annotated[Path | None, Option(metavar="FILE", help="Save every decision as a recording.")] = None,
) -> None:
    """Run a world, and report its metrics and the share of time in each action."""
    if seconds is not None and not 0 < seconds <= 1e9:
        raise typer.BadParameter("It should be above 0, and at most 1e9.", param_hint="--seconds")
    if record and (runs > 1 or cluster):
        raise typer.BadParameter("--record takes one run, on this machine.")
    from impel.cli import simulating

    simulating.simulate(world, seconds, seed, runs, as_json, cluster, record)


@app.command("import")
def import_(
    file: Annotated[
        Path, Argument(metavar="FILE", help=".fll, .fcl or .fis; or Unity's .asset, .prefab, .anim or .curves.")
    ],
    output: Annotated[Path | None, Option("-o", "--output", metavar="BRAIN.yaml", help="Else it is printed.")] = None,
    encoding: Annotated[str | None, Option(help="The file's code page, such as cp1251, if it is not Unicode.")] = None,
    force: Annotated[bool, Option("--force", help="Replace a brain even if it has been edited.")] = False,
) -> None:
    """Make a brain of another tool's fuzzy system, or of Unity's curves."""
    from impel.cli.importing import import_file

    import_file(file, output, encoding, force)


class _Learner(StrEnum):
    TREE = "tree"
    RULES = "rules"
    NETWORK = "network"


@app.command()
def learn(
    kind: Annotated[_Learner, Argument(metavar="KIND", help="tree, rules or network.")],
    file: Annotated[Path, Argument(metavar="DATA", help="A CSV file, or a recording from the debugger.")],
    predict: Annotated[
        str, Option(metavar="COLUMN", help="Names become actions, and numbers an output. In a recording: action.")
    ],
    output: Annotated[Path, Option("-o", "--output", metavar="BRAIN.yaml", help="The brain to write.")],
    use: Annotated[list[str] | None, Option(metavar="COLUMN", help="Learn from only these. Repeatable.")] = None,
    ignore: Annotated[list[str] | None, Option(metavar="COLUMN", help="Do not learn from it. Repeatable.")] = None,
    recorded: Annotated[
        str | None, Option(metavar="BRAIN", help="Whose decisions, if a recording has several.")
    ] = None,
    depth: Annotated[int | None, Option(min=1, max=20, help="A tree's most questions in a row.  [default: 8]")] = None,
    sets: Annotated[int | None, Option(min=2, max=7, help="The rules' sets for each number.  [default: 5]")] = None,
    hidden: Annotated[
        list[int] | None, Option(min=1, max=64, help="A hidden layer's neurons. Repeatable.  [default: 8]")
    ] = None,
    seed: Annotated[int, Option(min=0, help="The same seed learns the same brain.")] = 0,
    as_json: Annotated[bool, Option("--json", help="Print the report as JSON.")] = False,
    force: Annotated[bool, Option("--force", help="Replace a brain even if it has been edited.")] = False,
) -> None:
    """Learn a brain from examples, and report how it does on rows that were held out."""
    from impel.cli.learning import learn_file
    from impel.learning.examples import Settings

    for option, value, owner in (("depth", depth, "tree"), ("sets", sets, "rules"), ("hidden", hidden, "network")):
        if value and kind != owner:
            raise typer.BadParameter(f"--{option} is for {owner}, not {kind}.")
    usual = Settings()
    settings = Settings(depth or usual.depth, sets or usual.sets, tuple(hidden or usual.hidden), seed)
    columns = {"use": use or (), "ignore": ignore or ()}
    learn_file(
        kind, file, predict, output, **columns, recorded=recorded, settings=settings, as_json=as_json, is_forced=force
    )


class _Engine(StrEnum):
    UNITY = "unity"


@app.command()
def export(
    output: Annotated[Path, Option("-o", "--output", metavar="DIR", help="The folder to write into.")],
    paths: _Paths = None,
    _: Annotated[_Engine, Option("--to", help="The game's engine.")] = _Engine.UNITY,
    namespace: Annotated[str, Option(help="The namespace of the C# classes.")] = "Impel.Brains",
    watch: Annotated[bool, Option("--watch", help="Go on exporting as brains are saved.")] = False,
    check: Annotated[bool, Option("--check", help="Write nothing, and fail if a file is stale.")] = False,
) -> None:
    """Write each brain as an asset for the C# runtime, with a class of its names."""
    from impel.cli.exporting import Export

    if watch and check:
        raise typer.BadParameter("Give --watch or --check, not both.")
    job = Export(paths or [_CONTENT], output, namespace, check)
    if watch:
        job.watch()
    raise typer.Exit(job.run())


@app.command()
def init(folder: _Folder = _CONTENT) -> None:
    """Make a content folder with the example brains and worlds. None of yours is overwritten."""
    from impel.cli.init import init_folder

    init_folder(folder)


@app.command("tune")
@wraps(TuneOptions, updated=())
def tune(**given: Any) -> None:
    # Typer reads the options from the class, through `wraps`.
    from impel.cli.tuning import tune_brain

    raise typer.Exit(tune_brain(TuneOptions(**given)))
