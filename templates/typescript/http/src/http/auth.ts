import { createHash, timingSafeEqual } from "node:crypto";
import {
  type AuthInfo,
  type BearerAuthOptions,
  getOAuthProtectedResourceMetadataUrl,
  OAuthError,
  OAuthErrorCode,
} from "@modelcontextprotocol/server";
import { createRemoteJWKSet, errors, type JWTPayload, jwtVerify } from "jose";
import { log } from "../log.ts";
import type { Config, OAuth } from "./config.ts";

export interface Authorization extends BearerAuthOptions {
  /** RFC 9728: it tells a client where to sign in. */
  metadata?: object;
}

/** A tool finds the caller in `http.authInfo`, in the second argument of its `run`. */
export function authorizationFor({ token, oauth }: Config): Authorization | undefined {
  if (oauth) return resourceServer(oauth);
  return token ? sharedToken(token) : undefined;
}

function sharedToken(expected: string): Authorization {
  // Digests have one length, so the time that a comparison takes says nothing of the token.
  const digest = (token: string) => createHash("sha256").update(token).digest();
  const wanted = digest(expected);

  async function verifyAccessToken(token: string): Promise<AuthInfo> {
    if (!timingSafeEqual(digest(token), wanted)) throw refusal("It is not MCP_AUTH_TOKEN");
    return { token, clientId: "shared-token", scopes: [], expiresAt: Number.POSITIVE_INFINITY };
  }

  return { verifier: { verifyAccessToken } };
}

function resourceServer({ issuer, jwksUrl, resource, audience, scopes }: OAuth): Authorization {
  const keys = createRemoteJWKSet(new URL(jwksUrl));
  const checks = { issuer, audience, requiredClaims: ["exp"], clockTolerance: 5 };

  async function verifyAccessToken(token: string): Promise<AuthInfo> {
    try {
      return callerOf(token, (await jwtVerify(token, keys, checks)).payload);
    } catch (error) {
      if (isTokenFault(error)) throw refusal(error.message);
      // This gives a 500. A 401 would send the client to sign in again, for nothing.
      log.error("could not get the issuer's keys", { error });
      if (error instanceof Error && /certificate/i.test(String(error.cause)))
        log.error("to trust the issuer's authority, name its PEM file in NODE_EXTRA_CA_CERTS");
      throw error;
    }
  }

  return {
    verifier: { verifyAccessToken },
    requiredScopes: scopes,
    resourceMetadataUrl: getOAuthProtectedResourceMetadataUrl(new URL(resource)),
    metadata: {
      resource,
      authorization_servers: [issuer],
      scopes_supported: scopes.length > 0 ? scopes : undefined,
      bearer_methods_supported: ["header"],
    },
  };
}

function callerOf(token: string, claims: JWTPayload): AuthInfo {
  // Issuers differ in what they call these claims.
  const scopes = claims.scope ?? claims.scp ?? [];
  return {
    token,
    clientId: String(claims.client_id ?? claims.azp ?? claims.sub ?? ""),
    scopes: Array.isArray(scopes) ? scopes : String(scopes).split(" "),
    expiresAt: claims.exp,
    extra: claims,
  };
}

function isTokenFault(error: unknown): error is Error {
  const keyFaults = [errors.JOSEError.code, errors.JWKSInvalid.code, errors.JWKSTimeout.code];
  return error instanceof errors.JOSEError && !keyFaults.includes(error.code);
}

function refusal(reason: string): OAuthError {
  log.warn("token refused", { reason });
  return new OAuthError(OAuthErrorCode.InvalidToken, "Invalid token");
}
