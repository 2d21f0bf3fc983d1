from mcp import Client


async def test_counts_words_code_points_and_lines(client: Client) -> None:
    result = await client.call_tool("word_count", {"text": "one  two\n🙂"})
    assert result.structured_content == {"words": 3, "characters": 10, "lines": 2}


async def test_empty_text_has_nothing(client: Client) -> None:
    result = await client.call_tool("word_count", {"text": ""})
    assert result.structured_content == {"words": 0, "characters": 0, "lines": 0}
