import os
from collections.abc import AsyncIterator

import pytest
from mcp import Client

from client import connect

# Keeps .env from the modules that tests import.
os.environ.setdefault("MCP_SKIP_ENV_FILE", "1")


@pytest.fixture(scope="session")
def anyio_backend() -> str:
    return "asyncio"


@pytest.fixture(scope="session")
async def client() -> AsyncIterator[Client]:
    """One running server, shared by the tests that need no settings of their own."""
    async with connect() as connected:
        yield connected
