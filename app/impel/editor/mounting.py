"""Puts the editor on a server."""

from contextlib import closing

from impel.editor.context import Editor, EditorExecutors
from impel.editor.routes import (
    analysis,
    brains,
    debugger,
    drafts,
    families,
    folders,
    git,
    imports,
    live_link,
    playground,
    search,
    sheets,
    sources,
    tuning,
    worlds,
)
from impel.server.context import Server

# In the order in which /docs shows them.
_TOPICS = (
    *(sources, live_link, analysis),
    *(drafts, brains, sheets, worlds, imports, folders, search, families, debugger, playground, tuning, git),
)


def mount(server: Server, executors: EditorExecutors | None = None) -> None:
    """`executors` that are passed in can serve many apps, and are their owner's to close."""
    editor = Editor(server, executors or server.resources.enter_context(closing(EditorExecutors())))
    server.app.state.editor = editor
    server.dispatcher.listener = editor.recorder
    server.app.routes.extend([route for topic in _TOPICS for route in topic.router.routes])
    # FastAPI keeps the document that it made without them.
    server.app.openapi_schema = None
