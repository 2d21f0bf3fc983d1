"""Also the worked example of calling this server from a program of your own."""

import json
import sys
from collections.abc import Callable
from pathlib import Path

from mcp import Client, StdioServerParameters, stdio_client
from mcp.types import CallToolResult, ElicitRequestParams, ElicitResult, TextContent

LAUNCHER = Path(__file__).parent.parent / "src" / "launch.py"


def connect(
    env: dict[str, str] | None = None,
    *,
    env_file: bool = False,
    legacy: bool = False,
    on_elicit: Callable[[str], ElicitResult] | None = None,
) -> Client:
    """Start the server as a desktop app would: `async with connect() as client`.

    With `env_file`, the server reads .env, and so may reach real services.
    A legacy client opens with `initialize`, as those from before revision 2026-07-28 do.
    `on_elicit` answers the server's questions for the user. Without it, the client cannot ask.
    """

    async def answer(context: object, params: ElicitRequestParams) -> ElicitResult:
        assert on_elicit
        return on_elicit(params.message)

    env = {"MCP_SKIP_ENV_FILE": "0" if env_file else "1", **(env or {})}
    server = StdioServerParameters(command=sys.executable, args=[str(LAUNCHER)], env=env)
    return Client(
        stdio_client(server),
        mode="legacy" if legacy else "auto",
        elicitation_callback=answer if on_elicit else None,
    )


def text_of(result: CallToolResult) -> str:
    return "".join(part.text for part in result.content if isinstance(part, TextContent))


def error_of(result: CallToolResult) -> str:
    """The message of a tool's expected failure."""
    assert result.is_error
    return str(json.loads(text_of(result))["error"])
