from mcp import Client
from mcp.types import TextContent


async def test_puts_the_document_in_the_prompt(client: Client) -> None:
    [message] = (await client.get_prompt("summarize_document", {"path": "example.txt"})).messages
    assert isinstance(message.content, TextContent)
    assert message.content.text.startswith("Summarize example.txt")
    assert "Model Context Protocol" in message.content.text
