"""Serves both clients that open with `initialize` and those of revision 2026-07-28."""

import anyio

from .log import configure_logging
from .runtime.streams import ProtocolStreams
from .server import load_features, server


def main() -> None:
    configure_logging()
    streams = ProtocolStreams()
    load_features()
    anyio.run(streams.serve, server)
