"""A response -> what the model reads. It is passed on whatever its shape, but never past a size."""

import base64
import json
import re

import httpx2
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import CallToolResult, ImageContent, TextContent

from .encode import percent_encode

MAX_CHARACTERS = 50_000
MAX_ERROR_CHARACTERS = 2000
MAX_BYTES = 750_000
"""As base64, an image of this size is 1 MB, which is all that some clients take."""
SHORTEST_SECRET = 4
"""Hiding a shorter secret would damage ordinary text."""
USEFUL_HEADERS = ("link", "location", "retry-after", "x-total-count", "x-next-page")
"""What a model needs, for the next page or for what it has just made."""
IMAGES = ("image/png", "image/jpeg", "image/gif", "image/webp")


async def to_result(method: str, response: httpx2.Response, secrets: list[str]) -> CallToolResult:
    data = await read_up_to_limit(response)
    is_whole = len(data) <= MAX_BYTES
    kind = response.headers.get("content-type", "").split(";")[0].strip().lower()
    status = hide(f"{response.status_code} {response.reason_phrase}".strip(), secrets)
    headers = "\n".join(
        f"{name}: {value}"
        for name, value in sorted(response.headers.items())
        if name in USEFUL_HEADERS or (method in ("HEAD", "OPTIONS") and "cookie" not in name)
    )
    notes = [hide(headers, secrets)[:MAX_ERROR_CHARACTERS]]
    text = hide(data.decode(response.encoding or "utf-8", "replace").lstrip("\ufeff"), secrets)

    if not response.is_success:
        message = "" if "\0" in text else compact(text).strip()[:MAX_ERROR_CHARACTERS]
        if response.has_redirect_location:
            notes.insert(
                0, "The redirect was not followed: it leaves the API's origin, or goes in circles."
            )
        first = f"The API answered {status}{message and f': {message}'}"
        raise ToolError("\n".join([first, *filter(None, notes)]))
    if kind in IMAGES and is_whole and data:
        image = ImageContent(data=base64.b64encode(data).decode(), mime_type=kind)
        return CallToolResult(content=[image])

    is_text = re.search(r"^text/|[/+-](json|xml|yaml)$", kind) or not re.search(
        "[\0\ufffd]", text[:1000]
    )
    if not data:
        text = f"The API answered {status}, with an empty body."
    elif not is_text:
        size = len(data) if is_whole else f"more than {MAX_BYTES}"
        text = (
            f"The API answered with {size} bytes of {kind or 'binary data'}, which cannot be shown."
        )
    else:
        text = compact(text) if kind.endswith("json") else text
        if not is_whole or len(text) > MAX_CHARACTERS:
            text = text[:MAX_CHARACTERS]
            notes.append(
                f"The response was cut after {len(text)} characters. "
                "To get less, pass a filter, a smaller page size or fewer fields, or ask for one item."
            )
    return CallToolResult(content=[TextContent(text=part) for part in (text, *filter(None, notes))])


async def read_up_to_limit(response: httpx2.Response) -> bytearray:
    data = bytearray()
    async for chunk in response.aiter_bytes():
        data += chunk
        if len(data) > MAX_BYTES:
            break
    return data


def compact(text: str) -> str:
    """Drop JSON's indentation, which costs tokens. Parsing it would change how numbers are written."""
    if not text.lstrip().startswith(("{", "[")):
        return text
    return re.sub(r"(?<=[{\[,])\r?\n[ \t]*|\r?\n[ \t]*(?=[}\]])", "", text)


def hide(text: str, secrets: list[str]) -> str:
    """An API may echo a credential, as it is or escaped for JSON or a URL."""
    forms: list[str] = []
    for secret in secrets:
        if len(secret) >= SHORTEST_SECRET:
            in_json, in_url = json.dumps(secret)[1:-1], percent_encode(secret)
            forms += [
                secret,
                in_json,
                in_json.replace("/", "\\/"),
                in_url,
                in_url.replace("%20", "+"),
            ]
    for form in sorted(forms, key=len, reverse=True):
        text = text.replace(form, "[redacted]")
    return text
