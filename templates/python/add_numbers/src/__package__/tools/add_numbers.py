import math
from typing import Annotated

from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations
from pydantic import BaseModel, Field

from ..server import server


class Sum(BaseModel):
    result: float


@server.tool(
    title="Add numbers", annotations=ToolAnnotations(read_only_hint=True, open_world_hint=False)
)
def add_numbers(
    a: Annotated[float, Field(description="The first number")],
    b: Annotated[float, Field(description="The number to add to it")],
) -> Sum:
    """Add two numbers. Use it when a sum must be right. It keeps about 15 significant digits."""
    result = a + b
    if not math.isfinite(result):
        raise ToolError("The result is not a finite number")
    return Sum(result=result)
