"""Masks secrets in text."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise
from urllib.parse import quote, unquote

MASK = "[redacted]"

SHORTEST_ANYWHERE = 4
"""Anything shorter is masked only where it stands alone, or it would garble words."""

SHORTEST_WORD = 8
"""A shorter word of a secret may well be an ordinary one."""

LINE_BREAK = r"[\r\n]|\\[rn]"
PASSWORD = r"(?i)://[^:/]*:(.+)@|\b(?:password|pwd)=([^&;\s]+)"
# Not inside a word, or a number such as a time. The n of an escaped line break is no letter.
ALONE_BEFORE = r"(?:(?<!\w)(?<!\d[-:.])|(?<=\\[nrt]))"
ALONE_AFTER = r"(?!\w|[-:.]\d)"


def create_redactor(secrets: Iterable[str]) -> Callable[[str], str]:
    """Give a function that masks these secrets in a text."""
    parts = {part for secret in secrets for part in parts_of(secret) if part}
    forms = sorted({form for part in parts for form in spellings_of(part)}, key=len, reverse=True)

    def redact(text: str) -> str:
        for form in forms:
            if len(form) < SHORTEST_ANYWHERE:
                text = re.sub(ALONE_BEFORE + re.escape(form) + ALONE_AFTER, MASK, text)
            else:
                text = text.replace(form, MASK)
        return text

    return redact


def parts_of(secret: str) -> Iterator[str]:
    """A key is often printed line by line, and a connection string's password by itself."""
    yield secret.strip()
    for line in re.split(LINE_BREAK, secret):
        if len(line.strip()) >= SHORTEST_ANYWHERE:
            yield line.strip()
        # pprint breaks a long line at any space.
        words = line.split()
        pairs = map(" ".join, pairwise(words))
        yield from (part for part in (*words, *pairs) if len(part) >= SHORTEST_WORD)
    for in_url, named in re.findall(PASSWORD, secret):
        yield from (in_url or named, unquote(in_url or named))


def spellings_of(text: str) -> list[str]:
    """As it is, in a URL, and between each kind of quotes."""
    in_repr = repr(text)[1:-1]
    in_json = [json.dumps(text, ensure_ascii=escaped)[1:-1] for escaped in (True, False)]
    return [text, quote(text, safe=""), in_repr, in_repr.replace("'", "\\'"), *in_json]
