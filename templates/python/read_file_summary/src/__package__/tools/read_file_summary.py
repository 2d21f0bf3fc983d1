from typing import Annotated

from mcp.types import ToolAnnotations
from pydantic import BaseModel, Field

from ..documents import find_document, open_text
from ..server import server

PREVIEW_LENGTH = 500


class Summary(BaseModel):
    ok: bool
    path: str
    chars: int
    preview: str


@server.tool(
    title="Read file summary",
    annotations=ToolAnnotations(read_only_hint=True, open_world_hint=False),
)
def read_file_summary(
    path: Annotated[
        str,
        Field(
            max_length=1000,
            description="The file's path within the docs folder, such as example.txt",
        ),
    ],
) -> Summary:
    """Get the length and first 500 characters of a text file.
    Use it to see what a document is about. It reads only this server's docs folder.
    """
    file = find_document(path)
    with open_text(file) as text:
        preview = text.read(PREVIEW_LENGTH)
        chars = len(preview)
        # In pieces, so that memory stays flat however large the file is.
        while piece := text.read(65536):
            chars += len(piece)
    return Summary(ok=True, path=str(file), chars=chars, preview=preview)
