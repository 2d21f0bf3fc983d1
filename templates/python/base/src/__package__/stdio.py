"""Serves both clients that open with `initialize` and those of revision 2026-07-28."""

from .server import load_features, server


def main() -> None:
    load_features()
    server.run()
