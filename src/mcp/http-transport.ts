import { setTimeout as delay } from "node:timers/promises";
import type { Transport } from "@modelcontextprotocol/client";
import type { HttpEntry } from "../server/entry.ts";
import type { CliError } from "../util/errors.ts";
import { fetchFailureOf, httpFetch } from "../util/fetch.ts";
import { MAX_OUTPUT, tooMuchOutput } from "./limits.ts";

const GOODBYE_MS = 1000;

/** What became of the last request, in the terms that the SDKs' errors leave out. */
export interface HttpRecord {
  /** Whether it was tried with the deprecated HTTP+SSE transport. */
  sse: boolean;
  status?: number;
  contentType?: string;
  /** The `WWW-Authenticate` header. */
  challenge?: string;
  location?: string;
  /** Why there was no response, such as `ECONNREFUSED`. */
  unreachable?: string;
  /** Set if there is a stored sign-in for the URL. */
  login?: "used" | "ended";
  /** Why that sign-in could not be read or refreshed. */
  loginError?: CliError;
}

type Fetch = (url: string | URL, init?: RequestInit) => Promise<Response>;

/** Wraps the `fetch` of one connection, to add a token to its requests. */
export type Authorizer = (entry: HttpEntry, send: Fetch, record: HttpRecord) => Fetch;

export async function openHttp(
  { url, headers }: HttpEntry,
  sse: boolean,
  giveUp: (reason: Error) => void,
  authorizer: Authorizer = (_, send) => send,
) {
  const { SSEClientTransport, StreamableHTTPClientTransport } = await import("./modern-sdk.ts");
  const record: HttpRecord = { sse };
  const send = authorizer({ url, headers }, recordingFetch(record, giveUp), record);
  const options = { requestInit: { headers }, fetch: send };
  const transport: Transport = sse
    ? new SSEClientTransport(new URL(url), options)
    : new StreamableHTTPClientTransport(new URL(url), options);

  /** Ends the session first, so that the server need not keep it. */
  async function close(): Promise<void> {
    if (transport instanceof StreamableHTTPClientTransport) {
      const ended = transport.terminateSession().catch(() => {});
      await Promise.race([ended, delay(GOODBYE_MS, undefined, { ref: false })]);
    }
    await transport.close();
  }
  return { transport, record, close };
}

/** One follows a request that has failed, and its answer must not replace that failure in the record. */
function isCancellation({ body }: RequestInit = {}): boolean {
  return typeof body === "string" && JSON.parse(body).method === "notifications/cancelled";
}

function recordingFetch(record: HttpRecord, giveUp: (reason: Error) => void) {
  let received = 0;
  const counted = () =>
    new TransformStream<Uint8Array, Uint8Array>({
      transform(chunk, stream) {
        received += chunk.length;
        if (received <= MAX_OUTPUT) return stream.enqueue(chunk);
        giveUp(tooMuchOutput());
        stream.terminate();
      },
    });

  return async (url: string | URL, init?: RequestInit): Promise<Response> => {
    // Only these requests are recorded: the optional event stream and the closing DELETE may fail harmlessly.
    const isExchange = record.sse || init?.method === "POST";
    const kept: Partial<HttpRecord> = isExchange && !isCancellation(init) ? record : {};
    const response = await httpFetch(url, init).catch((error: Error) => {
      if (!init?.signal?.aborted) kept.unreachable = fetchFailureOf(error);
      throw error;
    });
    const { status, headers, body } = response;
    const header = (name: string) => headers.get(name) ?? undefined;
    kept.status = status;
    kept.contentType = header("content-type");
    kept.challenge = header("www-authenticate");
    kept.location = header("location");
    return body ? new Response(body.pipeThrough(counted()), response) : response;
  };
}
