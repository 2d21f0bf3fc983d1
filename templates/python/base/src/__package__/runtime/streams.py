"""Keeps stdin and stdout for the protocol, and stops the server when the client has gone."""

import json
import logging
import os
import re
import signal
import sys
import traceback
from contextlib import suppress
from functools import partial
from queue import SimpleQueue
from threading import Thread, Timer
from typing import Any, TextIO, cast

import anyio
from mcp.server import MCPServer
from mcp.server.stdio import stdio_server
from mcp.types import INVALID_REQUEST, PARSE_ERROR, jsonrpc_message_adapter

from .well_formed import well_formed

SHUTDOWN_SECONDS = 5
ESCAPED_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")

log = logging.getLogger(__name__)


class ProtocolStreams:
    """To the SDK, a text file that reads from the client and writes to it."""

    def __init__(self) -> None:
        self.input = os.fdopen(os.dup(0), encoding="utf-8-sig", errors="replace")
        self.output = os.fdopen(os.dup(1), "wb")
        self.lines: SimpleQueue[str] = SimpleQueue()
        # From here on, prints and child processes read nothing and write to stderr.
        with open(os.devnull) as nothing:
            os.dup2(nothing.fileno(), 0)
        os.dup2(2, 1)
        sys.stdout = sys.stderr

    async def serve(self, server: MCPServer[Any]) -> None:
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: self.stop())
        # A forked worker must still end when it is told to.
        if sys.platform != "win32":
            reset = partial(signal.signal, signal.SIGTERM, signal.SIG_DFL)
            os.register_at_fork(after_in_child=reset)
        Thread(target=self.read_input, daemon=True).start()
        file = anyio.wrap_file(cast(TextIO, self))
        # MCPServer has no public way to run on streams of our own.
        lowlevel = server._lowlevel_server
        async with stdio_server(file, file) as (requests, answers):
            try:
                await lowlevel.run(requests, answers, lowlevel.create_initialization_options())
            except Exception:
                # Such as a lifespan that cannot start. The SDK would wait for more input.
                traceback.print_exc()
                os._exit(1)

    def readline(self) -> str:
        return self.lines.get()

    def write(self, text: str) -> None:
        # If the client has gone, the error would cut the shutdown work short.
        with suppress(OSError):
            self.output.write(text.encode())
            self.output.flush()

    def flush(self) -> None:
        """`write` has done it."""

    def stop(self) -> None:
        """End the input, at which the SDK cancels the running calls and ends the lifespans."""
        self.lines.put("")
        deadline = Timer(SHUTDOWN_SECONDS, give_up)
        deadline.daemon = True
        deadline.start()

    def read_input(self) -> None:
        try:
            for line in filter(str.strip, self.input):
                self.receive(line)
        finally:
            self.stop()

    def receive(self, line: str) -> None:
        """The SDK drops a line that it cannot read, and the client would wait for ever."""
        message = None
        try:
            message = json.loads(line)
            if ESCAPED_SURROGATE.search(line):
                line = json.dumps(well_formed(message, numbers=False))
            jsonrpc_message_adapter.validate_json(line)
        except (ValueError, RecursionError):
            self.refuse(message)
        else:
            self.lines.put(line)

    def refuse(self, message: object) -> None:
        request_id: object
        match message:
            case {"method": _, "id": str() | int() as request_id}:
                error = {"code": INVALID_REQUEST, "message": "Invalid request"}
            case None:
                request_id, error = None, {"code": PARSE_ERROR, "message": "Parse error"}
            case _:
                return
        answer = json.dumps({"jsonrpc": "2.0", "id": request_id, "error": error})
        self.write(f"{answer}\n")


def give_up() -> None:
    log.error("shutdown timed out")
    os._exit(1)
