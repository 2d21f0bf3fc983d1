import re
from pathlib import Path

import pytest
from mcp import Client

from client import connect


@pytest.mark.parametrize("legacy", [False, True])
async def test_the_server_answers_both_eras(legacy: bool) -> None:
    async with connect(legacy=legacy) as client:
        assert (client.protocol_version < "2026-07-28") == legacy
        for tool in (await client.list_tools()).tools:
            assert tool.description, f"{tool.name} needs a description"


async def test_the_server_gives_the_version_of_its_package(client: Client) -> None:
    manifest = (Path(__file__).parent.parent / "pyproject.toml").read_text(encoding="utf-8")
    stated = re.findall(r'^version = "(.*)"', manifest.partition("[project]")[2], re.MULTILINE)[0]
    assert client.server_info and client.server_info.version == stated, "Update it in server.py"
