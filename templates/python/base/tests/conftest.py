from collections.abc import AsyncIterator

import pytest
from mcp import Client

from client import connect


@pytest.fixture(scope="session")
def anyio_backend() -> str:
    return "asyncio"


@pytest.fixture(scope="session")
async def client() -> AsyncIterator[Client]:
    """One running server, shared by the tests that need no settings of their own."""
    async with connect() as connected:
        yield connected
