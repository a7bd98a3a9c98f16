"""`impel tune`."""

import difflib
import math
import sys
from collections.abc import Callable
from pathlib import Path

import orjson
import typer

from impel.cli.made_brains import require_brain_suffix
from impel.cli.shared import load_world_file, note, require
from impel.cli.tuning.options import TuneOptions
from impel.cli.tuning.progress import searched
from impel.content.folder import ContentFolder, is_world_file
from impel.content.loader import folder_of, load, load_blueprint
from impel.content.saving.disk import refuse_read_only, write_together
from impel.content.tables.files import named_sheet
from impel.content.texts import bytes_of, refuse_garbled, sheet_bytes, source_of
from impel.editor.schemas.drafts import Draft
from impel.editor.tuning.rewriting import Rewritten, rewritten
from impel.errors import ContentError, ImpelError, SettingError, printable
from impel.formats.recordings import of_one_brain, read_entries
from impel.limits import Limits
from impel.tools.tuning.candidates import Candidates
from impel.tools.tuning.catalogue import tunables_of
from impel.tools.tuning.evolution import require_pymoo
from impel.tools.tuning.goals.goal import Goal
from impel.tools.tuning.goals.imitation import ImitationGoal
from impel.tools.tuning.goals.metric import MetricGoal
from impel.tools.tuning.goals.scenarios import ScenarioGoal
from impel.tools.tuning.search import Tuning
from impel.tools.tuning.selection import selected
from impel.tools.tuning.tunables import Tunable
from impel.tools.tuning.verdicts import HeldOut, TuningResult
from impel.wording import listed, tidy

_INTERRUPTED = 130


def tune_brain(options: TuneOptions) -> int:
    file = options.brain
    require(file)
    if is_world_file(file):
        raise SettingError(printable(f"{file} is a world. Give one of its brains, and the world after --world."))
    folder = folder_of(file, Limits.from_environment())
    data = folder.read(file, is_confined=False)
    blueprint = load_blueprint(folder, file, data)
    numbers = tunables_of(blueprint)
    numbers = selected(numbers, options.adjust) if options.adjust else numbers
    if options.is_listing:
        _list(numbers, options.as_json)
        return 0
    _check(options)
    require_pymoo()
    candidates = Candidates(blueprint, numbers)
    goal = _goal(options, candidates)
    for remark in goal.remarks:
        note(printable(remark))
    tuning = Tuning(
        candidates, goal, options.population, options.generations, options.seed, options.from_random, options.until
    )
    checkpoint = options.checkpoint or file.with_name(f".{file.stem}.tuning.json")
    try:
        progress, result = searched(tuning, options.cluster, checkpoint, options.restart)
    except KeyboardInterrupt:
        note("Stopped. Run the same command to resume from the last finished generation.")
        return _INTERRUPTED

    def tuned_from(base: bytes, is_copy: bool = bool(options.output)) -> Rewritten:
        """A copy shares its CSVs with the original, so it overrides their cells."""
        refuse_garbled(str(file), source := source_of(base), base)
        return rewritten(
            folder, file, Draft(name=blueprint.name, source=source), blueprint, result["changes"], (), is_copy
        )

    tuned = tuned_from(data)
    if tuned.revision != result["revision"]:
        raise ImpelError(
            printable(f"A brain that {file} extends, or a CSV, has changed meanwhile, so nothing was written.")
        )
    result["remarks"] += tuned.remarks
    diff, target = _diff(file, source_of(data), tuned.source), options.output or file
    for name, text in tuned.sheets.items():
        sheet = named_sheet(folder.root, name)
        diff += _diff(sheet, source_of(folder.read(sheet)), source_of(sheet_bytes(text, None)))
    if not options.as_json:
        _print(result, diff)
    copy = tuned_from(data, is_copy=True) if tuned.sheets else tuned
    is_accepted = _is_accepted(options, result)
    if is_accepted:
        _write(options, folder, data, copy, tuned_from)
    if is_accepted or not diff:
        checkpoint.unlink(missing_ok=True)
    if options.as_json:
        more = {"history": progress.history, "diff": diff, "written": str(target) if is_accepted else None}
        print(orjson.dumps({**result, **more}).decode())
    return 0


