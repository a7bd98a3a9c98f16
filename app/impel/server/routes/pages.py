"""The pages that a browser opens: the reference, and the editor's built files. They load nothing from other hosts."""

import re
from importlib.resources import files
from pathlib import Path

from fastapi import APIRouter, Response
from fastapi.responses import FileResponse

from impel.server.auth import Right
from impel.server.context import CallerRight, CurrentServer
from impel.server.guard import DECIDES, OPEN
from impel.server.problems import HttpProblem
from impel.server.routes.openapi import openapi_document
from impel.server.routing import json_response

_STATIC = Path(__file__).parents[1] / "static"
# Named outright, since Windows' registry can map .js to a type that browsers refuse to run.
_MEDIA_TYPES = {
    ".css": "text/css",
    ".js": "text/javascript",
    ".json": "application/json",
    ".map": "application/json",
    ".png": "image/png",
    ".svg": "image/svg+xml",
    ".woff2": "font/woff2",
}
# No separator or drive of any system fits, and no name that is too long for one.
_PLAIN_NAME = re.compile(r"[\w-][\w.-]{0,200}", re.ASCII)
# CodeMirror and the graph write their styles inline.
_POLICY = (
    "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; "
    "object-src 'none'; base-uri 'none'; form-action 'self'"
)
_PAGE_HEADERS = {"Cache-Control": "no-store", "Content-Security-Policy": _POLICY}
# An asset's name holds the hash of its bytes.
_FOR_EVER = "public, max-age=31536000, immutable"

router = APIRouter(include_in_schema=False)


@router.get("/docs", dependencies=[OPEN])
def docs() -> Response:
    return FileResponse(_STATIC / "docs.html", media_type="text/html")


@router.get("/docs/{asset}", dependencies=[OPEN])
def docs_asset(asset: str) -> Response:
    return _file_in(Path(str(files("fastapi_swagger.resources"))), asset, "no-cache")


@router.get("/openapi.json", dependencies=[DECIDES])
def openapi(server: CurrentServer, right: CallerRight) -> Response:
    # A game's token must not make a replica load the editor, whose routes it could not call anyway.
    if right >= Right.EDIT:
        server.mount_editor()
    brains = {name: each.brain for name, each in server.registry.entries.items() if each.brain and name.isprintable()}
    return json_response(openapi_document(server.app, brains))


def editor_router(bundle: Path) -> APIRouter:
    router = APIRouter(dependencies=[OPEN], include_in_schema=False)

    @router.get("/")
    def page() -> Response:
        built = bundle / "index.html"
        file = built if built.is_file() else _STATIC / "unbuilt.html"
        return FileResponse(file, media_type="text/html", headers=_PAGE_HEADERS)

    @router.get("/favicon.svg")
    def icon() -> Response:
        return _file_in(bundle, "favicon.svg", "no-cache")

    @router.get("/assets/{name}")
    def asset(name: str) -> Response:
        return _file_in(bundle / "assets", name, _FOR_EVER)

    return router


def _file_in(folder: Path, name: str, caching: str) -> Response:
    file = folder / name
    if not (_PLAIN_NAME.fullmatch(name) and file.suffix in _MEDIA_TYPES and file.is_file()):
        raise HttpProblem(404, "There is no such file.")
    return FileResponse(file, media_type=_MEDIA_TYPES[file.suffix], headers={"Cache-Control": caching})
