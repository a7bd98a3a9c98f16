"""The routes that tell what is being served."""

from typing import Any

from fastapi import Response

from impel.server.auth import Right
from impel.server.context import CallerRight, CurrentServer
from impel.server.guard import DECIDES
from impel.server.lookup import find_entry, loaded_brain, problems_shown
from impel.server.registry import RegistryEntry
from impel.server.routes.descriptions import describe
from impel.server.routing import Name, failures, json_response, router_for
from impel.server.schemas import BrainDescription, BrainList
from impel.wording import encodable

router = router_for("API", DECIDES)


@router.get("/v1/brains", summary="List the brains and their problems", response_model=BrainList)
async def list_brains(server: CurrentServer, right: CallerRight) -> Response:
    served = {name: entry for name, entry in server.registry.entries.items() if not entry.is_abstract}
    return json_response({"brains": [_status(name, entry, right) for name, entry in served.items()]})


@router.get(
    "/v1/brains/{name}",
    summary="Describe a brain, with an example request",
    response_model=BrainDescription,
    responses=failures(404, 422),
)
async def describe_brain(server: CurrentServer, right: CallerRight, name: Name) -> Response:
    entry = find_entry(server.registry.entries, name)
    brain = loaded_brain(name, entry, right)
    return json_response({**_status(brain.name, entry, right), **describe(brain)})


def _status(name: str, entry: RegistryEntry, right: Right) -> dict[str, Any]:
    return {
        "name": encodable(name),
        "revision": entry.brain.revision if entry.brain else None,
        "problems": problems_shown(entry, right),
    }
