// Requests for metadata, and to an authorization server.

import { CliError, messageOf } from "../util/errors.ts";
import { certificateAdvice, fetchFailureOf, httpFetch } from "../util/fetch.ts";
import { requireSecure } from "./addresses.ts";

const TIMEOUT_S = 20;
const MAX_BYTES = 1_000_000;
const LONGEST_CAUSE = 300;

/** A `fetch` for the SDK, which itself follows redirects within an origin. */
export function oauthFetch(signal?: AbortSignal) {
  return async (url: string | URL, init?: RequestInit): Promise<Response> => {
    requireSecure("An address that the server names for signing in", url);
    const timeout = AbortSignal.timeout(TIMEOUT_S * 1000);
    try {
      const response = await httpFetch(url, {
        ...init,
        redirect: "manual",
        signal: signal ? AbortSignal.any([signal, timeout]) : timeout,
      });
      return response.body ? new Response(await readAll(response.body), response) : response;
    } catch (error) {
      signal?.throwIfAborted();
      const reason = timeout.aborted ? `no answer within ${TIMEOUT_S} s` : fetchFailureOf(error);
      throw new CliError(
        "login-failed",
        `The request to ${new URL(url).host} failed (${reason}).`,
        { hint: certificateAdvice(reason) },
      );
    }
  };
}

async function readAll(body: AsyncIterable<Uint8Array>): Promise<Buffer> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of body) {
    size += chunk.length;
    if (size > MAX_BYTES) throw new Error("its answer is too large");
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

/** An error of the SDK's, as a failure of the step that `what` names. */
export function loginFailure(what: string, error: unknown, hint?: string): CliError {
  if (error instanceof CliError) return error;
  // A syntax error quotes part of the answer, which may be part of a token.
  const cause = error instanceof SyntaxError ? "the answer is not JSON" : messageOf(error);
  // A long cause holds a whole page. As `output`, it is masked before it is cut short.
  if (cause.length > LONGEST_CAUSE || cause.includes("\n"))
    return new CliError("login-failed", `${what}.`, { output: cause, hint });
  return new CliError("login-failed", `${what}: ${cause}`, { hint });
}
