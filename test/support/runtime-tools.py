"""Copied into a folder below a project's tools/, where it does what real tools do."""

import asyncio
import os
import subprocess
import sys
import time
from collections.abc import AsyncIterator
from datetime import date
from typing import Annotated, Any
from uuid import UUID

from mcp.server.mcpserver import Elicit, Resolve
from mcp.types import CallToolResult
from pydantic import BaseModel, Field

from ...lifecycle import lifespan
from ...server import server

subprocess.run([sys.executable, "-c", "import sys; print('child', sys.stdin.read())"])


@lifespan
async def pool() -> AsyncIterator[list[str]]:
    print("pool opened")
    yield ["connection"]
    await asyncio.sleep(0.01)
    print("pool closed")


@lifespan
async def cache() -> AsyncIterator[None]:
    if "CACHE_FAILS" in os.environ:
        raise OSError("The cache fails to open")
    yield
    print("cache closed")
    raise OSError("The cache fails to close")


class Text(BaseModel):
    text: str


class Consent(BaseModel):
    agreed: bool


def ask() -> Elicit[Consent]:
    return Elicit("Drop it?", Consent)


@server.tool()
def drop(consent: Annotated[Consent, Resolve(ask)]) -> Text:
    return Text(text=f"{consent.agreed} {pool.get()[0]}")


@server.tool()
async def query() -> None:
    try:
        print("query started")
        await asyncio.sleep(60)
    finally:
        await asyncio.sleep(0.05)
        print("query stopped")


@server.tool()
def block() -> None:
    print("block started")
    time.sleep(60)


@server.tool()
def tail(text: str, count: int = 5) -> Text:
    """Give the end of a text.

    Args:
        text: Any text,
            of any length.
        count (int): Characters: how many.

    Returns:
        The end.
    """
    return Text(text=text[-count:])


@server.tool()
def odd(kind: str) -> Any:
    if kind == "exit":
        sys.exit(2)
    if kind == "child":
        code = "import sys; print('child', sys.stdin.read())"
        return subprocess.run([sys.executable, "-c", code]).returncode
    values = {"half": "a\ud83d", "nan": float("nan"), "object": object()}
    return CallToolResult(content=[], structured_content={"value": values[kind]})


@server.tool()
def half() -> Text:
    return Text(text="a\ud83d")


@server.tool()
def union(
    id: UUID | int = 0,
    code: Annotated[str, Field(pattern=r"^\p{L}+$|^007$")] | float = 0,
    day: date | bool = False,
) -> Text:
    return Text(text=repr([id, code, day]))


@server.resource("odd://half")
def half_resource() -> str:
    return "a\ud83d"
