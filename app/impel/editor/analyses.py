"""Checks, tests, "why not?", diffs and reports, of brains as they are saved or drafted."""

from contextlib import suppress

from impel.content.folder import ContentFolder
from impel.content.git.changes import Subject, WorkingTree
from impel.content.git.commit_folder import CommitFolder
from impel.content.loader import load_named
from impel.content.refusals import NotFoundError
from impel.editor.drafts.folder import DraftFolder
from impel.editor.schemas import analysis as schemas
from impel.editor.schemas.git import CommitDiff, CommitDiffRequest
from impel.errors import ContentError, Problem, refusal
from impel.formats.engine_json import in_usual_shapes
from impel.formats.replays import read_replay
from impel.runtime.brain import Brain, blueprint_of
from impel.syntax.patching.text_editor import BOM
from impel.syntax.yaml.nodes import Path
from impel.tools.analysis.checks.family import Family
from impel.tools.analysis.checks.findings import with_silence
from impel.tools.analysis.checks.subjects import Subject as Checked
from impel.tools.analysis.checks.subjects import with_descendants_of_abstract
from impel.tools.analysis.checks.testing import report_of
from impel.tools.analysis.checks.together import check_together
from impel.tools.analysis.comparing.diff import Diff, diff, no_diff
from impel.tools.analysis.comparing.folding import likeness
from impel.tools.analysis.comparing.recorded import requests_for
from impel.tools.analysis.comparing.report import Report, report
from impel.tools.analysis.comparing.revisions import Requests, diffs_since
from impel.tools.analysis.sampling.space import IncomparableError, Space
from impel.tools.analysis.why.answer import WhyNot, why_not
from impel.wording import did_you_mean, normalised, quoted

_MOST_VARIANTS = 5


def check(base: ContentFolder, request: schemas.Subject) -> schemas.CheckReply:
    results = check_together([_subject(base, request)], request.seed)
    return schemas.CheckReply(problems=[_found(*each) for each in results])


def test(base: ContentFolder, request: schemas.Subject) -> schemas.TestReply:
    """A scenario of an abstract brain has the failures of all its descendants."""
    asked, failures = _subject(base, request), dict[str, list[schemas.Found]]()
    for subject in with_descendants_of_abstract([asked]):
        report = report_of(subject, [asked], request.seed)
        for outcome in report.outcomes if report else ():
            failures.setdefault(outcome.title, []).extend(map(_found, outcome.failures))
    return schemas.TestReply(scenarios=[schemas.Tested(title=title, failures=each) for title, each in failures.items()])


def _subject(base: ContentFolder, request: schemas.Subject) -> Checked:
    folder = _folder(base, request, request.name)
    return Checked(folder.files[_existing(folder, request.name)][0], folder, True, Family(folder))


def why(base: ContentFolder, request: schemas.WhyRequest) -> WhyNot:
    brain, state = _previewed(_folder(base, request, request.name), request.name, request.through), None
    for earlier in request.history:
        state = brain.decide(**{"seed": request.seed, "state": state, **earlier}).state
    asked = {"state": state, **in_usual_shapes(request.request)}
    return why_not(brain, asked, request.action, request.target, request.seed, request.targets)


def behaviour_diff(base: ContentFolder, request: schemas.DiffRequest) -> schemas.DiffReply:
    folder, name = _folder(base, request, request.name), request.name and normalised(request.name)
    replay, left_out = _replay(request)
    if request.old_source is None:
        found = diffs_since(folder, request.revision, lambda each, _: name in (None, each), request.seed, replay)
        return schemas.DiffReply(brains=[_remarked(each, left_out) for each in found])
    if name is None:
        raise refusal("name", 'Say which brain "old_source" is a version of.')
    new = _previewed(folder, name, request.through)
    old = _previewed(DraftFolder.of_texts(base, {name: request.old_source}), new.name, None)
    only = diff(old, new, request.seed, None if replay is None else requests_for(replay, old, new))
    return schemas.DiffReply(brains=[_remarked(only, left_out)])


def commit_diff(base: ContentFolder, request: CommitDiffRequest) -> CommitDiff:
    found = _commit_diff(base, request)
    return CommitDiff(**found, likeness=likeness(found))


