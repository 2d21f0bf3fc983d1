"""What every tool gets: checked arguments, logging, error results and tidy schemas."""

import asyncio
import json
import logging
import secrets
import time
from collections.abc import Callable
from typing import Any

from mcp import MCPError
from mcp.server import MCPServer
from mcp.server.mcpserver import Context
from mcp.server.mcpserver.exceptions import ToolError, UnexpectedToolError
from mcp.types import (
    INVALID_PARAMS,
    CallToolResult,
    GetPromptResult,
    InputRequiredResult,
    Prompt,
    TextContent,
    Tool,
)
from pydantic import ValidationError

from ..log import call_fields
from ..settings import redact
from .arguments import normalize_arguments, refusal
from .cancellable import cancellable
from .listing import tidy_prompt, tidy_tool
from .schema_forms import Schema
from .well_formed import well_formed_messages

log = logging.getLogger(__name__)


class Server(MCPServer[None]):
    def __init__(self, name: str, **options: Any) -> None:
        self.input_schemas: dict[str, Schema] = {}
        super().__init__(name, **options)
        self.middleware.append(well_formed_messages)

    def add_tool(
        self, fn: Callable[..., Any], name: str | None = None, *args: Any, **kwargs: Any
    ) -> None:
        name = name or fn.__name__
        # The SDK would keep the first, and the second would silently never run.
        if name in self.input_schemas:
            raise ValueError(f"Tool {name} is already registered")
        super().add_tool(cancellable(fn), name, *args, **kwargs)
        # The SDK reads text such as "null" as JSON unless the field is marked str, and has no
        # public switch for that. The mark does not change the validator, which is already built.
        if tool := self._tool_manager.get_tool(name):
            self.input_schemas[name] = tool.parameters
            for field in tool.fn_metadata.arg_model.model_fields.values():
                field.annotation = str

    def remove_tool(self, name: str) -> None:
        super().remove_tool(name)
        self.input_schemas.pop(name, None)

    async def list_tools(self) -> list[Tool]:
        return [tidy_tool(tool) for tool in await super().list_tools()]

    async def call_tool(
        self, name: str, arguments: dict[str, Any], context: Context[None, Any] | None = None
    ) -> CallToolResult | InputRequiredResult:
        call_id = secrets.token_hex(4)
        call_fields.set({"tool": name, "callId": call_id})
        started = time.monotonic()

        def elapsed() -> dict[str, int]:
            return {"ms": round((time.monotonic() - started) * 1000)}

        try:
            if name in self.input_schemas:
                arguments = normalize_arguments(arguments, self.input_schemas[name])
            elif all(tool.name != name for tool in await super().list_tools()):
                raise MCPError(INVALID_PARAMS, f"Unknown tool: {name}")
            result = await super().call_tool(name, arguments, context)
        except asyncio.CancelledError:
            log.info("call cancelled", extra=elapsed())
            raise
        except MCPError as error:
            log.warning("call failed", extra={**elapsed(), "error": error.message})
            raise
        except UnexpectedToolError as error:
            log.error("call crashed", exc_info=error.__cause__, extra=elapsed())
            return failure(
                f"Internal error. The server's log has the details, under call {call_id}.", context
            )
        except ToolError as error:
            message = describe(error.__cause__ or error)
            log.warning("call failed", extra={**elapsed(), "error": message})
            return failure(message, context)
        if isinstance(result, InputRequiredResult):
            log.info("call needs input", extra=elapsed())
        elif result.is_error:
            log.warning("call failed", extra=elapsed())
        else:
            log.info("call succeeded", extra=elapsed())
        return result

    async def list_prompts(self) -> list[Prompt]:
        return [tidy_prompt(prompt) for prompt in await super().list_prompts()]

    async def get_prompt(
        self,
        name: str,
        arguments: dict[str, Any] | None = None,
        context: Context[None, Any] | None = None,
    ) -> GetPromptResult | InputRequiredResult:
        """The SDK reports the client's mistakes as internal errors."""
        prompts = {prompt.name: prompt.arguments or [] for prompt in await super().list_prompts()}
        if name not in prompts:
            raise MCPError(INVALID_PARAMS, f"Unknown prompt: {name}")
        for argument in prompts[name]:
            if argument.required and argument.name not in (arguments or {}):
                raise MCPError(INVALID_PARAMS, f"Missing argument: {argument.name}")
        return await super().get_prompt(name, arguments, context)


def describe(error: BaseException) -> str:
    if not isinstance(error, ValidationError):
        return str(error)
    issues = (f"{'.'.join(map(str, issue['loc']))}: {issue['msg']}" for issue in error.errors())
    return str(refusal("; ".join(issues)))


def failure(message: str, context: Context[None, Any] | None) -> CallToolResult:
    text = json.dumps({"ok": False, "error": redact(message)}, ensure_ascii=False)
    # Gemini CLI checks any JSON text against the output schema, and would report only the mismatch.
    if context and client_name(context) == "gemini-cli-mcp-client":
        text = f"Error: {redact(message)}"
    return CallToolResult(content=[TextContent(text=text)], is_error=True)


def client_name(context: Context[None, Any]) -> str | None:
    if client := context.session.client_params:
        return str(client.client_info.name)
    # Over HTTP, the session id stands in for the client's name.
    return (context.headers or {}).get("mcp-session-id")
