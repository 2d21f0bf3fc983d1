// Adds a stored access token to the requests for its server.

import type { Authorizer } from "../mcp/http-transport.ts";
import type { Redactor } from "../secrets/redactor.ts";
import { CliError, messageOf } from "../util/errors.ts";
import type { Runtime } from "../util/host.ts";
import { isSecure, isUnder } from "./addresses.ts";
import { type Login, readLogin, secretsOfLogin } from "./store.ts";
import { refreshLogin } from "./tokens.ts";

/** A token that expires this soon is refreshed before it is used. */
const EXPIRY_MARGIN_MS = 10_000;

export function storedTokenAuthorizer(runtime: Runtime, redactor: Redactor): Authorizer {
  return (entry, send, record) => {
    /** A failure is only recorded, since the server may answer without a token too. */
    async function load(read: () => Promise<Login | undefined>, fallback?: Login) {
      try {
        const login = await read();
        if (login) redactor.add(secretsOfLogin(login));
        record.login = login && (login.tokens ? "used" : "ended");
        return login;
      } catch (error) {
        runtime.signal.throwIfAborted();
        record.loginError =
          error instanceof CliError ? error : new CliError("system", messageOf(error));
        return fallback;
      }
    }
    const refresh = async (login: Login | undefined) => {
      const { access, refresh } = login?.tokens ?? {};
      if (!access || !refresh || record.loginError) return login;
      return load(() => refreshLogin(runtime, entry.url, access), login);
    };
    let current = load(async () => readLogin(runtime.host, entry.url));
    let hasCheckedExpiry = false;

    return async (url, init) => {
      if (!hasCheckedExpiry) {
        hasCheckedExpiry = true;
        current = current.then((login) => (expiresSoon(login) ? refresh(login) : login));
      }
      const login = await current;
      // The older transport takes its messages at another path, which the server names.
      const isMessage = record.sse && init?.method === "POST";
      if (!login?.tokens || !isFor(login, new URL(url), isMessage)) return send(url, init);

      const response = await send(url, withToken(init, login.tokens.access));
      if (response.status !== 401) return response;
      current = refresh(login);
      const access = (await current)?.tokens?.access;
      if (!access || access === login.tokens.access) return response;
      await response.body?.cancel();
      return send(url, withToken(init, access));
    };
  };
}

function expiresSoon(login: Login | undefined): boolean {
  return Date.parse(login?.tokens?.expiresAt ?? "") < Date.now() + EXPIRY_MARGIN_MS;
}

function isFor(login: Login, url: URL, atAnyPath: boolean): boolean {
  if (!isSecure(url) || url.origin !== new URL(login.url).origin) return false;
  return atAnyPath || isUnder(url, new URL(login.resource ?? login.url));
}

/** The SDK follows a redirect with a new request, so each address is checked. */
function withToken(init: RequestInit | undefined, token: string): RequestInit {
  const headers = new Headers(init?.headers);
  headers.set("Authorization", `Bearer ${token}`);
  return { ...init, headers, redirect: "manual" };
}