def _commit_diff(base: ContentFolder, request: CommitDiffRequest) -> Diff:
    """Of HEAD with the chosen changes, against HEAD. A renamed brain is compared with what it was."""
    tree, name = WorkingTree(base), normalised(request.name)
    head, changes = CommitFolder(tree), tree.as_shown(request.changes)
    if (folder := head.with_changes(changes)).is_abstract(name):
        return no_diff(name, "It is abstract, so its changes show in the brains that extend it.")
    new = _loaded(folder, name)
    former = next((each.subjects[0].name for each in changes if each.subjects[-1] == Subject("brain", name)), name)
    if former not in head.files:
        return no_diff(name, "It is new.")
    try:
        old = load_named(head, former)
    except ContentError as error:
        return no_diff(name, f"It did not load before: {error.problems[0].message}")
    replay, left_out = _replay(request)
    return _remarked(diff(old, new, requests=None if replay is None else requests_for(replay, old, new)), left_out)


def behaviour_report(base: ContentFolder, request: schemas.ReportRequest) -> Report:
    folder, name = _folder(base, request, request.name), normalised(request.name)
    brains = [_previewed(folder, each, request.through) for each in (name, *(request.variants or ()))]
    family = folder.with_descendants([name, *folder.ancestors_of(name)]) if request.variants is None else []
    family = [each for each in family if each != brains[0].name and not folder.is_abstract(each)]
    for relative in family[:_MOST_VARIANTS]:
        # One that was not asked for must not keep the others from being shown.
        with suppress(ContentError, IncomparableError):
            Space(list(map(blueprint_of, more := [*brains, load_named(folder, relative)])))
            brains = more
    replay, left_out = _replay(request)
    try:
        found = report(brains, request.seed, None if replay is None else requests_for(replay, *brains))
    except IncomparableError as error:
        raise refusal("variants", str(error)) from None
    return found | {"remarks": found["remarks"] + left_out}


def silence(base: ContentFolder, request: schemas.SilenceRequest) -> schemas.SilenceReply:
    folder = DraftFolder.of(base, request)
    blueprint = folder.editable(request.name, request.through)
    span = blueprint.document.key_span(tuple(request.path))
    if span.source.file.lower().endswith(".csv"):
        cell = quoted(f"# silence {request.code}: REASON")
        raise refusal("path", f"This is in {span.source.file}. Write {cell} in a spare column of its row.")
    if span.source.file != folder.label(folder.file(request.name)):
        raise refusal("path", f"This is inherited. Silence it in {span.source.file}.")
    source = BOM * request.source.startswith(BOM) + with_silence(span.source, span.line, request.code, request.reason)
    if DraftFolder.of(base, request, source).editable(request.name, request.through).revision != blueprint.revision:
        raise refusal("path", "A comment there would change the brain. Write the silence in the YAML.")
    return schemas.SilenceReply(source=source)


def _replay(request: schemas.Replaying) -> tuple[Requests | None, list[str]]:
    """With remarks on the lines that were left out."""
    if request.recording is None:
        return None if request.requests is None else {None: list(map(in_usual_shapes, request.requests))}, []
    if request.requests is not None:
        raise refusal("recording", 'Give "recording" or "requests", not both.')
    return read_replay(request.recording.encode("utf-8", "replace"), "recording")


def _remarked(found: Diff, remarks: list[str]) -> Diff:
    return found | {"remarks": found["remarks"] + remarks}


def _folder(base: ContentFolder, request: schemas.Seeded, name: str | None) -> DraftFolder:
    texts = request.others | ({} if name is None or request.source is None else {name: request.source})
    return DraftFolder.of_texts(base, texts)


def _existing(folder: ContentFolder, name: str) -> str:
    if normalised(name) not in folder.files:
        raise NotFoundError(f"There is no brain {quoted(name)}.{did_you_mean(name, folder.files)}")
    return normalised(name)


def _loaded(folder: ContentFolder, name: str) -> Brain:
    return load_named(folder, _existing(folder, name))


def _previewed(folder: DraftFolder, name: str, through: str | None) -> Brain:
    return Brain(folder.previewed(_existing(folder, name), through))


def _found(problem: Problem, path: Path | None = None) -> schemas.Found:
    return schemas.Found(
        file=problem.file,
        line=problem.line,
        column=problem.column,
        severity=problem.severity,
        code=problem.code,
        message=problem.message,
        witness=problem.witness,
        path=None if path is None else list(path),
    )
