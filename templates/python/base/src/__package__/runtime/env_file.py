"""Reads .env. python-dotenv changes backslashes even in single quotes, which corrupts passwords."""

import os
import re
from pathlib import Path

ASSIGNMENT = re.compile(
    r"""^\s*(?:export\s+)?(\w+)[ \t]*=[ \t]*"""
    r"""(?:(?:"((?:\\[\s\S]|[^"\\])*)"|'([^']*)')[ \t]*(?:#.*)?"""
    r"""|(.*?)[ \t]*(?:(?<=\s)#.*)?)$""",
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
        name: unescape(double_quoted) or single_quoted or bare
        for name, double_quoted, single_quoted, bare in ASSIGNMENT.findall(text)
    }
    for name, value in values.items():
        os.environ[name] = os.environ.get(name) or value


def unescape(text: str) -> str:
    return re.sub(r"""\\([\\"'nrt])""", lambda found: ESCAPES.get(found[1], found[1]), text)
