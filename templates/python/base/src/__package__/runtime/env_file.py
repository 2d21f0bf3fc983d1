"""Reads .env. python-dotenv changes backslashes even in single quotes, which corrupts passwords."""

import os
import re
from pathlib import Path

QUOTED = r"""'[^']*'|"(?:\\[\s\S]|[^"\\])*"|`[^`]*`"""
ASSIGNMENT = re.compile(
    rf"^[ \t]*(?:export[ \t]+)?([\w.-]+)[ \t]*=(?:[ \t]*({QUOTED})[ \t]*(?:#.*)?|(.*))$",
    re.MULTILINE,
)
ESCAPES = {"n": "\n", "r": "\r", "t": "\t"}


def load_env_file(file: Path) -> None:
    """Set the file's variables, unless they already have a value."""
    try:
        text = file.read_text(encoding="utf-8-sig") if file.is_file() else ""
    except UnicodeDecodeError:
        raise SystemExit(f"{file} is not UTF-8 text. Save it as UTF-8.") from None
    values = {
        name: unquote(quoted) if quoted else bare_value(bare)
        for name, quoted, bare in ASSIGNMENT.findall(text)
    }
    for name, value in values.items():
        os.environ[name] = os.environ.get(name) or value


def unquote(value: str) -> str:
    if not value.startswith('"'):
        return value[1:-1]
    return re.sub(r"""\\([\\"'nrt])""", lambda found: ESCAPES.get(found[1], found[1]), value[1:-1])


def bare_value(text: str) -> str:
    """Without its comment, and without quotes around text that holds more of them."""
    value = re.sub(r"[ \t]#.*", "", text).strip()
    return re.sub(r"""^(["'`])(.*)\1$""", r"\2", value)
