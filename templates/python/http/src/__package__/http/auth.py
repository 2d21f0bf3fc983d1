"""A tool finds the caller with `mcp.server.auth.middleware.auth_context.get_access_token`."""

import asyncio
import hmac
import logging
import re
from hashlib import sha256

import jwt
from mcp.server.auth.middleware.auth_context import AuthContextMiddleware
from mcp.server.auth.middleware.bearer_auth import BearerAuthBackend, RequireAuthMiddleware
from mcp.server.auth.provider import AccessToken, TokenVerifier
from mcp.server.auth.routes import build_resource_metadata_url, create_protected_resource_routes
from pydantic import AnyHttpUrl, ConfigDict, TypeAdapter
from starlette.datastructures import MutableHeaders
from starlette.middleware.authentication import AuthenticationMiddleware
from starlette.responses import PlainTextResponse
from starlette.routing import Route
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from .config import Config, OAuth

log = logging.getLogger(__name__)

ALGORITHMS = [*jwt.algorithms.requires_cryptography]
"""Those with a public key. With any other, whoever can check a token could forge one."""

PROXY_HEADER = re.compile(
    rb"forwarded|(real|client|connecting)-ip|^(via|cdn-loop)$|^(cf|x-original)-"
)

# Clients compare an issuer letter for letter, so it must not gain a slash.
exact_url = TypeAdapter(AnyHttpUrl, config=ConfigDict(url_preserve_empty_path=True)).validate_python


class SharedToken(TokenVerifier):
    def __init__(self, expected: str) -> None:
        # Digests have one length, so the time that a comparison takes says nothing of the token.
        self.wanted = sha256(expected.encode()).digest()

    async def verify_token(self, token: str) -> AccessToken | None:
        if hmac.compare_digest(sha256(token.encode()).digest(), self.wanted):
            return AccessToken(token=token, client_id="shared-token", scopes=[])
        log.warning("token refused", extra={"reason": "It is not MCP_AUTH_TOKEN"})
        return None


class SignedToken(TokenVerifier):
    def __init__(self, oauth: OAuth) -> None:
        self.oauth = oauth
        self.keys = jwt.PyJWKClient(oauth.jwks_url, timeout=5)

    async def verify_token(self, token: str) -> AccessToken | None:
        try:
            claims = jwt.decode(
                token,
                await asyncio.to_thread(self.keys.get_signing_key_from_jwt, token),
                ALGORITHMS,
                issuer=self.oauth.issuer,
                audience=self.oauth.audience,
                options={"require": ["exp"]},
                leeway=5,
            )
        except jwt.PyJWKClientConnectionError as error:
            if "certificate" in str(error).lower():
                log.error("to trust the issuer's authority, name its PEM file in SSL_CERT_FILE")
            # This gives a 500. A 401 would send the client to sign in again, for nothing.
            raise
        except jwt.PyJWTError as error:
            log.warning("token refused", extra={"reason": str(error)})
            return None
        # Issuers differ in what they call these claims.
        scopes = claims.get("scope") or claims.get("scp") or []
        return AccessToken(
            token=token,
            client_id=str(claims.get("client_id") or claims.get("azp") or claims.get("sub", "")),
            scopes=scopes.split() if isinstance(scopes, str) else scopes,
            expires_at=int(claims["exp"]),
            subject=claims.get("sub"),
            claims=claims,
        )


def with_authorization(app: ASGIApp, config: Config) -> ASGIApp:
    verifier: TokenVerifier
    if oauth := config.oauth:
        verifier = SignedToken(oauth)
        metadata_url = build_resource_metadata_url(exact_url(oauth.resource))
        app = with_scope_hint(RequireAuthMiddleware(app, oauth.scopes, metadata_url), oauth.scopes)
    elif config.token:
        verifier = SharedToken(config.token.get_secret_value())
        app = RequireAuthMiddleware(app, [])
    else:
        return direct_only(app)
    return AuthenticationMiddleware(AuthContextMiddleware(app), BearerAuthBackend(verifier))


def with_scope_hint(app: ASGIApp, scopes: list[str]) -> ASGIApp:
    """Name the scopes in a challenge, so that the client knows which to ask for."""

    async def hinted(scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_hint(message: Message) -> None:
            if message.get("status") in (401, 403):
                headers = MutableHeaders(scope=message)
                if "www-authenticate" in headers:
                    headers["www-authenticate"] += f', scope="{" ".join(scopes)}"'
            await send(message)

        await app(scope, receive, send_with_hint)

    return hinted if scopes else app


def direct_only(app: ASGIApp) -> ASGIApp:
    """Refuse what a proxy or a tunnel has forwarded, since it may come from anyone."""

    async def checked(scope: Scope, receive: Receive, send: Send) -> None:
        has_proxy_header = any(PROXY_HEADER.search(name) for name, _ in scope["headers"])
        # By default nginx adds no header, but it speaks HTTP/1.0, which no MCP client does.
        if not has_proxy_header and scope["http_version"] != "1.0":
            return await app(scope, receive, send)
        reason = "A forwarded request needs authorization, and this server has none set"
        log.warning("request refused: see MCP_AUTH_TOKEN", extra={"reason": reason})
        await PlainTextResponse(reason, 403)(scope, receive, send)

    return checked


def metadata_routes(oauth: OAuth) -> list[Route]:
    """RFC 9728: it tells a client where to sign in."""
    return create_protected_resource_routes(
        exact_url(oauth.resource), [exact_url(oauth.issuer)], oauth.scopes or None
    )
