// What is done with tokens at the authorization server: refreshing and revoking them.

import type { AuthorizationServerMetadata, OAuthTokens } from "../mcp/oauth-sdk.ts";
import { CliError } from "../util/errors.ts";
import type { Runtime } from "../util/host.ts";
import { loginFailure, oauthFetch } from "./request.ts";
import {
  type Login,
  type OAuthClient,
  readLogin,
  TOKEN_TEXT,
  type Tokens,
  withLoginLock,
  writeLogin,
} from "./store.ts";

/** The errors that mean that this refresh token will never work again. */
const ENDED = ["invalid_grant", "invalid_client", "unauthorized_client"];

export const clientInformationOf = ({ id, secret, authMethod }: OAuthClient) => ({
  client_id: id,
  client_secret: secret,
  token_endpoint_auth_method: authMethod,
});

export function tokensFrom(issued: OAuthTokens, askedScope: string | undefined): Tokens {
  if (issued.token_type.toLowerCase() !== "bearer" || !TOKEN_TEXT.test(issued.access_token)) {
    throw new CliError("login-failed", "The authorization server did not issue a bearer token.");
  }
  const expiry = new Date(Date.now() + (issued.expires_in || Number.NaN) * 1000);
  return {
    access: issued.access_token,
    refresh: issued.refresh_token,
    expiresAt: Number.isNaN(expiry.getTime()) ? undefined : expiry.toISOString(),
    scope: issued.scope ?? askedScope,
  };
}

/**
 * The sign-in with a successor to the access token `stale`. A refresh token may work only once,
 * so the file is read again under the lock, in case another run has just refreshed it.
 */
export function refreshLogin(runtime: Runtime, url: string, stale: string) {
  return withLoginLock(runtime, url, async (): Promise<Login | undefined> => {
    const login = readLogin(runtime.host, url);
    if (!login?.tokens?.refresh || login.tokens.access !== stale) return login;
    const tokens = await requestRefresh(login, login.tokens.refresh);
    const refreshed = { ...login, tokens };
    writeLogin(runtime.host, refreshed);
    return refreshed;
  });
}

/** Gives nothing if the authorization server has ended the sign-in. */
async function requestRefresh(login: Login, refreshToken: string): Promise<Tokens | undefined> {
  const { OAuthError, refreshAuthorization } = await import("../mcp/oauth-sdk.ts");
  try {
    const issued = await refreshAuthorization(login.issuer, {
      // The stored endpoint, so that a server cannot send the refresh token elsewhere later.
      metadata: { token_endpoint: login.tokenEndpoint } as AuthorizationServerMetadata,
      clientInformation: clientInformationOf(login.client),
      refreshToken,
      resource: login.resource,
      // Ctrl-C does not abort it, since the answer holds the only refresh token that still works.
      fetchFn: oauthFetch(),
    });
    return tokensFrom(issued, login.tokens?.scope);
  } catch (error) {
    if (error instanceof OAuthError && ENDED.includes(error.code)) return undefined;
    throw loginFailure("The authorization server did not refresh the token", error);
  }
}

/** Asks the authorization server to end the sign-in (RFC 7009), and says whether it did. */
export async function revoke({ revocationEndpoint, client, tokens }: Login, signal: AbortSignal) {
  if (!revocationEndpoint || !tokens) return false;
  const body = new URLSearchParams({ token: tokens.refresh ?? tokens.access });
  const headers = new Headers();
  if (client.authMethod === "client_secret_basic") {
    const pair = [client.id, client.secret ?? ""].map(encodeURIComponent).join(":");
    headers.set("Authorization", `Basic ${btoa(pair)}`);
  } else {
    body.set("client_id", client.id);
    if (client.secret) body.set("client_secret", client.secret);
  }
  try {
    return (await oauthFetch(signal)(revocationEndpoint, { method: "POST", headers, body })).ok;
  } catch {
    return false;
  }
}
