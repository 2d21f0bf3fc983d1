import pytest
from mcp import Client, MCPError
from mcp.types import TextResourceContents


async def test_lists_and_reads_documents(client: Client) -> None:
    listed = await client.list_resources()
    assert "docs:///example.txt" in [resource.uri for resource in listed.resources]

    [content] = (await client.read_resource("docs:///example.txt")).contents
    assert isinstance(content, TextResourceContents)
    assert content.text.startswith("The Model Context Protocol")


async def test_reads_nothing_outside_docs(client: Client) -> None:
    with pytest.raises(MCPError):
        await client.read_resource("docs:///..%2Fpyproject.toml")
