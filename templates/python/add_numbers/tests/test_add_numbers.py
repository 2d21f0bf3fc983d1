from mcp import Client

from client import error_of


async def test_adds(client: Client) -> None:
    result = await client.call_tool("add_numbers", {"a": 3.5, "b": 1.2})
    assert result.structured_content == {"result": 4.7}


async def test_refuses_a_sum_that_overflows(client: Client) -> None:
    result = await client.call_tool("add_numbers", {"a": 1e308, "b": 1e308})
    assert error_of(result) == "The result is not a finite number"
