"""Runs the routes. A stop takes no new connection, and waits for the running calls."""

import asyncio
import logging
import os
from functools import partial
from socket import socket
from threading import Timer
from types import FrameType

import anyio
import uvicorn
from sse_starlette.sse import AppStatus
from starlette.types import Message, Receive, Scope, Send

from .config import Config
from .routes import create_app

GRACE_SECONDS = 5
"""For the running calls. Docker kills a container ten seconds after it asks it to stop."""

SHUTDOWN_SECONDS = 5
"""After that, for the cancelled calls and the lifespans to clean up."""

log = logging.getLogger(__name__)


class Listener(uvicorn.Server):
    url: str
    has_cancelled_calls = False

    def __init__(self, config: Config) -> None:
        self.app = create_app(config)
        self.subscriptions: set[anyio.CancelScope] = set()
        # Otherwise a stop would cut off every legacy client's running call.
        AppStatus.enable_automatic_graceful_drain = False
        # The SDK and uvicorn would each log a line for every request.
        quiet = max(logging.WARNING, logging.root.level)
        logging.getLogger("mcp.server").setLevel(quiet)
        super().__init__(
            uvicorn.Config(
                self.handle,
                config.host,
                config.port,
                interface="asgi3",
                lifespan="on",
                log_config=None,
                log_level=quiet,
                access_log=False,
                # Longer than a proxy's usual 60 s, so that it never reuses one as we close it.
                timeout_keep_alive=65,
                timeout_graceful_shutdown=GRACE_SECONDS,
            )
        )

    async def handle(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self.app(scope, partial(self.after_calls, receive), send)
        if (b"mcp-method", b"subscriptions/listen") not in scope.get("headers", ()):
            return await self.app(scope, receive, send)
        # A subscription never ends, so a stop ends it.
        with anyio.CancelScope() as subscription:
            self.subscriptions.add(subscription)
            try:
                await self.app(scope, receive, send)
            finally:
                self.subscriptions.remove(subscription)
        if subscription.cancelled_caught:
            await send({"type": "http.response.body"})

    async def after_calls(self, receive: Receive) -> Message:
        """uvicorn would end the lifespans while the calls that it cancelled still clean up."""
        message = await receive()
        if self.server_state.tasks:
            self.has_cancelled_calls = True
            await asyncio.wait(self.server_state.tasks, timeout=SHUTDOWN_SECONDS / 2)
        return message

    async def startup(self, sockets: list[socket] | None = None) -> None:
        try:
            await super().startup(sockets)
        except SystemExit:
            log.error("could not start: check HOST and PORT")
            raise
        host, port = self.servers[0].sockets[0].getsockname()[:2]
        self.url = f"http://[{host}]:{port}/mcp" if ":" in host else f"http://{host}:{port}/mcp"
        log.info("listening", extra={"url": self.url})

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        super().handle_exit(sig, frame)
        deadline = Timer(GRACE_SECONDS + SHUTDOWN_SECONDS, give_up)
        deadline.daemon = True
        deadline.start()

    async def shutdown(self, sockets: list[socket] | None = None) -> None:
        log.info("stopping")
        for subscription in self.subscriptions:
            subscription.cancel()
        await super().shutdown(sockets)


def give_up() -> None:
    log.error("shutdown timed out")
    os._exit(1)
