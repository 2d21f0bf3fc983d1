"""Values -> the parts of a request, in OpenAPI's styles. A value can never leave its own part."""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any
from urllib.parse import quote

from mcp.server.mcpserver.exceptions import ToolError

from ..schemas import OMITTED

Values = Mapping[str, Any]
Pair = tuple[str, str]
Encode = Callable[[str], str]

DELIMITERS = {"spaceDelimited": " ", "pipeDelimited": "|", "tabDelimited": "\t"}


@dataclass
class Styled:
    """A value that is not sent in the usual style of its place."""

    value: Any
    style: str
    explode: bool = False


def given(values: Values | None) -> list[tuple[str, Any]]:
    """The entries that have a value. Outside JSON, null cannot be said."""
    return [
        (name, value)
        for name, value in (values or {}).items()
        if (value.value if isinstance(value, Styled) else value) not in (None, OMITTED)
    ]


def plain(value: Any) -> Any:
    """Without what was omitted, and with 2 where pydantic has made 2.0 of it."""
    if isinstance(value, dict):
        return {key: plain(inner) for key, inner in value.items() if inner is not OMITTED}
    if isinstance(value, list):
        return [plain(item) for item in value]
    return int(value) if isinstance(value, float) and value.is_integer() else value


def as_json(value: Any) -> str:
    return json.dumps(plain(value), separators=(",", ":"), ensure_ascii=False, allow_nan=False)


def as_text(value: Any) -> str:
    return value if isinstance(value, str) else as_json(value)


def as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def percent_encode(text: str) -> str:
    return quote(text, safe="!'()*", errors="replace")


def inline(name: str, given_value: Any, encode: Encode) -> str:
    styled = given_value if isinstance(given_value, Styled) else Styled(given_value, "simple")
    value, explode = styled.value, styled.explode
    if styled.style == "json":
        return encode(as_json(value))
    delimiter = encode(DELIMITERS.get(styled.style, "")) or ","
    if isinstance(value, dict):
        between = "=" if explode else delimiter
        parts = [encode(key) + between + encode(as_text(inner)) for key, inner in given(value)]
    else:
        parts = [encode(as_text(item)) for item in as_list(value)]
    if styled.style == "label":
        return "." + ("." if explode else ",").join(parts)
    if styled.style == "matrix":
        prefix = ";" if explode and isinstance(value, dict) else f";{encode(name)}="
        return prefix + (prefix if explode else ",").join(parts)
    return delimiter.join(parts)


def fill_path(template: str, values: Values) -> str:
    def fill(match: re.Match[str]) -> str:
        segment = match[0]
        filled = re.sub(
            r"\{([^{}]+)\}", lambda name: inline(name[1], values[name[1]], percent_encode), segment
        )
        # Some servers decode a slash before they resolve dots, so those are refused there too.
        if not filled or re.search(r"(^|%2F|%5C)\.\.?($|;|%2F|%5C|%3B)", filled):
            raise ToolError(f'{segment} in the path cannot be empty, or hold "." or ".." as a part')
        return filled

    return re.sub(r"(?:\{[^{}]+\}|[^/])+", fill, template)


def pairs(values: Values | None, encode: Encode = percent_encode) -> Iterator[Pair]:
    """For a query, a form or cookies. `encode` is given each name and value, but no comma between."""
    for name, value in given(values):
        styled = value if isinstance(value, Styled) else Styled(value, "form", explode=True)
        if styled.style == "deepObject":
            yield from pairs(dict(bracketed(name, styled.value)), encode)
        elif styled.style == "json" or not styled.explode:
            yield encode(name), inline(name, styled, encode)
        else:
            entries = styled.value if isinstance(styled.value, dict) else {name: styled.value}
            for key, inner in given(entries):
                yield from ((encode(key), encode(as_text(item))) for item in as_list(inner))


def bracketed(name: str, value: Any) -> Iterator[tuple[str, Any]]:
    if isinstance(value, dict | list):
        for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
            yield from bracketed(f"{name}[{key}]", inner)
    else:
        yield name, value


def join_pairs(all_pairs: Iterable[Pair], separator: str) -> str:
    return separator.join(f"{name}={text}" for name, text in all_pairs)


def header_text(name: str, value: Any) -> str:
    text = inline(name, value, str)
    if not re.fullmatch(r"[\t -~]*", text):
        raise ToolError(f"The header {name} takes only one line of ASCII text")
    return text.strip()
