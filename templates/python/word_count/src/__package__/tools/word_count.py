import re
from typing import Annotated

from mcp.types import ToolAnnotations
from pydantic import BaseModel, Field

from ..server import server

# Python takes four control characters for whitespace that Unicode does not.
WORD = re.compile(r"[\S\x1c-\x1f]+")


class Counts(BaseModel):
    words: int
    characters: int
    lines: int


@server.tool(
    title="Word count", annotations=ToolAnnotations(read_only_hint=True, open_world_hint=False)
)
def word_count(
    text: Annotated[str, Field(description="The text to measure, which may be empty")],
) -> Counts:
    """Count a text's words, characters and lines. Use it when a length must be exact.
    Words are split at whitespace only, and characters are Unicode code points.
    """
    lines = text.count("\n") + 1 if text else 0
    return Counts(words=len(WORD.findall(text)), characters=len(text), lines=lines)
