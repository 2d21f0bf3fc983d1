import { setTimeout as delay } from "node:timers/promises";
import type { CallToolResult } from "@modelcontextprotocol/client";
import { isHttp, type ServerEntry } from "../server/entry.ts";
import { desktopEnvironment, type LaunchEnvironment } from "../server/environment.ts";
import { messageOf } from "../util/errors.ts";
import type { Runtime } from "../util/host.ts";
import { printable, seconds } from "../util/text.ts";
import { startClock } from "./clock.ts";
import {
  connect,
  type Era,
  MODERN_REVISION,
  type ProbeClient,
  type Progress,
  type QuestionHandler,
  type RequestOptions,
  UNTIMED,
} from "./connect.ts";
import { type Authorizer, type HttpRecord, openHttp } from "./http-transport.ts";
import { LimitExceeded } from "./limits.ts";
import { ListRefused } from "./lists.ts";
import { asksOpenly } from "./question.ts";
import { type ProcessRecord, StdioTransport } from "./stdio-transport.ts";
import { type Reply, tap, type WireListener } from "./tap.ts";

const DEFAULT_TIMEOUT_MS = 30_000;
const STUCK_CHECK_MS = 1500;
const CANCEL_MS = 1000;

export interface ProbeOptions {
  era: Era;
  /** Defaults to the environment that a desktop app gives a server. */
  environment?: LaunchEnvironment;
  /** The time limit for the whole exchange. */
  timeoutMs?: number;
  /** Reaches a URL by the deprecated HTTP+SSE transport. */
  sse?: boolean;
  authorizer?: Authorizer;
  onWire?: WireListener;
  /** If it throws, the probe fails with that error. The clock stops while it runs. */
  onQuestion?: QuestionHandler;
  /** Runs once the server is started, before the client's first message. */
  beforeConnect?: (ask: Session["ask"]) => void;
}

export interface Session {
  /** From the server's start, or the first request to a URL, until it was connected. */
  startMs: number;
  /** Sends a raw request over stdio, bypassing the SDK client. It may never be answered. */
  ask(method: string, params: Record<string, unknown>): Promise<Reply>;
  /** Stops the clock for `work`, such as a question to the person, then starts it afresh. */
  untimed<Result>(work: () => Promise<Result>): Promise<Result>;
  /** For a request that is cancelled if the probe gives up. Progress starts the clock afresh. */
  requestOptions(onProgress: (progress: Progress) => void): RequestOptions;
}

interface Records {
  era: Era;
  process?: ProcessRecord;
  http?: HttpRecord;
  /** Why a server that accepted `initialize` was reached in the modern era. */
  legacyListError?: string;
}

export interface ProbeFailure extends Records {
  ok: false;
  error: unknown;
  timedOut: boolean;
  /** Whether it got past the handshake. */
  connected: boolean;
}

export type ProbeResult<Value> = (Records & { ok: true; value: Value }) | ProbeFailure;
export type ProbeAction<Value> = (client: ProbeClient, session: Session) => Promise<Value>;

class TimedOut extends Error {}

/** Connects as a client of one era, runs `use`, and leaves nothing running. */
export async function probe<Value>(
  entry: ServerEntry,
  { host, signal }: Runtime,
  options: ProbeOptions,
  use: ProbeAction<Value>,
): Promise<ProbeResult<Value>> {
  const { era, environment = desktopEnvironment(host), timeoutMs = DEFAULT_TIMEOUT_MS } = options;
  let giveUp: (reason: unknown) => void = () => {};
  const givenUp = new Promise<never>((_, reject) => {
    giveUp = reject;
  });
  signal.throwIfAborted();
  const http = isHttp(entry)
    ? await openHttp(entry, options.sse ?? false, giveUp, options.authorizer)
    : undefined;
  const stdio = isHttp(entry) ? undefined : new StdioTransport(entry, environment, giveUp);
  const records = { era, process: stdio?.record, http: http?.record };
  const { transport, ask, cancellationSent } = tap(
    http?.transport ?? (stdio as StdioTransport),
    giveUp,
    options.onWire,
  );

  const started = performance.now();
  const timeOut = () =>
    giveUp(new TimedOut(`No answer within ${seconds(performance.now() - started)}`));
  const { untimed, restart, stop } = startClock(timeoutMs, timeOut);
  const watch = stdio && watchForStall(stdio, timeOut);
  const cancel = new AbortController();
  const requestOptions: Session["requestOptions"] = (onProgress) => ({
    ...UNTIMED,
    signal: cancel.signal,
    onprogress(progress) {
      restart();
      onProgress(progress);
    },
  });
  const { onQuestion } = options;
  const answer: QuestionHandler | undefined =
    onQuestion &&
    ((question) =>
      untimed(() => onQuestion(question)).catch((error) => {
        giveUp(error);
        return new Promise<never>(() => {});
      }));
  let connected = false;
  const exchange = async () => {
    signal.throwIfAborted();
    options.beforeConnect?.(ask);
    const client = await connect(era, transport, answer);
    connected = true;
    clearInterval(watch);
    return use(client, {
      startMs: Math.round(performance.now() - started),
      ask,
      untimed,
      requestOptions,
    });
  };

  signal.addEventListener("abort", giveUp);
  try {
    return { ok: true, value: await Promise.race([exchange(), givenUp]), ...records };
  } catch (error) {
    cancel.abort("The client stopped waiting.");
    await Promise.race([cancellationSent(), delay(CANCEL_MS, undefined, { ref: false })]);
    signal.throwIfAborted();
    return { ok: false, error, timedOut: error instanceof TimedOut, connected, ...records };
  } finally {
    stop();
    clearInterval(watch);
    signal.removeEventListener("abort", giveUp);
    await (http ?? stdio)?.close();
  }
}

