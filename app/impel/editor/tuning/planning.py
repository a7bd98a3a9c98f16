"""What a draft can be tuned on, and the tuning that a request asks for."""

import orjson

from impel.content.refusals import NotFoundError
from impel.editor.debugger.recordings import Recording
from impel.editor.drafts.folder import DraftFolder
from impel.editor.schemas import tuning as schemas
from impel.errors import ContentError
from impel.tools.simulation.loading import load_world
from impel.tools.tuning.candidates import Candidates
from impel.tools.tuning.catalogue import tunables_of
from impel.tools.tuning.evolution import require_pymoo
from impel.tools.tuning.goals.goal import Goal
from impel.tools.tuning.goals.imitation import FEWEST_DECISIONS, ImitationGoal, thinned
from impel.tools.tuning.goals.metric import MetricGoal
from impel.tools.tuning.goals.scenarios import ScenarioGoal
from impel.tools.tuning.search import Tuning
from impel.tools.tuning.selection import selected
from impel.wording import did_you_mean, normalised, quoted


def choices(folder: DraftFolder, name: str, recording: Recording | None) -> schemas.TuningChoices:
    require_pymoo()
    blueprint, worlds, remarks = folder.blueprint(name), [], []
    for world_name, files in folder.worlds.items():
        try:
            world = load_world(folder, files[0])
        except ContentError:
            remarks.append(f"The world {world_name} has mistakes, so it is not offered.")
            continue
        if blueprint.name in world.brains and world.metrics:
            worlds.append(schemas.WorldChoice(name=world_name, metrics=list(world.metrics)))
    numbers = [
        schemas.TunableNumber(
            name=each.name,
            paths=[list(place.name) for place in each.places],
            value=each.value,
            low=each.low,
            high=each.high,
        )
        for each in tunables_of(blueprint)
    ]
    return schemas.TuningChoices(
        numbers=numbers,
        worlds=worlds,
        scenarios=len(blueprint.definition.scenarios),
        recorded_decisions=len(recording.lines()) if recording else 0,
        decisions_needed=FEWEST_DECISIONS,
        remarks=remarks,
    )


def planned(folder: DraftFolder, request: schemas.TuneRequest, recording: Recording | None) -> Tuning:
    require_pymoo()
    blueprint = folder.blueprint(request.name)
    candidates = Candidates(blueprint, selected(tunables_of(blueprint), request.adjust))
    goal = _goal(folder, candidates, request, recording)
    return Tuning(
        candidates, goal, request.population, request.generations, request.seed, request.from_random, request.until
    )


def _goal(
    folder: DraftFolder, candidates: Candidates, request: schemas.TuneRequest, recording: Recording | None
) -> Goal:
    blueprint = candidates.blueprint
    match request.goal:
        case schemas.MetricAim(kind=kind, world=name, metric=metric, runs=runs, seconds=seconds):
            if not (files := folder.worlds.get(normalised(name))):
                raise NotFoundError(f"There is no world {quoted(name)}.{did_you_mean(name, folder.worlds)}")
            sign = 1 if kind == "maximize" else -1
            return MetricGoal(blueprint, load_world(folder, files[0]), metric, sign, runs, seconds, request.seed)
        case schemas.ImitationAim():
            lines = thinned(recording.lines()) if recording else []
            return ImitationGoal(candidates, [orjson.loads(line.text) for line in lines], request.seed)
    return ScenarioGoal(blueprint, request.seed)
