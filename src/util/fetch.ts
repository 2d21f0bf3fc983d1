// Every HTTP request that the CLI makes goes through here.

import type { Dispatcher } from "undici";
import { messageOf, systemCodeOf } from "./errors.ts";

const LOOPBACK = /^(localhost\.?|.+\.localhost|127(\.\d+){3}|0\.0\.0\.0|\[::1?\])$/;
const UNTRUSTED_CERTIFICATE = /SELF_SIGNED_CERT|^UNABLE_TO_(GET_ISSUER_CERT|VERIFY_LEAF)/;

let proxyAgent: Promise<Dispatcher> | undefined;

const variable = (name: string) => process.env[name.toLowerCase()] || process.env[name] || "";

/** `fetch`, by way of `HTTPS_PROXY` or `HTTP_PROXY`, except for loopback and `NO_PROXY`. */
export async function httpFetch(url: string | URL, init?: RequestInit): Promise<Response> {
  if (!variable("HTTPS_PROXY") && !variable("HTTP_PROXY")) return fetch(url, init);
  if (isLoopback(url)) return fetch(url, init);
  proxyAgent ??= createProxyAgent();
  // Node's types describe its own copy of undici.
  return fetch(url, { ...init, dispatcher: (await proxyAgent) as never });
}

const isLoopback = (url: string | URL) => LOOPBACK.test(new URL(url).hostname);

async function createProxyAgent(): Promise<Dispatcher> {
  const { Agent, EnvHttpProxyAgent } = await import("undici");
  const direct = new Agent();
  const proxied = new EnvHttpProxyAgent({
    httpProxy: proxyUrl("HTTP_PROXY"),
    httpsProxy: proxyUrl("HTTPS_PROXY"),
    noProxy: variable("NO_PROXY"),
    // Many proxies allow a tunnel only to port 443.
    proxyTunnel: false,
  });
  // A redirect may lead to loopback too.
  return proxied.compose(
    (dispatch) => (request, handler) =>
      isLoopback(request.origin ?? "")
        ? direct.dispatch(request, handler)
        : dispatch(request, handler),
  );
}

function proxyUrl(name: string): string {
  const value = variable(name).trim();
  const url = !value || value.includes("://") ? value : `http://${value}`;
  // The value may hold a password, so it is not shown.
  if (url && !URL.canParse(url)) throw new Error(`${name} is not a URL`);
  return url;
}

/** Why `httpFetch` got no response, such as `ECONNREFUSED`. */
export function fetchFailureOf(error: unknown): string {
  let cause = error;
  while (cause instanceof Error && cause.cause instanceof Error) cause = cause.cause;
  const code = systemCodeOf(cause);
  // undici's own codes say less than its messages, which give a proxy's refusal.
  return typeof code === "string" && !code.startsWith("UND_ERR") ? code : messageOf(cause);
}

/** What to do about a failure from `fetchFailureOf`, if it is a certificate that is not trusted. */
export function certificateAdvice(failure: string): string | undefined {
  if (!UNTRUSTED_CERTIFICATE.test(failure)) return undefined;
  return "Its certificate is not signed by a trusted authority. Set NODE_EXTRA_CA_CERTS to a PEM file with the certificate of your company's or proxy's authority.";
}
