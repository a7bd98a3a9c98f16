"""The results of a draft's scenarios, with those that it inherits, and those that are dropped."""

from contextlib import suppress

from pydantic import ValidationError

from impel.content.folder import ContentFolder
from impel.editor.drafts.folder import DraftFolder
from impel.editor.preview.diagram import text_range
from impel.editor.preview.loaded_drafts import RecentDrafts
from impel.editor.preview.what_if import scenario_requests
from impel.editor.schemas.previews import ScenarioResult, ScenariosReply, Situation
from impel.runtime.brain import Blueprint, Brain
from impel.schema.scenarios import Scenario
from impel.syntax.yaml.nodes import Document, Mapping, Node, child, to_plain
from impel.tools.analysis.scenarios import Outcome, run_scenarios
from impel.wording import encodable, normalised


def scenarios(drafts: RecentDrafts, base: ContentFolder, request: Situation) -> ScenariosReply:
    folder, name = DraftFolder.of(base, request), normalised(request.name)
    draft = drafts.load(folder, name, request.through)
    # A file that the draft extends can change between its preview and this.
    if draft.static_graph is None:
        return ScenariosReply(scenarios=None)
    blueprint, file = draft.static_graph.blueprint, folder.label(folder.file(name))
    document, inherited = draft.through.document if draft.through else blueprint.document, folder.inherited(name)
    own, handed_down = _written(document), _written(inherited)
    ran = run_scenarios(Brain(blueprint)).outcomes if blueprint.definition.scenarios else []
    outcomes = {each.title: each for each in ran}

    def result(title: str, node: Node) -> ScenarioResult:
        failures = outcomes.get(title, Outcome(title)).failures
        author = (
            inherited.authors[inherited.key_span(("scenarios", title)).source.file] if title in handed_down else None
        )
        return ScenarioResult(
            title=title,
            failures=[failure.message.removeprefix(f"In {blueprint.name}: ") for failure in failures],
            counterexample=next((failure.witness for failure in failures), None),
            requests=scenario_requests(blueprint, title) if title in outcomes else _requests(blueprint, title, node),
            range=text_range(document, ("scenarios", title), file) if title in own else None,
            inherited_from=author and encodable(author),
            dropped_by=None if title in outcomes else encodable(blueprint.name if title in own else name),
        )

    # The first is the what-if until another is chosen, so those that were not run come last.
    titles = dict.fromkeys([*outcomes, *own, *handed_down])
    return ScenariosReply(scenarios=[result(title, own.get(title) or handed_down[title]) for title in titles])


def _written(document: Document) -> dict[str, Node]:
    return held.values if isinstance(held := child(document.root, "scenarios"), Mapping) else {}


def _requests(blueprint: Blueprint, title: str, node: Node) -> list[dict[str, object]]:
    """Those of a scenario that the brain does not have, which can still be tried on it."""
    with suppress(ValidationError):
        definition = blueprint.definition.model_copy(
            update={"scenarios": {title: Scenario.model_validate(to_plain(node))}}
        )
        return scenario_requests(blueprint._replace(definition=definition), title)
    return []
