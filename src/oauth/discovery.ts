// Finds a server's authorization server (RFC 9728), and what that offers (RFC 8414).

import type { AuthorizationServerMetadata } from "../mcp/oauth-sdk.ts";
import { CliError } from "../util/errors.ts";
import { requireSecure } from "./addresses.ts";
import { loginFailure, oauthFetch } from "./request.ts";

export interface Discovery {
  metadata: AuthorizationServerMetadata;
  resource?: string;
  /** The scopes that the server asks for. */
  scopes: string[];
}

/** `challenge` is the server's `WWW-Authenticate` header, if it sent one. */
export async function discover(
  url: string,
  challenge: string | undefined,
  signal: AbortSignal,
): Promise<Discovery> {
  requireSecure("The server's address", url);
  const sdk = await import("../mcp/oauth-sdk.ts");
  const fetchFn = oauthFetch(signal);
  const { resourceMetadataUrl, scope } = sdk.extractWWWAuthenticateParams(
    new Response(null, { headers: { "WWW-Authenticate": challenge ?? "" } }),
  );
  const described = await sdk
    .discoverOAuthProtectedResourceMetadata(url, { resourceMetadataUrl }, fetchFn)
    .catch((error) => {
      // An older server has no such metadata, and is its own authorization server.
      if (!resourceMetadataUrl && !(error instanceof CliError)) return undefined;
      throw loginFailure("The server's OAuth metadata cannot be read", error);
    });
  const resource = described?.resource;
  if (
    resource &&
    !sdk.checkResourceAllowed({ requestedResource: url, configuredResource: resource })
  ) {
    throw new CliError("login-failed", `The server asks for a token for another URL: ${resource}`, {
      hint: "If that is the same server, sign in with that URL.",
    });
  }

  const issuer = described?.authorization_servers?.[0] ?? new URL(url).origin;
  requireSecure("The authorization server's address", issuer);
  const metadata = await sdk
    .discoverAuthorizationServerMetadata(issuer, { fetchFn })
    .catch((error) => {
      if (!described && error instanceof SyntaxError) return undefined;
      throw loginFailure(`The OAuth metadata of ${issuer} cannot be read`, error);
    });
  if (!metadata && described)
    throw new CliError("login-failed", `The authorization server ${issuer} has no OAuth metadata.`);
  if (!metadata) {
    throw new CliError("login-unsupported", "The server does not offer a sign-in by OAuth.", {
      hint: "If it needs a token, pass --token-env or --header to the command that uses it.",
    });
  }
  requireSecure("The sign-in page's address", metadata.authorization_endpoint);
  requireSecure("The token endpoint", metadata.token_endpoint);
  return { metadata, resource, scopes: scope?.split(" ") ?? described?.scopes_supported ?? [] };
}