def _write(
    options: TuneOptions, folder: ContentFolder, data: bytes, copy: Rewritten, tuned_from: Callable[[bytes], Rewritten]
) -> None:
    """`data` is the file as it was tuned, and `copy` is that with all the new numbers in its own text."""
    target, text = options.output or options.brain, bytes_of(copy.source, data)
    contents = {target: text}
    try:
        if options.output:
            _require_free(options)
        else:
            base = _contents(target) or data
            if (tuned := tuned_from(base)).revision != copy.revision or base != data:
                remark = "was edited meanwhile. Those edits stay, but the scores are of the brain before them."
                note(printable(f"{target} {remark}"))
            sheets = {named_sheet(folder.root, name): source for name, source in tuned.sheets.items()}
            contents = {file: sheet_bytes(source, folder.read(file)) for file, source in sheets.items()}
            if (own := bytes_of(tuned.source, base)) != _contents(target) or not contents:
                contents = {target: own} | contents
    except ImpelError as error:
        aside = options.brain.with_name(f"{options.brain.name}.tuned")
        write_together({aside: text})
        raise ImpelError(
            f"{error}\n" + printable(f"{target} was left alone, and the tuned brain is in {aside}.")
        ) from None
    target.parent.mkdir(parents=True, exist_ok=True)
    write_together(contents)
    note(printable(f"Wrote {listed(map(str, contents))}."))
    try:
        load(target)
    except ContentError as error:
        note(printable(f"It does not load from there: {error.problems[0].message}"))


def _require_free(options: TuneOptions) -> None:
    if options.output and options.output.exists() and not options.force:
        raise ImpelError(printable(f"{options.output} exists. Choose another, or add --force to replace it."))


def _check(options: TuneOptions) -> None:
    if not options.adjust:
        raise SettingError("Say which numbers to tune, as in --adjust actions.flee.weight. --list shows them.")
    if [bool(options.world), options.scenarios, bool(options.imitate)].count(True) != 1:
        raise SettingError("Give one goal: --world with --maximize or --minimize, --scenarios, or --imitate.")
    if (options.maximize is not None) + (options.minimize is not None) != bool(options.world):
        raise SettingError("--world goes with one metric, after --maximize or --minimize.")
    if options.seconds is not None and not (options.world and 0 < options.seconds < math.inf):
        raise SettingError("--seconds takes a number above 0, and goes with --world.")
    if options.checkpoint and (options.checkpoint.suffix != ".json" or not options.checkpoint.parent.is_dir()):
        raise SettingError("--checkpoint takes a .json file in a folder that exists.")
    if options.output:
        require_brain_suffix(options.output)
        _require_free(options)
    if options.output or options.yes:
        refuse_read_only(options.output or options.brain)


def _goal(options: TuneOptions, candidates: Candidates) -> Goal:
    blueprint = candidates.blueprint
    if options.world:
        world = load_world_file(options.world)
        metric, sign = (options.minimize or "", -1) if options.maximize is None else (options.maximize, 1)
        return MetricGoal(blueprint, world, metric, sign, options.runs, options.seconds, options.seed)
    if options.imitate:
        require(options.imitate)
        entries, remarks = read_entries(options.imitate.read_bytes(), str(options.imitate), options.encoding)
        if not entries:
            message = "holds no recorded decision. Save one under Live in the editor, or with impel simulate --record."
            raise ImpelError(printable(f"{options.imitate} {message}"))
        for remark in remarks:
            note(printable(f"{options.imitate}: {remark}"))
        return ImitationGoal(candidates, of_one_brain(entries, options.recorded, blueprint.name), options.seed)
    return ScenarioGoal(blueprint, options.seed)


def _contents(file: Path) -> bytes | None:
    return file.read_bytes() if file.exists() else None


def _list(numbers: list[Tunable], as_json: bool) -> None:
    if as_json:
        rows = [{"name": each.name, "value": each.value, "low": each.low, "high": each.high} for each in numbers]
        print(orjson.dumps(rows).decode())
        return
    width = max((len(each.name) for each in numbers), default=0)
    for each in numbers:
        print(printable(f"{each.name:<{width}}  {each.value:<8g}  {tidy(each.low)}:{tidy(each.high)}"))


def _diff(file: Path, old: str, new: str) -> str:
    name = file.as_posix()
    lines = difflib.unified_diff(old.splitlines(keepends=True), new.splitlines(keepends=True), name, name, n=1)
    return "".join(line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n" for line in lines)


def _print(result: TuningResult, diff: str) -> None:
    def shown(scores: HeldOut) -> str:
        each = scores["each"]
        return f"{scores['mean']:.5g}" + (f" ({min(each):.5g} to {max(each):.5g})" if len(each) > 1 else "")

    lines = [
        *diff.splitlines(),
        f"On {result['trial']}:",
        f"  original  {shown(result['original'])} {result['label']}",
        f"  tuned     {shown(result['tuned'])} {result['label']}",
        *result["remarks"],
    ]
    print(*map(printable, lines), sep="\n", flush=True)


def _is_accepted(options: TuneOptions, result: TuningResult) -> bool:
    if options.output or not result["changes"]:
        return bool(options.output)
    if not options.yes and sys.stdin.isatty() and not options.as_json:
        return typer.confirm(printable(f"Write this to {options.brain}?"), err=True)
    if result["verdict"] != "better" or result["broken_scenarios"]:
        note("Nothing was written: --yes needs a better result that breaks no scenario. Use -o to save it anyway.")
        return False
    if not options.yes:
        note("Nothing was written. To accept it, repeat the command with --yes; it will not search again.")
    return options.yes
