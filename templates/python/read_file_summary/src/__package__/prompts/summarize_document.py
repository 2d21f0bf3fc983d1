from typing import Annotated

from mcp import MCPError
from mcp.server.mcpserver.exceptions import ResourceError
from mcp.types import INVALID_PARAMS
from pydantic import Field

from ..resources.documents import read_document
from ..server import server


@server.prompt(title="Summarize a document")
def summarize_document(
    path: Annotated[
        str,
        Field(
            max_length=1000,
            description="The file's path within the docs folder, such as example.txt",
        ),
    ],
) -> str:
    """Ask for a short summary of a file in the docs folder"""
    try:
        return f"Summarize {path} in three sentences. Its text follows.\n\n{read_document(path)}"
    except ResourceError as error:
        raise MCPError(INVALID_PARAMS, str(error)) from error
