"""Safe access to the files under docs/."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from mcp.server.mcpserver.exceptions import ToolError

from .settings import PROJECT_ROOT

DOCS = (PROJECT_ROOT / "docs").resolve()
DOCS_PREFIX = re.compile(r"^(\.[\\/])?docs([\\/]|$)", re.IGNORECASE)

PRIVATE = re.compile(r"^\.|\.env($|[.~])", re.IGNORECASE)
"""The name of a hidden file or folder, or of a file of settings such as prod.env.bak."""


def find_document(path: str) -> Path:
    """The real path of a file under docs/. Nothing private or outside can be read or detected."""
    if "\0" in path:
        raise ToolError("File not found")
    # People write both example.txt and docs/example.txt.
    name = DOCS_PREFIX.sub(lambda typed: typed[0] if (DOCS / typed[0]).exists() else "./", path)
    file = inside_docs(os.path.realpath(inside_docs(os.path.normpath(DOCS / name))))
    if not os.path.exists(file):
        raise ToolError("File not found")
    # At a loop of links `realpath` stops early, and what it gives may still lead outside.
    if not inside_docs(os.path.realpath(file, strict=True)).is_file():
        raise ToolError("Not a file")
    return file


def inside_docs(path: str) -> Path:
    if not Path(path).is_relative_to(DOCS):
        raise ToolError("Path escapes allowed root")
    if is_private(Path(path)):
        raise ToolError("File not found")
    return Path(path)


def is_private(file: Path) -> bool:
    return any(PRIVATE.search(name) for name in file.relative_to(DOCS).parts)


def list_documents() -> list[str]:
    """The files under docs/, as relative paths. Links and private files are left out."""
    files = (file for file in DOCS.rglob("*") if os.path.isfile(file) and file == file.resolve())
    paths = (file.relative_to(DOCS).as_posix() for file in files if not is_private(file))
    # A name that is not UTF-8 cannot be sent as it is.
    return sorted(os.fsencode(path).decode(errors="replace") for path in paths)


@contextmanager
def open_text(file: Path) -> Iterator[TextIO]:
    try:
        with file.open(encoding="utf-8-sig", newline="\n") as text:
            yield text
    except UnicodeDecodeError:
        raise ToolError("Not UTF-8 text") from None
    except OSError:
        raise ToolError("File cannot be read") from None
