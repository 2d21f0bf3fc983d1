import type { CallToolResult, Client, Tool, Transport } from "@modelcontextprotocol/client";
import { type HttpEntry, isHttp, type ServerEntry } from "../entry.ts";
import { messageOf } from "../errors.ts";
import type { Runtime } from "../host.ts";
import { NAME, VERSION } from "../self.ts";
import { desktopSurroundings, type Surroundings } from "./environment.ts";
import { type ProcessRecord, StdioTransport } from "./stdio-transport.ts";

/** `legacy` opens with `initialize`; `modern` is revision 2026-07-28. */
export type Era = "legacy" | "modern";

const MODERN_REVISION = "2026-07-28";
const DEFAULT_TIMEOUT_MS = 30_000;

/** What both SDKs' clients can do. */
export type ProbeClient = Pick<
  Client,
  "listTools" | "callTool" | "getServerCapabilities" | "getServerVersion"
>;

export interface ProbeOptions {
  era: Era;
  /** By default, a desktop app's. */
  surroundings?: Surroundings;
  /** For the whole exchange. */
  timeoutMs?: number;
}

export type Probed<Value> = { process: ProcessRecord | undefined } & (
  | { ok: true; value: Value }
  | { ok: false; error: unknown; timedOut: boolean }
);

/** Connects as a client of one era, runs `use`, and leaves nothing running. */
export async function probe<Value>(
  entry: ServerEntry,
  { host, signal }: Runtime,
  { era, surroundings = desktopSurroundings(host), timeoutMs = DEFAULT_TIMEOUT_MS }: ProbeOptions,
  use: (client: ProbeClient) => Promise<Value>,
): Promise<Probed<Value>> {
  signal.throwIfAborted();
  const transport = isHttp(entry)
    ? await httpTransport(entry)
    : new StdioTransport(entry, surroundings);
  const record = transport instanceof StdioTransport ? transport.record : undefined;
  const timeout = new Error(`No answer within ${timeoutMs / 1000} s`);
  let giveUp: (reason: unknown) => void = () => {};
  const givenUp = new Promise<never>((_, reject) => {
    giveUp = reject;
  });
  const timer = setTimeout(giveUp, timeoutMs, timeout);
  signal.addEventListener("abort", giveUp);
  try {
    const value = await Promise.race([connect(era, transport).then(use), givenUp]);
    return { ok: true, value, process: record };
  } catch (error) {
    signal.throwIfAborted();
    return { ok: false, error, timedOut: error === timeout, process: record };
  } finally {
    clearTimeout(timer);
    signal.removeEventListener("abort", giveUp);
    await transport.close();
  }
}

async function httpTransport({ url, headers }: HttpEntry): Promise<Transport> {
  const { StreamableHTTPClientTransport } = await import("./modern-sdk.ts");
  return new StreamableHTTPClientTransport(new URL(url), { requestInit: { headers } });
}

async function connect(era: Era, transport: Transport): Promise<ProbeClient> {
  const identity = { name: NAME, version: VERSION };
  if (era === "legacy") {
    const { Client } = await import("./legacy-sdk.ts");
    const client = new Client(identity);
    // The two SDKs declare the same messages twice, in types that differ only in detail.
    await client.connect(transport as never);
    return client as unknown as ProbeClient;
  }
  const { Client } = await import("./modern-sdk.ts");
  const client = new Client(identity, { versionNegotiation: { mode: { pin: MODERN_REVISION } } });
  await client.connect(transport);
  return client;
}

export async function listAllTools(client: ProbeClient): Promise<Tool[]> {
  if (!client.getServerCapabilities()?.tools) return [];
  const tools: Tool[] = [];
  let cursor: string | undefined;
  do {
    const page = await client.listTools(cursor === undefined ? undefined : { cursor });
    tools.push(...page.tools);
    cursor = page.nextCursor;
  } while (cursor);
  return tools;
}

export function textOf(result: CallToolResult): string {
  return result.content.flatMap((part) => (part.type === "text" ? part.text : [])).join("\n");
}

/** Why a probe failed, as the end of a sentence about the server. */
export function describeFailure({ error, process }: Probed<unknown> & { ok: false }): string {
  const ending = process?.ending;
  if (ending?.spawnError) return `could not be started (${ending.spawnError})`;
  if (ending?.signal) return `was ended by ${ending.signal} before it answered`;
  if (ending) return `exited with status ${ending.status} before it answered`;
  const cause = error instanceof Error && error.cause ? ` (${messageOf(error.cause)})` : "";
  return `did not answer: ${messageOf(error)}${cause}`;
}
