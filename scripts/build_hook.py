"""Builds the engine and the editor into the wheel.

IMPEL_SKIP_EDITOR=1 leaves the editor out, for a server that only decides. IMPEL_PLATFORM names another platform.
"""

import os
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

# Hatchling loads this file by its path, so its neighbours cannot be imported otherwise.
sys.path.insert(0, str(Path(__file__).parent))
from bootstrap.core import build_core, platform_named, this_platform
from bootstrap.frontend import npm
from bootstrap.processes import SetupError


class Hook(BuildHookInterface):  # type: ignore[type-arg]  # Its parameters differ between versions.
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        try:
            self._add_engine(version == "editable", build_data)
            if os.environ.get("IMPEL_SKIP_EDITOR") != "1":
                self._add_editor(build_data)
        except SetupError as error:
            sys.exit(str(error))

    def _add_engine(self, is_editable: bool, build_data: dict[str, Any]) -> None:
        root, target = Path(self.root), platform_named(os.environ.get("IMPEL_PLATFORM") or this_platform())
        if is_editable:
            build_core(root, target, root / "app" / "impel" / "engine")
            return
        # Apart from the checkout's own, which may be for another platform. It is removed when the build's process ends.
        self._scratch = TemporaryDirectory(ignore_cleanup_errors=True)
        library = build_core(root, target, Path(self._scratch.name))
        build_data["force_include"][str(library)] = f"impel/engine/{library.name}"
        build_data |= {"pure_python": False, "tag": f"py3-none-{target.wheel_tag}"}

    def _add_editor(self, build_data: dict[str, Any]) -> None:
        if npm(Path(self.root), "run", "--silent", "build"):
            raise SetupError("Could not build the editor. The reason is printed above.")
        build_data["artifacts"].append("/app/impel/editor/static")
