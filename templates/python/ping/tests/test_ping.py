from mcp import Client


async def test_answers_pong(client: Client) -> None:
    result = await client.call_tool("ping", {})
    assert result.structured_content == {"ok": True, "message": "pong"}
