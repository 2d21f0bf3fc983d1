import math
from typing import Annotated

from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations
from pydantic import BaseModel, Field

from ..server import server


class Quotient(BaseModel):
    result: float


@server.tool(
    title="Divide", annotations=ToolAnnotations(read_only_hint=True, open_world_hint=False)
)
def divide(
    a: Annotated[float, Field(description="The number to divide")],
    b: Annotated[float, Field(description="The number to divide by, which must not be 0")],
) -> Quotient:
    """Divide one number by another. Use it for a ratio or a share.
    It keeps about 15 significant digits.
    """
    if b == 0:
        raise ToolError("division by zero")
    result = a / b
    if not math.isfinite(result):
        raise ToolError("The result is not a finite number")
    return Quotient(result=result)
