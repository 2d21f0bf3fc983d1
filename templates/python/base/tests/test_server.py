import pytest

from client import connect


@pytest.mark.parametrize("legacy", [False, True])
async def test_the_server_answers_both_eras(legacy: bool) -> None:
    async with connect(legacy=legacy) as client:
        assert (client.protocol_version < "2026-07-28") == legacy
        for tool in (await client.list_tools()).tools:
            assert tool.description, f"{tool.name} needs a description"
