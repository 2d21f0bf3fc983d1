"""Fills in the settings from the environment and .env."""

import os
from typing import Annotated, Literal, TypeVar

from mcp.server.mcpserver.exceptions import ToolError
from pydantic import BaseModel, BeforeValidator, SecretStr, ValidationError

from .env_file import load_env_file
from .package import PROJECT_ROOT

Model = TypeVar("Model", bound=BaseModel)

ENV_FILE = PROJECT_ROOT / ".env"
PROXY_VARIABLES = ("HTTPS_PROXY", "HTTP_PROXY", "ALL_PROXY")

LOG_SYNONYMS = {"trace": "debug", "warning": "warn", "critical": "error", "fatal": "error"}
"""Other programs' words for the levels, since some clients pass on the shell's variables."""


def level_named(text: str) -> str:
    word = text.strip().lower()
    return LOG_SYNONYMS.get(word, word)


LogLevel = Annotated[Literal["debug", "info", "warn", "error"], BeforeValidator(level_named)]


def keep_loopback_direct() -> None:
    """A proxy cannot reach this machine's own servers."""
    if any(os.environ.get(name) or os.environ.get(name.lower()) for name in PROXY_VARIABLES):
        given = os.environ.get("no_proxy") or os.environ.get("NO_PROXY", "")  # noqa: SIM112
        if given != "*":
            os.environ["no_proxy"] = f"{given},localhost,127.0.0.1,::1".lstrip(",")  # noqa: SIM112


def read_settings(model: type[Model]) -> Model:
    # Tests set it, so that they do not reach real services.
    if os.environ.get("MCP_SKIP_ENV_FILE") != "1":
        load_env_file(ENV_FILE)
    keep_loopback_direct()
    # An empty variable counts as unset.
    given = {name: os.environ[name] for name in model.model_fields if os.environ.get(name)}
    try:
        return model.model_validate(given)
    except ValidationError as error:
        problems = (f"{'.'.join(map(str, one['loc']))}: {one['msg']}" for one in error.errors())
        raise SystemExit("\n".join([f"Check {ENV_FILE} and the environment:", *problems])) from None


def required_value(settings: BaseModel, name: str) -> str:
    value = getattr(settings, name)
    if value is None:
        raise ToolError(
            f"{name} is not set. Add it to {ENV_FILE}, "
            "or to this server's settings in the client, and restart the server."
        )
    return value.get_secret_value() if isinstance(value, SecretStr) else str(value)
