"""The kinds of request body. Each function gives the bytes and their content type."""

import base64
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import httpx2
from mcp.server.mcpserver.exceptions import ToolError

from ..schemas import OMITTED
from .encode import Values, as_json, as_list, given, join_pairs, pairs

BINARY = "application/octet-stream"

Body = tuple[bytes, str]


@dataclass
class File:
    data: bytes
    filename: str
    content_type: str


def upload(value: Any) -> Any:
    """Files as a tool takes them: from the model, never from this machine's disk.

    Anything else, such as a URL that the API takes in a file's place, stays as it is.
    """
    if isinstance(value, list):
        return [upload(item) for item in value]
    return to_file(value) if isinstance(value, dict) and "content" in value else value


def to_file(file: Mapping[str, str]) -> File:
    data = file["content"].encode()
    if file.get("encoding") == "base64":
        digits = b"".join(data.split())
        try:
            data = base64.b64decode(digits + b"=" * (-len(digits) % 4), validate=True)
        except ValueError:
            raise ToolError("The file's content is not base64") from None
    content_type = file.get("content_type", "")
    is_one_line = re.fullmatch(r"[ -~]+", content_type)
    return File(data, file.get("filename") or "file", content_type if is_one_line else BINARY)


def json_body(value: Any, content_type: str = "application/json") -> Body | None:
    return None if value is OMITTED else (as_json(value).encode(), content_type)


def form_body(fields: Values | None) -> Body | None:
    text = join_pairs(pairs(fields), "&")
    return None if fields is None else (text.encode(), "application/x-www-form-urlencoded")


def raw_body(content: str | File | None, content_type: str = "") -> Body | None:
    if isinstance(content, File):
        return content.data, content_type or content.content_type
    return None if content is None else (content.encode(), content_type or BINARY)


def multipart_body(fields: Values | None) -> Body | None:
    parts: list[tuple[str, tuple[str | None, bytes, str | None]]] = []
    for name, value in given(fields):
        for item in as_list(value):
            if isinstance(item, File):
                parts.append((name, (item.filename, item.data, item.content_type)))
            elif isinstance(item, dict):
                parts.append((name, (None, as_json(item).encode(), "application/json")))
            else:
                parts += [
                    (key, (None, text.encode(), None)) for key, text in pairs({name: item}, str)
                ]
    if not parts:
        return None if fields is None else (b"--empty--\r\n", "multipart/form-data; boundary=empty")
    encoded = httpx2.Request("POST", "/", files=parts)
    return encoded.read(), encoded.headers["Content-Type"]
