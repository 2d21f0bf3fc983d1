"""Runs a tool so that a cancellation ends its call, and lets it clean up."""

import asyncio
import inspect
from collections.abc import Callable, Coroutine
from functools import partial, wraps
from typing import Any

import anyio
from mcp.types import CallToolResult

from .well_formed import well_formed

CLEANUP_SECONDS = 2

# Apart from the default limiter, so that blocked tools cannot hold up stdin and stdout.
tool_threads = anyio.CapacityLimiter(40)
running_in_threads: set[Callable[[], Any]] = set()


def cancellable(tool: Callable[..., Any]) -> Callable[..., Any]:
    if not inspect.isroutine(tool):
        return tool
    is_async = inspect.iscoroutinefunction(tool)

    async def run(arguments: dict[str, Any]) -> Any:
        try:
            if is_async:
                return await tool(**arguments)
            return await anyio.to_thread.run_sync(
                tracked, partial(tool, **arguments), abandon_on_cancel=True, limiter=tool_threads
            )
        except SystemExit as error:
            raise RuntimeError("The tool tried to end the server") from error

    @wraps(tool)
    async def call(**arguments: Any) -> Any:
        running = run(arguments)
        result = well_formed(await (cancelled_once(running) if is_async else running))
        if isinstance(result, CallToolResult):
            # What is not JSON fails here, as this call's crash.
            result.model_dump_json()
        return result

    return call


def tracked(work: Callable[[], Any]) -> Any:
    running_in_threads.add(work)
    try:
        return work()
    finally:
        running_in_threads.remove(work)


async def cancelled_once(work: Coroutine[Any, Any, Any]) -> Any:
    """The SDK cancels every later `await` too, so a database driver could not stop its query."""
    task = asyncio.create_task(work)
    try:
        return await asyncio.shield(task)
    finally:
        if task.cancel():
            with anyio.CancelScope(shield=True):
                await asyncio.wait([task], timeout=CLEANUP_SECONDS)
