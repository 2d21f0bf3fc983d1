"""Hatch follows links, so one in docs/ could put a private file into a published package."""

import re
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

PRIVATE = re.compile(r"(^|/)\.|\.env($|[.~/])", re.IGNORECASE)


class RefusePrivateLinks(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":
            return
        docs = Path(self.root, "docs").resolve()
        for link in docs.rglob("*"):
            if not link.is_symlink() or PRIVATE.search(link.relative_to(docs).as_posix()):
                continue
            target = link.resolve()
            is_inside = target.is_relative_to(docs)
            if not is_inside or PRIVATE.search(target.relative_to(docs).as_posix()):
                raise SystemExit(f"{link} links to a private file, or out of docs/. Remove it.")
