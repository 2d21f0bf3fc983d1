"""Serves both clients that open with `initialize` and those of revision 2026-07-28."""

import os

import anyio

from .log import configure_logging
from .runtime.cancellable import running_in_threads
from .runtime.streams import ProtocolStreams
from .server import load_features, server


def main() -> None:
    configure_logging()
    streams = ProtocolStreams()
    load_features()
    anyio.run(streams.serve, server)
    # The shutdown work is done, and Python would wait for a `def` tool that is still blocked.
    if running_in_threads:
        os._exit(0)
