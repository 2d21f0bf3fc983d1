import re
from collections.abc import Iterator
from typing import Annotated
from unicodedata import normalize

from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations
from pydantic import BaseModel, Field

from ..documents import find_document, list_documents, open_text
from ..server import server

EXCERPT_LENGTH = 300
LEAD_LENGTH = 100
"""How much of a long line is shown before its first match."""


class Match(BaseModel):
    path: str
    line: int
    text: str


class Matches(BaseModel):
    matches: list[Match]
    has_more: bool
    skipped: list[str]


@server.tool(
    title="Search documents",
    annotations=ToolAnnotations(read_only_hint=True, open_world_hint=False),
)
def search_documents(
    query: Annotated[
        str,
        Field(
            min_length=1,
            max_length=500,
            pattern=r"\S",
            description="The words to find, 1 to 500 characters",
        ),
    ],
    max_results: Annotated[
        int, Field(ge=1, le=100, description="The most lines to return, 1 to 100")
    ] = 10,
) -> Matches:
    """Find the lines in this server's docs folder that hold every word of a query, in any letter
    case. Use it to locate a fact. It matches letters, not meaning, and cuts lines at 300
    characters. It skips and names files that it cannot read as UTF-8 text.
    """
    words = [re.compile(re.escape(word), re.IGNORECASE) for word in normalize("NFC", query).split()]
    matches: list[Match] = []
    skipped: list[str] = []
    for path in list_documents():
        try:
            for match in matches_in(path, words):
                if len(matches) == max_results:
                    return Matches(matches=matches, has_more=True, skipped=skipped)
                matches.append(match)
        except ToolError:
            skipped.append(path)
    return Matches(matches=matches, has_more=False, skipped=skipped)


def matches_in(path: str, words: list[re.Pattern[str]]) -> Iterator[Match]:
    with open_text(find_document(path)) as lines:
        for number, line in enumerate(lines, start=1):
            # An accent can be part of its letter or follow it, and both must match.
            text = normalize("NFC", line).strip()
            places = [found.start() for word in words if (found := word.search(text))]
            if places and len(places) == len(words):
                start = max(0, min(min(places) - LEAD_LENGTH, len(text) - EXCERPT_LENGTH))
                yield Match(path=path, line=number, text=text[start : start + EXCERPT_LENGTH])
