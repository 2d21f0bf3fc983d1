"""The HTTP settings are checked here and not in settings.py, so they cannot stop a stdio start."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated

from pydantic import (
    AfterValidator,
    AnyHttpUrl,
    BaseModel,
    BeforeValidator,
    Field,
    SecretStr,
    ValidationError,
)

LOOPBACK = re.compile(r"localhost|127(\.\d+){3}|::1|\[::1\]")


class ConfigError(Exception):
    pass


def hostname(value: str) -> str:
    """From a name, an address or a whole URL."""
    if "*" in value:
        raise ValueError("Name each host: there are no wildcards")
    return AnyHttpUrl(value if "://" in value else f"http://{value}").host or ""


def bare_address(value: str) -> str:
    return re.sub(r"^\[(.+)\]$", r"\1", value.lower())


def secure_url(value: str) -> str:
    url = AnyHttpUrl(value)
    if url.scheme != "https" and not LOOPBACK.fullmatch(url.host or ""):
        raise ValueError("Must be an https URL, or an http one on loopback")
    return value


def header_safe(secret: SecretStr) -> SecretStr:
    token = secret.get_secret_value().strip()
    if not re.fullmatch(r"[!-~]+", token):
        raise ValueError("Must be ASCII, without spaces")
    return SecretStr(token)


Listed = BeforeValidator(lambda text: text.replace(",", " ").split())
SecureUrl = Annotated[str, AfterValidator(secure_url)]


class HttpSettings(BaseModel, str_strip_whitespace=True):
    HOST: Annotated[str, Field(min_length=1), AfterValidator(bare_address)] = "127.0.0.1"
    PORT: Annotated[int, Field(ge=0, le=65535)] = 3000
    MCP_ALLOWED_HOSTS: Annotated[list[Annotated[str, AfterValidator(hostname)]], Listed] = []
    MCP_AUTH_TOKEN: Annotated[SecretStr, AfterValidator(header_safe)] | None = None
    MCP_OAUTH_ISSUER: SecureUrl = ""
    MCP_OAUTH_JWKS_URL: SecureUrl = ""
    MCP_OAUTH_RESOURCE: SecureUrl = ""
    MCP_OAUTH_AUDIENCE: str = ""
    MCP_OAUTH_SCOPES: Annotated[list[str], Listed] = []
    MCP_ALLOW_UNAUTHENTICATED: bool = False


@dataclass(frozen=True)
class OAuth:
    issuer: str
    jwks_url: str
    resource: str
    """The URL at which clients reach this server."""
    audience: str
    scopes: list[str]


@dataclass(frozen=True)
class Config:
    host: str
    port: int
    hostnames: list[str]
    """The names that a request's Host and Origin may have."""
    token: SecretStr | None
    oauth: OAuth | None


def read_config(settings: Mapping[str, object]) -> Config:
    try:
        given = HttpSettings.model_validate({k: v for k, v in settings.items() if v is not None})
    except ValidationError as error:
        problems = (f"{problem['loc'][0]}: {problem['msg']}" for problem in error.errors())
        raise ConfigError("\n".join(problems).replace("Value error, ", "")) from None
    host, token, oauth = given.HOST, given.MCP_AUTH_TOKEN, read_oauth(given)
    check_authorization(given, oauth)

    hostnames = ["localhost", "127.0.0.1", "[::1]", *given.MCP_ALLOWED_HOSTS]
    if host not in ("0.0.0.0", "::"):
        hostnames.append(f"[{host}]" if ":" in host else host)
    if oauth:
        hostnames.append(hostname(oauth.resource))
    return Config(host, given.PORT, hostnames, token, oauth)


def check_authorization(given: HttpSettings, oauth: OAuth | None) -> None:
    choices = {
        "MCP_AUTH_TOKEN": given.MCP_AUTH_TOKEN,
        "MCP_OAUTH_*": oauth,
        "MCP_ALLOW_UNAUTHENTICATED": given.MCP_ALLOW_UNAUTHENTICATED,
    }
    kinds = [name for name, value in choices.items() if value]
    if len(kinds) > 1:
        raise ConfigError(f"Set only one of {' and '.join(kinds)}, in .env and the environment.")
    if given.MCP_AUTH_TOKEN or oauth:
        return

    # A public name means a proxy or a tunnel, which reaches as far as a public address does.
    names = (given.HOST, *given.MCP_ALLOWED_HOSTS)
    if exposed := [name for name in names if not LOOPBACK.fullmatch(name)]:
        raise ConfigError(
            f"Refusing to serve {exposed[0]}, which is beyond loopback, without authorization. "
            "Set MCP_AUTH_TOKEN or MCP_OAUTH_ISSUER, or unset HOST and MCP_ALLOWED_HOSTS."
        )
    if not given.MCP_ALLOW_UNAUTHENTICATED:
        raise ConfigError(
            "Refusing to serve without authorization. Set MCP_AUTH_TOKEN to a long random value, "
            "in .env or the environment: `create-mcp-server add http` puts one in .env.\n"
            "To let every program on this machine in, set MCP_ALLOW_UNAUTHENTICATED=true instead."
        )


def read_oauth(given: HttpSettings) -> OAuth | None:
    issuer, jwks_url = given.MCP_OAUTH_ISSUER, given.MCP_OAUTH_JWKS_URL
    resource = given.MCP_OAUTH_RESOURCE.removesuffix("/")
    audience, scopes = given.MCP_OAUTH_AUDIENCE, given.MCP_OAUTH_SCOPES
    if issuer and jwks_url and resource:
        return OAuth(issuer, jwks_url, resource, audience or resource, scopes)
    if issuer or jwks_url or resource or audience or scopes:
        raise ConfigError(
            "OAuth needs all of MCP_OAUTH_ISSUER, MCP_OAUTH_JWKS_URL and MCP_OAUTH_RESOURCE."
        )
    return None
