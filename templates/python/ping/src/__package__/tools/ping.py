from mcp.types import ToolAnnotations
from pydantic import BaseModel

from ..server import server


class Pong(BaseModel):
    ok: bool
    message: str


@server.tool(title="Ping", annotations=ToolAnnotations(read_only_hint=True, open_world_hint=False))
def ping() -> Pong:
    """Check that this server is running. Use it to test the connection. It does nothing else."""
    return Pong(ok=True, message="pong")
