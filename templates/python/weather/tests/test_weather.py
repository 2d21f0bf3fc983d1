from mcp import Client

from client import error_of, text_of


async def test_finds_a_city_in_any_letter_case(client: Client) -> None:
    result = await client.call_tool("weather", {"city": "san francisco"})
    assert text_of(result) == "San Francisco: Foggy, 58F"


async def test_converts_to_celsius(client: Client) -> None:
    result = await client.call_tool("weather", {"city": "Tokyo", "units": "C"})
    assert result.structured_content == {
        "city": "Tokyo",
        "condition": "Rain",
        "temperature": 18,
        "units": "C",
    }


async def test_names_a_city_that_it_does_not_know(client: Client) -> None:
    result = await client.call_tool("weather", {"city": "Atlantis"})
    assert error_of(result) == "No forecast available for Atlantis"
