import pytest
from mcp import Client

from client import error_of


async def test_previews_a_document(client: Client) -> None:
    result = await client.call_tool("read_file_summary", {"path": "example.txt"})
    assert result.structured_content["preview"].startswith("The Model Context Protocol")


@pytest.mark.parametrize(
    ("path", "error"),
    [
        ("../pyproject.toml", "Path escapes allowed root"),
        ("../docs-private/plan.txt", "Path escapes allowed root"),
        ("missing.txt", "File not found"),
        (".", "Not a file"),
    ],
)
async def test_reads_only_files_under_docs(client: Client, path: str, error: str) -> None:
    assert error_of(await client.call_tool("read_file_summary", {"path": path})) == error
