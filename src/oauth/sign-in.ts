// The authorization code flow with PKCE, from a client id to stored tokens.

import type { AuthorizationServerMetadata } from "../mcp/oauth-sdk.ts";
import type { Redactor } from "../secrets/redactor.ts";
import type { Context } from "../util/context.ts";
import { CliError } from "../util/errors.ts";
import type { Host } from "../util/host.ts";
import { own } from "../util/json.ts";
import { NAME } from "../util/self.ts";
import { canonicalUrl } from "./addresses.ts";
import { openBrowser } from "./browser.ts";
import { listenForCallback } from "./callback.ts";
import type { Discovery } from "./discovery.ts";
import { loginFailure, oauthFetch } from "./request.ts";
import {
  type Login,
  type OAuthClient,
  readLogin,
  secretsOfLogin,
  withLoginLock,
  writeLogin,
} from "./store.ts";
import { clientInformationOf, tokensFrom } from "./tokens.ts";

export const SIGN_IN_SECONDS = 300;
const CLIENT_ID_HINT =
  "Register a client with the redirect URI http://127.0.0.1:PORT/callback, and give the login command its --client-id and --port.";

export interface SignInOptions {
  clientId?: string;
  clientSecret?: string;
  scopes?: string[];
  port?: number;
  browser?: boolean;
  /** In milliseconds. */
  timeout?: number;
}

export async function signIn(
  context: Context & { redactor: Redactor },
  url: string,
  discovery: Discovery,
  options: SignInOptions = {},
): Promise<Login> {
  const { host, signal, ui, redactor } = context;
  const { exchangeAuthorization, startAuthorization } = await import("../mcp/oauth-sdk.ts");
  const { metadata, resource } = discovery;
  const { issuer } = metadata;
  const scope = scopeFor(options.scopes ?? discovery.scopes, metadata);
  const earlier = earlierClient(host, url, issuer);
  const known = (await givenClient(options, metadata)) ?? earlier;
  const port = options.port ?? known?.port;
  const callback = await listenForCallback(port);
  try {
    const { redirectUri, state } = callback;
    const client = known ?? (await register(metadata, redirectUri, scope, signal));
    if (client.secret) redactor.add([client.secret]);
    const request = { metadata, resource, clientInformation: clientInformationOf(client) };
    const { authorizationUrl, codeVerifier } = await startAuthorization(issuer, {
      ...request,
      redirectUrl: redirectUri,
      scope,
      state,
    });
    ui.section("Sign in at this address", authorizationUrl.href);
    if (options.browser !== false) openBrowser(authorizationUrl, host);
    const answer = await callback.wait(signal, options.timeout ?? SIGN_IN_SECONDS * 1000);
    const authorizationCode = codeIn(answer, scope);
    redactor.add([authorizationCode, codeVerifier]);
    const issued = await exchangeAuthorization(issuer, {
      ...request,
      authorizationCode,
      iss: answer.get("iss") ?? undefined,
      codeVerifier,
      redirectUri,
      fetchFn: oauthFetch(signal),
    });
    const login: Login = {
      url: canonicalUrl(url),
      resource,
      issuer,
      tokenEndpoint: metadata.token_endpoint,
      revocationEndpoint: revocationEndpointOf(metadata),
      client: { ...client, port },
      tokens: tokensFrom(issued, scope),
    };
    redactor.add(secretsOfLogin(login));
    await withLoginLock(context, url, async () => writeLogin(host, login));
    return login;
  } catch (error) {
    throw loginFailure("The sign-in failed", error);
  } finally {
    callback.close();
  }
}

/** An OpenID provider issues a refresh token only for `offline_access`. */
function scopeFor(scopes: string[], metadata: AuthorizationServerMetadata): string | undefined {
  if (scopes.length === 0) return undefined;
  const offline = metadata.scopes_supported?.filter((scope) => scope === "offline_access") ?? [];
  return [...new Set([...scopes, ...offline])].join(" ");
}

function revocationEndpointOf(metadata: AuthorizationServerMetadata): string | undefined {
  const address = own(metadata, "revocation_endpoint");
  return typeof address === "string" && URL.canParse(address) ? address : undefined;
}

/** Only a client that the person gave is used again. One that we registered may have expired. */
function earlierClient(host: Host, url: string, issuer: string): OAuthClient | undefined {
  try {
    const login = readLogin(host, url);
    return login?.issuer === issuer && login.client.preregistered ? login.client : undefined;
  } catch (error) {
    if (error instanceof CliError && error.code === "login-damaged") return undefined;
    throw error;
  }
}

async function givenClient(
  { clientId: id, clientSecret: secret }: SignInOptions,
  { token_endpoint_auth_methods_supported: methods = [] }: AuthorizationServerMetadata,
): Promise<OAuthClient | undefined> {
  if (!id) return undefined;
  const { selectClientAuthMethod } = await import("../mcp/oauth-sdk.ts");
  const authMethod = selectClientAuthMethod({ client_id: id, client_secret: secret }, methods);
  return { id, secret, authMethod, preregistered: true };
}

async function register(
  metadata: AuthorizationServerMetadata,
  redirectUri: string,
  scope: string | undefined,
  signal: AbortSignal,
): Promise<OAuthClient> {
  if (!metadata.registration_endpoint) {
    throw new CliError("login-needs-client", `${metadata.issuer} does not register new clients.`, {
      hint: CLIENT_ID_HINT,
    });
  }
  const { registerClient, selectClientAuthMethod } = await import("../mcp/oauth-sdk.ts");
  const methods = metadata.token_endpoint_auth_methods_supported ?? [];
  const allowsPublic = methods.length === 0 || methods.includes("none");
  const registered = await registerClient(metadata.issuer, {
    metadata,
    scope,
    clientMetadata: {
      client_name: NAME,
      application_type: "native",
      redirect_uris: [redirectUri],
      grant_types: ["authorization_code", "refresh_token"].filter(
        (grant) => metadata.grant_types_supported?.includes(grant) ?? true,
      ),
      response_types: ["code"],
      token_endpoint_auth_method: allowsPublic
        ? "none"
        : methods.find((method) => /^client_secret_(basic|post)$/.test(method)),
    },
    fetchFn: oauthFetch(signal),
  }).catch((error) => {
    throw loginFailure(`${metadata.issuer} did not register this program`, error, CLIENT_ID_HINT);
  });
  return {
    id: registered.client_id,
    secret: registered.client_secret,
    authMethod: selectClientAuthMethod(registered, methods),
    preregistered: false,
  };
}

function codeIn(answer: URLSearchParams, scope: string | undefined): string {
  const code = answer.get("code");
  if (code) return code;
  const cause = [answer.get("error") ?? "no code", answer.get("error_description")].filter(Boolean);
  throw new CliError("login-denied", `The sign-in was refused (${cause.join(": ")}).`, {
    hint: scope ? undefined : "The server names no scopes. If it needs some, pass --scopes.",
  });
}
