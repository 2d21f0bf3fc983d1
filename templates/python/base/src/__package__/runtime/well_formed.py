"""Replaces what JSON in UTF-8 cannot carry: half an emoji with U+FFFD, and NaN with null."""

import logging
import re
from dataclasses import replace
from math import isfinite
from typing import Any

from mcp import MCPError
from mcp.server.context import CallNext, HandlerResult, ServerRequestContext
from mcp.types import INTERNAL_ERROR
from pydantic import BaseModel, ValidationError

SURROGATE = re.compile("[\ud800-\udfff]")

log = logging.getLogger(__name__)


def well_formed(value: Any, *, numbers: bool = True) -> Any:
    if isinstance(value, str) and SURROGATE.search(value):
        return SURROGATE.sub("\ufffd", value)
    if numbers and isinstance(value, float) and not isfinite(value):
        return None
    if type(value) in (list, tuple):
        return type(value)(well_formed(item, numbers=numbers) for item in value)
    if type(value) is dict:
        return dict(well_formed(item, numbers=numbers) for item in value.items())
    if isinstance(value, BaseModel):
        fields = {name: well_formed(field) for name, field in value}
        changed = {name: fields[name] for name, field in value if fields[name] is not field}
        return value.model_copy(update=changed)
    return value


async def well_formed_messages(
    ctx: ServerRequestContext[Any, Any], call_next: CallNext
) -> HandlerResult:
    """A middleware. An answer that the SDK cannot encode would end the server."""
    try:
        params = well_formed(ctx.params, numbers=False)
        result: HandlerResult = well_formed(await call_next(replace(ctx, params=params)))
    except MCPError as error:
        error.error = well_formed(error.error)
        raise
    except ValidationError:
        raise
    except Exception as error:
        log.exception("request crashed", extra={"method": ctx.method})
        raise MCPError(INTERNAL_ERROR, "Internal error") from error
    return result
