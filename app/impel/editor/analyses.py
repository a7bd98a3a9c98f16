"""Checks, tests, "why not?", diffs and reports, of brains as they are saved or drafted."""

from contextlib import suppress

from impel.content.folder import ContentFolder
from impel.content.git.changes import Subject, WorkingTree
from impel.content.git.commit_folder import CommitFolder
from impel.content.loader import load_named, load_text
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
from impel.tools.analysis.checks.checking import findings_of, plain_warnings
from impel.tools.analysis.checks.family import Family
from impel.tools.analysis.checks.findings import with_silence
from impel.tools.analysis.comparing.diff import Diff, diff, no_diff
from impel.tools.analysis.comparing.folding import likeness
from impel.tools.analysis.comparing.recorded import requests_for
from impel.tools.analysis.comparing.report import Report, report
from impel.tools.analysis.comparing.revisions import Requests, diffs_since
from impel.tools.analysis.sampling.space import IncomparableError, Space
from impel.tools.analysis.scenarios import run_scenarios
from impel.tools.analysis.why.answer import WhyNot, why_not
from impel.wording import did_you_mean, normalised, quoted

_MOST_VARIANTS = 5


def check(base: ContentFolder, request: schemas.Subject) -> schemas.CheckReply:
    try:
        brain = _loaded(folder := _folder(base, request, request.name), request.name)
    except ContentError as error:
        return schemas.CheckReply(problems=list(map(_found, error.problems)))
    blueprint = blueprint_of(brain)
    findings = findings_of(blueprint, request.seed, Family(folder))
    sampled = [_found(each.problem(blueprint.document), each.path) for each in findings]
    return schemas.CheckReply(problems=[*map(_found, plain_warnings(brain)), *sampled])


def test(base: ContentFolder, request: schemas.Subject) -> schemas.TestReply:
    outcomes = run_scenarios(_loaded(_folder(base, request, request.name), request.name), request.seed).outcomes
    return schemas.TestReply(
        scenarios=[schemas.Tested(title=each.title, failures=list(map(_found, each.failures))) for each in outcomes]
    )


def why(base: ContentFolder, request: schemas.WhyRequest) -> WhyNot:
    brain, state = _loaded(_folder(base, request, request.name), request.name), None
    for earlier in request.history:
        state = brain.decide(**{"seed": request.seed, "state": state, **earlier}).state
    asked = {"state": state, **in_usual_shapes(request.request)}
    return why_not(brain, asked, request.action, request.target, request.seed)


def behaviour_diff(base: ContentFolder, request: schemas.DiffRequest) -> schemas.DiffReply:
    folder, name = _folder(base, request, request.name), request.name and normalised(request.name)
    replay, left_out = _replay(request)
    if request.old_source is None:
        found = diffs_since(folder, request.revision, lambda each, _: name in (None, each), request.seed, replay)
        return schemas.DiffReply(brains=[_remarked(each, left_out) for each in found])
    if name is None:
        raise refusal("name", 'Say which brain "old_source" is a version of.')
    new = _loaded(folder, name)
    old = load_text(base, folder.file(name), request.old_source.encode("utf-8", "replace"))
    only = diff(old, new, request.seed, None if replay is None else requests_for(replay, old, new))
    return schemas.DiffReply(brains=[_remarked(only, left_out)])


def commit_diff(base: ContentFolder, request: CommitDiffRequest) -> CommitDiff:
    found = _commit_diff(base, request)
    return CommitDiff(**found, likeness=likeness(found))


def _commit_diff(base: ContentFolder, request: CommitDiffRequest) -> Diff:
    """Of HEAD with the chosen changes, against HEAD. A renamed brain is compared with what it was."""
    tree, name = WorkingTree(base), normalised(request.name)
    head, changes = CommitFolder(tree), tree.as_shown(request.changes)
    new = _loaded(head.with_changes(changes), name)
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
    brains = [_loaded(folder, each) for each in (name, *(request.variants or ()))]
    family = folder.with_descendants([name, *folder.ancestors_of(name)])[1:] if request.variants is None else []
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
    blueprint = folder.blueprint(request.name)
    span = blueprint.document.key_span(tuple(request.path))
    if span.source.file != folder.label(folder.file(request.name)):
        raise refusal("path", f"This is inherited. Silence it in {span.source.file}.")
    source = BOM * request.source.startswith(BOM) + with_silence(span.source, span.line, request.code, request.reason)
    if DraftFolder.of(base, request, source).blueprint(request.name).revision != blueprint.revision:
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


def _loaded(folder: ContentFolder, name: str) -> Brain:
    if normalised(name) not in folder.files:
        raise NotFoundError(f"There is no brain {quoted(name)}.{did_you_mean(name, folder.files)}")
    return load_named(folder, normalised(name))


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
