from mcp import Client


async def test_finds_lines_in_any_letter_case(client: Client) -> None:
    arguments = {"query": "PROTOCOL model context", "max_results": 100}
    matches = (await client.call_tool("search_documents", arguments)).structured_content["matches"]
    assert ("example.txt", 1) in [(match["path"], match["line"]) for match in matches]


async def test_says_when_there_is_more(client: Client) -> None:
    result = await client.call_tool("search_documents", {"query": "a", "max_results": 1})
    assert result.structured_content["has_more"]


async def test_checks_its_arguments(client: Client) -> None:
    assert (await client.call_tool("search_documents", {"query": ""})).is_error
    assert (await client.call_tool("search_documents", {"query": "a", "max_results": 101})).is_error
