"""The routes of tables' CSVs. They are saved with the brains."""

from pathlib import PurePath
from typing import Annotated

from fastapi import Query, Response

from impel.content.folder import is_sheet_file, searched_files
from impel.editor.context import CurrentEditor
from impel.editor.files.encodings import sheet_text_of
from impel.editor.routes.parameters import Encoding
from impel.editor.schemas.tables import SheetFiles, SheetText
from impel.server.routing import failures, json_response, router_for

router = router_for("Editor")


@router.get("/v1/editor/sheets", summary="The CSVs in the content folder", response_model=SheetFiles)
def list_sheets(editor: CurrentEditor) -> Response:
    folder = editor.folder()
    files = searched_files(folder.root, lambda name: is_sheet_file(PurePath(name)))
    return json_response(SheetFiles(files=[folder.label(file) for file in files]))


@router.get("/v1/editor/sheet", summary="A CSV as text", response_model=SheetText, responses=failures(422))
def read_sheet(
    editor: CurrentEditor,
    name: Annotated[str, Query(description="Its path in the content folder, after a slash.")],
    encoding: Encoding = None,
) -> Response:
    return json_response(sheet_text_of(editor.store.read_sheet(name), encoding))
