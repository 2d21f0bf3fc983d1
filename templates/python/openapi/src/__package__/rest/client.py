"""Calls a REST API for a tool: credentials, a time limit, retries and redirects."""

import asyncio
import logging
import re
import time
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from email.utils import mktime_tz, parsedate_tz
from urllib.parse import urljoin

import httpx2
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import CallToolResult

from ..settings import require_setting, settings
from .body import Body
from .credentials import ClientCredentials, Credential, Occasion, Proof
from .encode import Pair, Values, fill_path, given, header_text, join_pairs, pairs
from .result import to_result

RETRY_DELAYS_SECONDS = (0.25, 1)
LONGEST_WAIT_SECONDS = 10
PASSING_FAULTS = (408, 429, 500, 502, 503, 504)
UNREPEATABLE = ("POST", "PATCH")
MAX_REDIRECTS = 5

log = logging.getLogger(__name__)


@dataclass
class Request:
    method: str
    url: httpx2.URL
    headers: httpx2.Headers
    body: Body | None
    keys: list[Pair] = field(default_factory=list)
    """Credentials in the query, which each address that we are sent to needs again."""

    def add(self, proof: Proof) -> None:
        if proof.place == "query":
            self.keys += pairs({proof.name: proof.value})
        elif proof.place == "header":
            self.headers[proof.name] = header_text(proof.name, proof.value)
        else:
            cookies = with_pairs(self.headers.get("Cookie", ""), [(proof.name, proof.value)], "; ")
            self.headers["Cookie"] = header_text("Cookie", cookies)


@dataclass(kw_only=True)
class Api:
    url_setting: str
    """The setting that says where the API is. With a value, it holds for every call."""
    default_url: str | None = None
    credentials: dict[str, Credential]

    async def call(
        self,
        method: str,
        path: str,
        *,
        server: str = "",
        params: Values | None = None,
        query: Values | None = None,
        headers: Values | None = None,
        cookies: Values | None = None,
        body: Body | None = None,
        auth: Sequence[Sequence[str]] = ((),),
        scopes: Sequence[str] = (),
    ) -> CallToolResult:
        """Each `{name}` in `path` is filled from `params`. `server` is for an operation that has
        its own. `auth` lists ways to log in, each with the credentials that go together, and the
        first that is set is used.
        """
        base_url = self.base_url(server)
        url = f"{base_url}{fill_path(path, params or {})}?{join_pairs(pairs(query), '&')}"
        cookie = join_pairs(pairs(cookies), "; ") or None
        lines = given({**(headers or {}), "Cookie": cookie})
        texts = httpx2.Headers({name: header_text(name, value) for name, value in lines})
        request = Request(method, httpx2.URL(url), texts, body)

        ways = [[self.credentials[name] for name in way] for way in auth]
        ready = (way for way in ways if all(getattr(settings, one.needs) for one in way))
        # If none is set, the first one says which setting is missing.
        credentials = next(ready, ways[0])

        seconds = timeout_seconds()
        warning = " The request may still have taken effect." if method in UNREPEATABLE else ""
        try:
            work = exchange(request, credentials, base_url, " ".join(scopes))
            return await asyncio.wait_for(work, seconds)
        except asyncio.TimeoutError:
            raise ToolError(f"The API did not answer in {seconds:g} s.{warning}") from None
        except httpx2.RequestError as error:
            origin = urljoin(base_url, "/").rstrip("/")
            if isinstance(error, httpx2.ConnectError) and "certificate" in str(error).lower():
                raise ToolError(
                    f"The certificate of {origin} was refused ({error}). To trust a company's "
                    "or proxy's authority, name its PEM file in SSL_CERT_FILE."
                ) from None
            how = f"({type(error).__name__}) at {origin}"
            raise ToolError(f"The API could not be reached {how}.{warning}") from None

    def base_url(self, server: str) -> str:
        usual = server if server.startswith("http") else self.default_url
        is_set = getattr(settings, self.url_setting)
        base = usual if usual and not is_set else require_setting(self.url_setting).strip()
        if not re.fullmatch(r"(?i)https?://[^?#@]+", base):
            raise ToolError(
                f"{self.url_setting} must be an http or https URL, with no query or password"
            )
        return (urljoin(base, server) if server.startswith("/") else base).rstrip("/")


def timeout_seconds() -> float:
    text = settings.API_TIMEOUT_SECONDS.strip()
    if not re.fullmatch(r"\d*\.?\d+", text) or float(text) == 0:
        raise ToolError("API_TIMEOUT_SECONDS must be a number above 0")
    return float(text)


async def exchange(
    request: Request, credentials: list[Credential], base_url: str, scope: str
) -> CallToolResult:
    accept = {"Accept": "application/json, */*;q=0.8"}
    async with httpx2.AsyncClient(headers=accept, timeout=None) as http:
        proofs = [await one.prove(Occasion(http, base_url, scope)) for one in credentials]
        for proof in proofs:
            request.add(proof)
        response = await send_with_retries(http, request)
        # A token may have been revoked before its time, so the next call asks for a new one.
        for one in credentials:
            if response.status_code == 401 and isinstance(one, ClientCredentials):
                one.tokens.clear()
        secrets = [secret for proof in proofs for secret in proof.secrets]
        return await to_result(request.method, response, secrets)


async def send_with_retries(http: httpx2.AsyncClient, request: Request) -> httpx2.Response:
    """Try again after a fault that often passes, but only where a repeat does no harm."""
    for delay in () if request.method in UNREPEATABLE else RETRY_DELAYS_SECONDS:
        try:
            response = await send(http, request)
        except httpx2.TransportError:
            log.warning("trying again", extra={"ms": round(delay * 1000)})
        else:
            delay = retry_after(response.headers.get("retry-after", "")) or delay
            if response.status_code not in PASSING_FAULTS or delay > LONGEST_WAIT_SECONDS:
                return response
            await response.aclose()
            fields = {"status": response.status_code, "ms": round(delay * 1000)}
            log.warning("trying again", extra=fields)
        await asyncio.sleep(delay)
    return await send(http, request)


def retry_after(header: str) -> float:
    if re.fullmatch(r"\d+(\.\d+)?", header):
        return float(header)
    date = parsedate_tz(header)
    return max(mktime_tz(date) - time.time(), 0) if date else 0


async def send(http: httpx2.AsyncClient, request: Request, hops: int = 0) -> httpx2.Response:
    """Follow redirects only within the origin, so credentials and data go nowhere else."""
    query = with_pairs(request.url.query.decode(), request.keys, "&")
    url = request.url.copy_with(query=query.encode() or None)
    content, content_type = request.body or (None, None)
    outgoing = http.build_request(request.method, url, headers=request.headers, content=content)
    if content_type:
        outgoing.headers["Content-Type"] = content_type
    response = await http.send(outgoing, stream=True)

    following = response.next_request
    if not following or hops == MAX_REDIRECTS:
        return response
    to = following.url
    if (to.scheme, to.netloc) != (url.scheme, url.netloc) or to.userinfo:
        return response
    await response.aclose()
    status = response.status_code
    if request.method != "HEAD" and (status == 303 or (status < 303 and request.method == "POST")):
        request = replace(request, method="GET", body=None)
    return await send(http, replace(request, url=to), hops + 1)


def with_pairs(text: str, ours: list[Pair], separator: str) -> str:
    """Add these pairs to a query or to cookies, in place of any of the same name."""
    others = [pair for pair in text.split(separator) if pair.split("=")[0] not in dict(ours)]
    return separator.join(filter(None, [*others, join_pairs(ours, separator)]))
