"""The commands that explain and compare behaviour."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from impel.cli.commands.parameters import Seed

app = typer.Typer()
_Requests = Annotated[Path | None, Option(metavar="FILE", help="Replay a recording, or other requests.")]
_Encoding = Annotated[str | None, Option(help="The encoding of the requests, such as shift_jis, if it is not Unicode.")]


@app.command()
def why(
    brain: Annotated[Path, Argument(metavar="BRAIN.yaml", help="The brain.")],
    request: Annotated[Path, Argument(metavar="REQUEST.json", help="One request; - is standard input.")],
    action: Annotated[str, Option("--not", metavar="ACTION", help="The action that was not chosen.")],
    target: Annotated[
        list[str] | None,
        Option(metavar="[GROUP=]ID", help="A member to ask about. Repeat it for several groups. Any, if left out."),
    ] = None,
    as_json: Annotated[bool, Option("--json", help="Print the reason and the changed request as JSON.")] = False,
    encoding: _Encoding = None,
    seed: Seed = 0,
) -> None:
    """Say what stopped an action, and the smallest change of inputs that makes it win."""
    from impel.cli import analysing

    analysing.why(brain, request, action, target or [], as_json, seed, encoding)


@app.command()
def diff(
    old: Annotated[str, Argument(metavar="OLD.yaml|GIT_REV", help="A brain, or a git revision such as HEAD.")],
    new: Annotated[
        Path | None,
        Argument(
            metavar="[NEW.yaml|PATH]",
            help="The new brain; or after a revision, the path to compare (content if left out).",
        ),
    ] = None,
    requests: _Requests = None,
    as_json: Annotated[bool, Option("--json", help="Print the changes as JSON.")] = False,
    markdown: Annotated[bool, Option("--markdown", help="Print the changes as Markdown, for a pull request.")] = False,
    encoding: _Encoding = None,
    seed: Seed = 0,
) -> None:
    """Show how behaviour changed: between two files, or since a git revision."""
    from impel.cli.analysing import show_diff

    if as_json and markdown:
        raise typer.BadParameter("Give --json or --markdown, not both.")
    show_diff(old, new, requests, "json" if as_json else "markdown" if markdown else "text", seed, encoding)


@app.command()
def report(
    brains: Annotated[list[Path], Argument(metavar="BRAIN.yaml...", help="A brain, and any variants of it.")],
    requests: _Requests = None,
    as_json: Annotated[bool, Option("--json", help="Print the report as JSON, with example requests.")] = False,
    encoding: _Encoding = None,
    seed: Seed = 0,
) -> None:
    """Show how often each action wins and which inputs matter most, with variants side by side."""
    from impel.cli.analysing import show_report

    show_report(brains, requests, as_json, seed, encoding)
