"""What every tool gets: checked arguments, logging, error results and tidy schemas."""

import inspect
import json
import logging
import secrets
import sys
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, redirect_stdout
from copy import deepcopy
from typing import Any

from mcp.server import MCPServer
from mcp.server.mcpserver import Context
from mcp.server.mcpserver.exceptions import ToolError, UnexpectedToolError
from mcp.types import CallToolResult, InputRequiredResult, TextContent, Tool
from pydantic import ValidationError

from .arguments import normalize_arguments, refusal
from .log import call_fields
from .settings import redact

log = logging.getLogger(__name__)


class Server(MCPServer[None]):
    async def call_tool(
        self, name: str, arguments: dict[str, Any], context: Context[None, Any] | None = None
    ) -> CallToolResult | InputRequiredResult:
        call_id = secrets.token_hex(4)
        call_fields.set({"tool": name, "callId": call_id})
        started = time.monotonic()

        def elapsed() -> dict[str, int]:
            return {"ms": round((time.monotonic() - started) * 1000)}

        try:
            if tool := self._tool_manager.get_tool(name):
                arguments = normalize_arguments(arguments, tool.parameters)
            result = await super().call_tool(name, arguments, context)
        except UnexpectedToolError as error:
            log.error("call crashed", exc_info=error.__cause__, extra=elapsed())
            return failure(
                f"Internal error. The server's log has the details, under call {call_id}.", context
            )
        except ToolError as error:
            message = describe(error.__cause__ or error)
            log.warning("call failed", extra={**elapsed(), "error": message})
            return failure(message, context)
        log.info("call succeeded", extra=elapsed())
        return result

    def add_tool(
        self, fn: Callable[..., Any], name: str | None = None, *args: Any, **kwargs: Any
    ) -> None:
        name = name or fn.__name__
        # The SDK would keep the first, and the second would silently never run.
        if self._tool_manager.get_tool(name):
            raise ValueError(f"Tool {name} is already registered")
        super().add_tool(fn, name, *args, **kwargs)
        # The SDK reads text such as "null" as JSON, unless the field is marked str. The mark does
        # not change the validator, which is already built.
        if tool := self._tool_manager.get_tool(name):
            for field in tool.fn_metadata.arg_model.model_fields.values():
                field.annotation = str

    async def list_tools(self) -> list[Tool]:
        tools = await super().list_tools()
        for tool in tools:
            tool.description = inspect.cleandoc(tool.description or "")
            for parameter in tool.input_schema.get("properties", {}).values():
                optional_not_nullable(parameter)
            models = tool.input_schema.pop("$defs", {})
            tidy(tool.input_schema, models)
            if "#/$defs/" in json.dumps(tool.input_schema):
                tool.input_schema["$defs"] = models
            tidy(tool.output_schema, {})
        return tools


def describe(error: BaseException) -> str:
    if not isinstance(error, ValidationError):
        return str(error)
    issues = (f"{'.'.join(map(str, issue['loc']))}: {issue['msg']}" for issue in error.errors())
    return str(refusal("; ".join(issues)))


def failure(message: str, context: Context[None, Any] | None) -> CallToolResult:
    text = json.dumps({"ok": False, "error": redact(message)}, ensure_ascii=False)
    client = context.session.client_params if context else None
    # Gemini CLI checks any JSON text against the output schema, and would report only the mismatch.
    if client and client.client_info.name == "gemini-cli-mcp-client":
        text = f"Error: {redact(message)}"
    return CallToolResult(content=[TextContent(text=text)], is_error=True)


def tidy(schema: object, models: dict[str, Any]) -> None:
    """Write these models out in place and drop pydantic's titles, for hosts that take no more."""
    if not isinstance(schema, dict):
        return
    if (name := schema.get("$ref", "").removeprefix("#/$defs/")) in models:
        del schema["$ref"]
        schema.update(deepcopy(models[name]) | schema)
        # A model that holds itself keeps its reference.
        models = {other: model for other, model in models.items() if other != name}
    schema.pop("title", None)
    if "const" in schema:
        schema["enum"] = [schema.pop("const")]
    for inner in (*schema.get("properties", {}).values(), *schema.get("anyOf", ())):
        tidy(inner, models)
    for keyword in ("items", "additionalProperties"):
        tidy(schema.get(keyword), models)
    for model in schema.get("$defs", {}).values():
        tidy(model, {})


def optional_not_nullable(parameter: dict[str, Any]) -> None:
    """List `x: T | None = None` as an optional T, since some hosts reject a union with null."""
    match parameter:
        case {"anyOf": [inner, {"type": "null"}], "default": None}:
            del parameter["anyOf"], parameter["default"]
            parameter.update(inner | parameter)


@asynccontextmanager
async def prints_to_stderr(_: MCPServer[None]) -> AsyncIterator[None]:
    """stdout carries the protocol, so a stray print, yours or a library's, must not reach it."""
    with redirect_stdout(sys.stderr):
        yield
