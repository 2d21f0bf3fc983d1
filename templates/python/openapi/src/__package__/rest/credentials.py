"""The ways to log in. Each names its settings, and reads them only when a tool is called."""

import base64
import re
import time
from dataclasses import dataclass, field
from typing import Any, Literal
from urllib.parse import urljoin

import httpx2
from mcp.server.mcpserver.exceptions import ToolError

from ..settings import require_setting, settings
from .encode import percent_encode

Place = Literal["header", "query", "cookie"]


@dataclass
class Proof:
    """What is sent, and the texts that must never come back in a result."""

    place: Place
    name: str
    value: str
    secrets: list[str]


@dataclass
class Occasion:
    http: httpx2.AsyncClient
    base_url: str
    scope: str


@dataclass
class ApiKey:
    needs: str
    """The setting that must have a value."""
    place: Place
    name: str

    async def prove(self, _: Occasion) -> Proof:
        value = require_setting(self.needs).strip()
        return Proof(self.place, self.name, value, [value, re.sub(r"^\w+ ", "", value)])


@dataclass
class Bearer:
    needs: str

    async def prove(self, _: Occasion) -> Proof:
        token = re.sub(r"(?i)^Bearer ", "", require_setting(self.needs).strip())
        return Proof("header", "Authorization", f"Bearer {token}", [token])


@dataclass
class Basic:
    needs: str
    password_setting: str

    async def prove(self, _: Occasion) -> Proof:
        has_password = getattr(settings, self.password_setting)
        password = require_setting(self.password_setting) if has_password else ""
        return basic_proof(require_setting(self.needs).strip(), password)


def basic_proof(user: str, password: str) -> Proof:
    encoded = base64.b64encode(f"{user}:{password}".encode()).decode()
    # Some APIs take their key as the user's name. A name such as "admin" is left in results.
    is_key = not password or len(user) >= 16
    secrets = [encoded, password, user if is_key else ""]
    return Proof("header", "Authorization", f"Basic {encoded}", secrets)


@dataclass
class ClientCredentials:
    """OAuth 2's client credentials grant. A token is kept until shortly before it expires."""

    needs: str
    secret_setting: str
    token_url: str
    tokens: dict[str, tuple[Proof, float]] = field(default_factory=dict, repr=False)

    async def prove(self, occasion: Occasion) -> Proof:
        kept = self.tokens.get(occasion.scope)
        if kept and kept[1] > time.monotonic():
            return kept[0]

        client_id = require_setting(self.needs).strip()
        secret = require_setting(self.secret_setting).strip()
        login = basic_proof(percent_encode(client_id), percent_encode(secret))
        url = urljoin(f"{occasion.base_url}/", self.token_url)
        form = {"grant_type": "client_credentials"}
        if occasion.scope:
            form["scope"] = occasion.scope
        response = await occasion.http.post(url, data=form, headers={login.name: login.value})
        # Some servers read the client's credentials only from the body.
        if response.status_code in (400, 401):
            form |= {"client_id": client_id, "client_secret": secret}
            response = await occasion.http.post(url, data=form)

        answer = fields_of(response)
        token, error = answer.get("access_token"), str(answer.get("error", ""))
        if not response.is_success or not isinstance(token, str):
            code = f" ({error})" if re.fullmatch(r"[a-z_]+", error) else ""
            raise ToolError(
                f"The token request was answered with status {response.status_code}{code}. "
                f"Check {self.needs} and {self.secret_setting}."
            )
        proof = Proof("header", "Authorization", f"Bearer {token}", [token, secret, *login.secrets])
        lifetime = float(answer.get("expires_in") or 3600)
        self.tokens[occasion.scope] = (proof, time.monotonic() + lifetime - 30)
        return proof


def fields_of(response: httpx2.Response) -> dict[str, Any]:
    try:
        return dict(response.json())
    except (TypeError, ValueError):
        return {}


Credential = ApiKey | Bearer | Basic | ClientCredentials
