// Calls a REST API for a tool: credentials, a time limit, retries and redirects.
import { setTimeout as sleep } from "node:timers/promises";
import type { CallToolResult, ServerContext } from "@modelcontextprotocol/server";
import { ToolError } from "../errors.ts";
import type { Log } from "../log.ts";
import { requireSetting, settings } from "../settings.ts";
import { type Body, encodeBody } from "./body.ts";
import type { Credential, Proof, SettingName } from "./credentials.ts";
import { fillPath, given, headerText, joinPairs, type Pair, pairs, type Values } from "./encode.ts";
import { toResult } from "./result.ts";

const RETRY_DELAYS_MS = [250, 1000];
const LONGEST_WAIT_MS = 10_000;
const PASSING_FAULTS = [408, 429, 500, 502, 503, 504];
const REDIRECTS = [301, 302, 303, 307, 308];
const MAX_REDIRECTS = 5;

interface Api<Name extends string> {
  /** The setting that says where the API is. With a value, it holds for every call. */
  urlSetting: SettingName;
  defaultUrl?: string;
  credentials: Record<Name, Credential>;
}

interface Call<Name extends string> extends Body {
  method: "GET" | "HEAD" | "OPTIONS" | "POST" | "PUT" | "PATCH" | "DELETE";
  /** Where this operation is served, if not at the API's own address. */
  server?: string;
  /** Each `{name}` in it is filled from `params`. */
  path: string;
  params?: Values;
  query?: Values;
  headers?: Values;
  cookies?: Values;
  /** Ways to log in, each with the credentials that go together. The first that is set is used. */
  auth?: Name[][];
  scopes?: string[];
}

interface Request {
  method: string;
  url: URL;
  headers: Headers;
  body: Blob | FormData | undefined;
  /** As the API spells it. A blob has its own in lower case. */
  contentType?: string;
  /** Credentials in the query, which each address that we are sent to needs again. */
  keys: Pair[];
}

type Context = Pick<ServerContext, "mcpReq"> & { log: Log };

export function defineApi<Name extends string = never>(api: Api<Name>) {
  async function call(context: Context, details: Call<Name>): Promise<CallToolResult> {
    const seconds = Number(settings.API_TIMEOUT_SECONDS);
    if (!(seconds > 0)) throw new ToolError("API_TIMEOUT_SECONDS must be a number above 0");
    const timeout = AbortSignal.timeout(Math.ceil(seconds * 1000));
    const signal = AbortSignal.any([context.mcpReq.signal, timeout]);
    const baseUrl = baseUrlOf(api, details.server);
    const ways = (details.auth ?? []).map((way) => way.map((name) => api.credentials[name]));
    // If none is set, the first one says which setting is missing.
    const credentials =
      ways.find((way) => way.every(({ needs }) => settings[needs])) ?? ways[0] ?? [];

    try {
      const occasion = { baseUrl, scopes: details.scopes ?? [], signal };
      const proofs = await Promise.all(credentials.map(({ prove }) => prove(occasion)));
      const response = await sendWithRetries(build(baseUrl, details, proofs), signal, context.log);
      // A token may have been revoked before its time, so the next call asks for a new one.
      if (response.status === 401) for (const { forget } of credentials) forget?.();
      return await toResult(
        details.method,
        response,
        proofs.flatMap(({ secrets }) => secrets),
      );
    } catch (error) {
      if (error instanceof ToolError) throw error;
      const warning = isRepeatable(details.method)
        ? ""
        : " The request may still have taken effect.";
      if (timeout.aborted) throw new ToolError(`The API did not answer in ${seconds} s.${warning}`);
      if (signal.aborted) throw new ToolError("The call was cancelled");
      if (!(error instanceof TypeError && error.cause instanceof Error)) throw error;
      throw unreachable(error.cause, new URL(baseUrl).origin, warning);
    }
  }
  return { call };
}

function unreachable({ code, message }: NodeJS.ErrnoException, origin: string, warning: string) {
  if (/certificate/i.test(message)) {
    return new ToolError(
      `The certificate of ${origin} was refused (${message}). To trust a company's or proxy's authority, name its PEM file in NODE_EXTRA_CA_CERTS, in this server's settings in the client.`,
    );
  }
  return new ToolError(`The API could not be reached (${code || message}) at ${origin}.${warning}`);
}

