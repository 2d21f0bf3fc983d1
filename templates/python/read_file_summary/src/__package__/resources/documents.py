from functools import partial
from urllib.parse import quote

from mcp.server.mcpserver.exceptions import ResourceError, ResourceNotFoundError, ToolError
from mcp.server.mcpserver.resources import FunctionResource

from ..documents import DOCS, find_document, list_documents, open_text
from ..server import server

MAX_LENGTH = 1_000_000
DESCRIPTION = "A text file in this server's docs folder"


@server.resource(
    "docs:///{+path}", name="documents", description=DESCRIPTION, mime_type="text/plain"
)
def read_document(path: str) -> str:
    try:
        file = find_document(path)
    except ToolError as error:
        raise ResourceNotFoundError(str(error)) from error
    try:
        with open_text(file) as stream:
            text = stream.read(MAX_LENGTH + 1)
    except ToolError as error:
        raise ResourceError(str(error)) from error
    if len(text) > MAX_LENGTH:
        raise ResourceError("File is too large to read whole")
    return text


# The SDK lists only fixed resources. A file added later can be read, and is listed after a restart.
for name in list_documents():
    if not (DOCS / name).exists():
        continue
    server.add_resource(
        FunctionResource(
            uri=f"docs:///{quote(name)}",
            name=name,
            description=DESCRIPTION,
            fn=partial(read_document, name),
        )
    )
