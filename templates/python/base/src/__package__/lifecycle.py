"""Opens what tools share, such as a connection pool, and closes it when the server stops.

@lifespan
async def pool() -> AsyncIterator[Pool]:
    async with open_pool() as opened:
        yield opened

A tool then calls `pool.get()`.
"""

import logging
from collections.abc import AsyncIterator, Callable
from contextlib import AsyncExitStack, asynccontextmanager
from typing import Any, Generic, TypeVar

T = TypeVar("T")

log = logging.getLogger(__name__)


class Lifespan(Generic[T]):
    def __init__(self, generator: Callable[[], AsyncIterator[T]]) -> None:
        self.name = generator.__name__
        self._open = asynccontextmanager(generator)
        self._values: list[T] = []

    def get(self) -> T:
        """What the generator yielded."""
        if not self._values:
            raise RuntimeError(f"{self.name} is open only while the server runs")
        return self._values[-1]

    async def start(self, stack: AsyncExitStack) -> None:
        manager = self._open()
        self._values.append(await manager.__aenter__())

        @stack.push_async_callback
        async def stop() -> None:
            try:
                # No error is passed in, so the code after a bare `yield` always runs.
                await manager.__aexit__(None, None, None)
            except Exception:
                log.exception("shutdown work failed", extra={"lifespan": self.name})
            self._values.pop()


lifespans: list[Lifespan[Any]] = []


def lifespan(generator: Callable[[], AsyncIterator[T]]) -> Lifespan[T]:
    """Run the code before `yield` ahead of the first request, and the rest at shutdown."""
    declared = Lifespan(generator)
    lifespans.append(declared)
    return declared


@asynccontextmanager
async def run_lifespans(_server: object) -> AsyncIterator[None]:
    """Start them in the order of their definitions, and stop them last first."""
    async with AsyncExitStack() as stack:
        for declared in lifespans:
            await declared.start(stack)
        yield
