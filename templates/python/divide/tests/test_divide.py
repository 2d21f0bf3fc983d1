from mcp import Client

from client import error_of


async def test_divides(client: Client) -> None:
    result = await client.call_tool("divide", {"a": 7, "b": 2})
    assert result.structured_content == {"result": 3.5}


async def test_refuses_zero(client: Client) -> None:
    assert error_of(await client.call_tool("divide", {"a": 7, "b": 0})) == "division by zero"
