from typing import Annotated, Literal

from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import CallToolResult, TextContent, ToolAnnotations
from pydantic import BaseModel, Field

from ..server import server

FORECASTS = {"San Francisco": ("Foggy", 58), "New York": ("Sunny", 72), "Tokyo": ("Rain", 65)}

Units = Literal["F", "C"]


class Forecast(BaseModel):
    city: str
    condition: str
    temperature: float
    units: Units


@server.tool(
    title="Weather", annotations=ToolAnnotations(read_only_hint=True, open_world_hint=False)
)
def weather(
    city: Annotated[str, Field(description="The city's name, in any letter case")],
    units: Annotated[Units, Field(description="F for Fahrenheit or C for Celsius")] = "F",
) -> Annotated[CallToolResult, Forecast]:
    """Get a city's weather from fixed sample data, not a live forecast.
    Use it to try this server. It knows only San Francisco, New York and Tokyo.
    """
    name = " ".join(city.split()).title()
    if name not in FORECASTS:
        raise ToolError(f"No forecast available for {city}")
    condition, fahrenheit = FORECASTS[name]
    temperature = fahrenheit if units == "F" else round((fahrenheit - 32) * 5 / 9)
    forecast = Forecast(city=name, condition=condition, temperature=temperature, units=units)
    # A whole result, to give the structured output a text other than its JSON.
    return CallToolResult(
        content=[TextContent(text=f"{name}: {condition}, {temperature}{units}")],
        structured_content=forecast.model_dump(),
    )
