"""Stateless, so any replica can answer any request, from a client of either era."""

import logging
from functools import lru_cache

from mcp.server.transport_security import TransportSecuritySettings
from starlette.applications import Starlette
from starlette.datastructures import Headers, MutableHeaders
from starlette.requests import Request
from starlette.responses import JSONResponse, PlainTextResponse, Response
from starlette.routing import Route
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from ..server import load_features, server
from .auth import metadata_routes, with_authorization
from .config import Config, hostname

MAX_BODY_BYTES = 4 * 1024 * 1024
GEMINI_CLI = "gemini-cli-mcp-client"

log = logging.getLogger(__name__)


def create_app(config: Config) -> Starlette:
    load_features()
    app = server.streamable_http_app(
        stateless_http=True,
        max_request_body_size=MAX_BODY_BYTES,
        # `with_host_check` does this, ahead of authorization and in any letter case.
        transport_security=TransportSecuritySettings(enable_dns_rebinding_protection=False),
    )
    [mcp] = (route for route in app.routes if isinstance(route, Route) and route.path == "/mcp")
    authorized = with_authorization(post_only(naming_gemini(mcp.app)), config)
    mcp.app = with_host_check(authorized, config.hostnames)
    # Without it, Starlette would redirect, and many clients do not follow.
    with_slash = Route("/mcp/", mcp.endpoint)
    with_slash.app = mcp.app
    app.routes.append(with_slash)
    app.add_route("/health", health)
    if config.oauth:
        app.routes.extend(metadata_routes(config.oauth))
    return app


async def health(_: Request) -> Response:
    return JSONResponse({"ok": True})


def with_host_check(app: ASGIApp, hostnames: list[str]) -> ASGIApp:
    """Keep a web page from reaching the server through the browser."""

    @lru_cache
    def is_allowed(header: str) -> bool:
        try:
            return hostname(header) in hostnames
        except ValueError:
            return False

    async def checked(scope: Scope, receive: Receive, send: Send) -> None:
        headers = Headers(scope=scope)
        host, origin = headers.get("host", ""), headers.get("origin")
        if is_allowed(host) and (not origin or is_allowed(origin)):
            return await app(scope, receive, send)
        names = {"host": host, "origin": origin or ""}
        log.warning("request refused: see MCP_ALLOWED_HOSTS", extra=names)
        await PlainTextResponse("Invalid Host or Origin", 403)(scope, receive, send)

    return checked


def naming_gemini(app: ASGIApp) -> ASGIApp:
    """Gemini CLI needs a tool's errors in another form, and says who it is only in `initialize`.

    So it gets its name as a session id, which it sends back with every request. Nothing is stored.
    """

    async def named(scope: Scope, receive: Receive, send: Send) -> None:
        if "mcp-protocol-version" in Headers(scope=scope):
            return await app(scope, receive, send)
        body = bytearray()

        async def read() -> Message:
            message = await receive()
            body.extend(message.get("body", b""))
            return message

        async def write(message: Message) -> None:
            if message["type"] == "http.response.start" and f'"{GEMINI_CLI}"'.encode() in body:
                MutableHeaders(scope=message)["mcp-session-id"] = GEMINI_CLI
            await send(message)

        await app(scope, read, write)

    return named


def post_only(app: ASGIApp) -> ASGIApp:
    """The SDK would answer a GET with a stream on which a stateless server never sends."""
    refusal = PlainTextResponse("Method Not Allowed", 405, {"Allow": "POST"})
    return lambda scope, *io: (app if scope["method"] == "POST" else refusal)(scope, *io)
