"""Asks the user before a destructive step."""

from collections.abc import Awaitable, Callable
from typing import TypeVar

from mcp import MCPError
from mcp.server.mcpserver import Context
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ElicitRequest, ElicitRequestFormParams, ElicitResult, InputRequiredResult

Result = TypeVar("Result")

FORM = {
    "type": "object",
    "properties": {"confirm": {"type": "boolean", "title": "Yes, go ahead"}},
    "required": ["confirm"],
}


async def confirm(
    context: Context, message: str, step: Callable[[], Awaitable[Result]]
) -> Result | InputRequiredResult:
    """Ask the user, and run `step` only after a yes. Return its result from the tool.

    A client may call the tool again with the answer, so code outside `step` can run twice.
    """
    modes = context.client_capabilities.elicitation if context.client_capabilities else None
    if modes is None or (modes.url is not None and modes.form is None):
        raise ToolError(
            "Nothing was done. This needs the user's confirmation, "
            "and this client cannot ask for it."
        )
    if (context.protocol_version or "") >= "2026-07-28":
        # The question is its own key, so an answer counts only for the question that was asked.
        answer = (context.input_responses or {}).get(message)
    else:
        answer = await ask(context, message)
    if not isinstance(answer, ElicitResult):
        form = ElicitRequestFormParams(message=message, requested_schema=FORM)
        return InputRequiredResult(input_requests={message: ElicitRequest(params=form)})
    if answer.action != "accept" or (answer.content or {}).get("confirm") is not True:
        raise ToolError("Nothing was done. The user did not confirm.")
    return await step()


async def ask(context: Context, message: str) -> ElicitResult:
    """An earlier client is asked in the middle of the call."""
    session = context.request_context.session
    try:
        return await session.elicit_form(message, FORM, context.request_id)
    except MCPError as error:
        raise ToolError(f"Nothing was done. Asking the user failed: {error}") from None
