"""JSON lines on stderr, without any secret. Log with `logging.getLogger(__name__)` as usual."""

import io
import json
import logging
import sys
from contextlib import suppress
from contextvars import ContextVar
from datetime import datetime, timezone
from math import isfinite

from .settings import redact, settings

call_fields: ContextVar[dict[str, str]] = ContextVar("call_fields")
"""What each line logged during a tool call carries."""

STANDARD_FIELDS = {*vars(logging.makeLogRecord({})), "message"}
MAX_DEPTH = 4
"""Deeper values are logged as text, so that one which holds itself comes to an end."""


class JsonFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        entry = {
            "time": f"{datetime.now(timezone.utc).isoformat(timespec='milliseconds')[:23]}Z",
            "level": record.levelname.lower().replace("warning", "warn"),
            "message": record.getMessage(),
            **call_fields.get({}),
            **{key: value for key, value in vars(record).items() if key not in STANDARD_FIELDS},
        }
        if record.exc_info:
            entry["error"] = self.formatException(record.exc_info)
        return json.dumps(loggable(entry))


def loggable(value: object, depth: int = 0) -> object:
    """The value as JSON's types, as far as it has them. Anything else is logged as its text."""
    if value is None or isinstance(value, int) or isinstance(value, float) and isfinite(value):
        return value if redact(str(value)) == str(value) else redact(str(value))
    if isinstance(value, dict) and depth < MAX_DEPTH:
        return {redact(str(key)): loggable(inner, depth + 1) for key, inner in value.items()}
    if isinstance(value, list | tuple) and depth < MAX_DEPTH:
        return [loggable(inner, depth + 1) for inner in value]
    return redact(str(value))


class RedactedStream(io.TextIOWrapper):
    def write(self, text: str) -> int:
        # A print must not fail because the client has gone.
        with suppress(OSError):
            super().write(redact(text))
        return len(text)


def configure_logging() -> None:
    # It keeps the plain stderr: a log line is masked value by value, so that it stays JSON.
    handler = logging.StreamHandler(sys.__stderr__)
    handler.setFormatter(JsonFormatter())
    # Clients save all of stderr, so a stray print or a traceback must not hold a secret either.
    stderr = io.FileIO(2, "w", closefd=False)
    sys.stderr = RedactedStream(
        io.BufferedWriter(stderr), "utf-8", "backslashreplace", line_buffering=True
    )
    logging.basicConfig(level=settings.LOG_LEVEL.upper(), handlers=[handler], force=True)
    # It would log each request's whole URL, which may hold a key.
    logging.getLogger("httpx2").setLevel(logging.WARNING)