function baseUrlOf(
  { urlSetting, defaultUrl }: Omit<Api<string>, "credentials">,
  server = "",
): string {
  const usual = server.startsWith("http") ? server : defaultUrl;
  const base = String(settings[urlSetting] ?? usual ?? requireSetting(urlSetting)).trim();
  if (!/^https?:\/\/[^?#@]+$/i.test(base) || !URL.canParse(base)) {
    throw new ToolError(`${urlSetting} must be an http or https URL, with no query or password`);
  }
  return (server.startsWith("/") ? new URL(server, base).href : base).replace(/\/+$/, "");
}

function build(baseUrl: string, call: Call<string>, proofs: Proof[]): Request {
  const proven = (place: Proof["in"]) =>
    proofs.filter((proof) => proof.in === place).map(({ name, value }): Pair => [name, value]);
  const url = new URL(baseUrl + fillPath(call.path, call.params));
  url.search = joinPairs(pairs(call.query), "&");
  const cookies = proven("cookie");
  const others = pairs(call.cookies).filter(([name]) => !cookies.some(([taken]) => taken === name));
  const headers = new Headers({ Accept: "application/json, */*;q=0.8" });
  const cookie = joinPairs([...others, ...cookies], "; ") || null;
  for (const [name, value] of [...given({ ...call.headers, cookie }), ...proven("header")]) {
    headers.set(name, headerText(name, value));
  }
  const keys = pairs(Object.fromEntries(proven("query")));
  return {
    method: call.method,
    url,
    headers,
    body: encodeBody(call),
    contentType: call.contentType,
    keys,
  };
}

const isRepeatable = (method: string) => method !== "POST" && method !== "PATCH";

/** Tries again after a fault that often passes, but only where a repeat does no harm. */
async function sendWithRetries(request: Request, signal: AbortSignal, log: Log): Promise<Response> {
  for (const usualDelay of isRepeatable(request.method) ? RETRY_DELAYS_MS : []) {
    const response = await send(request, signal).catch(() => signal.throwIfAborted());
    const delay = retryAfter(response?.headers.get("retry-after")) ?? usualDelay;
    if (response && (!PASSING_FAULTS.includes(response.status) || delay > LONGEST_WAIT_MS)) {
      return response;
    }
    await response?.body?.cancel();
    log.warn("trying again", { status: response?.status, ms: delay });
    await sleep(delay, undefined, { signal });
  }
  return send(request, signal);
}

function retryAfter(header: string | null | undefined): number | undefined {
  const ms = Number(header || undefined) * 1000 || Date.parse(header ?? "") - Date.now();
  return ms > 0 ? ms : undefined;
}

/** Follows redirects only within the origin, so credentials and data go nowhere else. */
async function send(request: Request, signal: AbortSignal, hops = 0): Promise<Response> {
  const { method, url, body, contentType, keys } = request;
  const headers = new Headers(request.headers);
  if (body instanceof Blob && contentType) headers.set("Content-Type", contentType);
  const isOurs = (pair: string) => keys.some(([name]) => pair.split("=")[0] === name);
  const query = url.search
    .slice(1)
    .split("&")
    .filter((pair) => !isOurs(pair));
  const address = new URL(url);
  address.search = [...query, joinPairs(keys, "&")].filter(Boolean).join("&");
  const response = await fetch(address, { method, headers, body, signal, redirect: "manual" });

  const location = REDIRECTS.includes(response.status) && response.headers.get("location");
  const next = location && URL.canParse(location, url.href) && new URL(location, url);
  if (!next || next.origin !== url.origin || next.username || hops === MAX_REDIRECTS)
    return response;
  await response.body?.cancel();
  const asksForResult =
    method !== "HEAD" && (response.status === 303 || (response.status < 303 && method === "POST"));
  const changed = asksForResult && { method: "GET", body: undefined };
  return send({ ...request, ...changed, url: next }, signal, hops + 1);
}
