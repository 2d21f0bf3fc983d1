"""Also the worked example of calling this server from a program of your own."""

import json
import sys
from pathlib import Path

from mcp import Client, StdioServerParameters, stdio_client
from mcp.types import CallToolResult, TextContent

LAUNCHER = Path(__file__).parent.parent / "src" / "launch.py"


def connect(
    env: dict[str, str] | None = None, *, env_file: bool = False, legacy: bool = False
) -> Client:
    """Start the server as a desktop app would: `async with connect() as client`.

    With `env_file`, the server reads .env, and so may reach real services.
    A legacy client opens with `initialize`, as those from before revision 2026-07-28 do.
    """
    env = {"MCP_SKIP_ENV_FILE": "0" if env_file else "1", **(env or {})}
    server = StdioServerParameters(command=sys.executable, args=[str(LAUNCHER)], env=env)
    return Client(stdio_client(server), mode="legacy" if legacy else "auto")


def text_of(result: CallToolResult) -> str:
    return "".join(part.text for part in result.content if isinstance(part, TextContent))


def error_of(result: CallToolResult) -> str:
    """The message of a tool's expected failure."""
    assert result.is_error
    return str(json.loads(text_of(result))["error"])