/** Stops waiting once a server prompts for input, or prints other text on the line of its response. */
function watchForStall(stdio: StdioTransport, onStall: () => void): NodeJS.Timeout {
  let before: string | undefined;
  return setInterval(() => {
    const { openLine = "", record } = stdio;
    const sign = asksOpenly(openLine)
      ? openLine
      : record.strayLines.find((line) => /"result" *:/.test(line));
    if (sign && sign === before) onStall();
    before = sign;
  }, STUCK_CHECK_MS);
}

/** Only a server that is there, and turned the handshake down, may speak in another way. */
function refusedHandshake({ connected, timedOut, error, process, http }: ProbeFailure): boolean {
  if (connected || timedOut || error instanceof LimitExceeded || process?.ending) return false;
  return !(http?.unreachable || http?.status === 401 || http?.status === 403);
}

/** Keeps to one era. In the legacy one, a URL may have only the older transport. */
export async function probeInEra<Value>(
  entry: ServerEntry,
  runtime: Runtime,
  options: ProbeOptions,
  use: ProbeAction<Value>,
): Promise<ProbeResult<Value>> {
  const first = await probe(entry, runtime, options, use);
  if (first.ok || options.era === "modern" || !isHttp(entry) || !refusedHandshake(first))
    return first;
  const older = await probe(entry, runtime, { ...options, sse: true }, use);
  return older.ok || older.connected ? older : first;
}

/** Tries `initialize`, then the newer era, then a URL's older transport. Gives the first failure. */
export async function probeEitherEra<Value>(
  entry: ServerEntry,
  runtime: Runtime,
  options: Omit<ProbeOptions, "era">,
  use: ProbeAction<Value>,
): Promise<ProbeResult<Value>> {
  const first = await probe(entry, runtime, { ...options, era: "legacy" }, use);
  if (first.ok) return first;
  if (!refusedHandshake(first)) return orModernList(first, entry, runtime, options, use);
  const others: ProbeOptions[] = [{ era: "modern" }];
  if (isHttp(entry)) others.push({ era: "legacy", sse: true });
  for (const other of others) {
    const outcome = await probe(entry, runtime, { ...options, ...other }, use);
    if (outcome.ok || outcome.connected) return outcome;
  }
  return first;
}

/**
 * A list may hold what only the modern era allows, such as an output schema for an array.
 * Python's SDK then accepts `initialize`, and refuses the list.
 */
export async function orModernList<Value>(
  legacy: ProbeResult<Value>,
  entry: ServerEntry,
  runtime: Runtime,
  options: Omit<ProbeOptions, "era">,
  use: ProbeAction<Value>,
): Promise<ProbeResult<Value>> {
  if (legacy.ok || !(legacy.error instanceof ListRefused) || legacy.process?.ending) return legacy;
  const modern = await probe(entry, runtime, { ...options, era: "modern" }, use);
  const listed = modern.ok || (modern.connected && !(modern.error instanceof ListRefused));
  return listed ? { ...modern, legacyListError: legacy.error.message } : legacy;
}

export function describeModernList(legacyListError: string): string {
  return `The server gives its lists only in the modern era (${MODERN_REVISION}), so a client that opens with initialize cannot use it. Such a client gets: ${printable(legacyListError)}`;
}

export function resultText(result: CallToolResult): string {
  return result.content.flatMap((part) => (part.type === "text" ? part.text : [])).join("\n");
}

/** Why a probe failed, as the end of a sentence about the server. */
export function describeFailure({ error, process, http, connected }: ProbeFailure): string {
  const ending = process?.ending;
  if (error instanceof LimitExceeded) return `was cut off: ${error.message}`;
  if (ending?.spawnError) return `could not be started (${ending.spawnError})`;
  if (ending?.signal) return `was ended by ${ending.signal} before it answered`;
  if (ending) return `exited with status ${ending.status} before it answered`;
  if (http?.status === 401 || http?.status === 403)
    return `wants authorization (HTTP ${http.status})`;
  const cause = error instanceof Error && error.cause ? ` (${messageOf(error.cause)})` : "";
  return `${connected ? "connected, then failed" : "did not answer"}: ${messageOf(error)}${cause}`;
}
