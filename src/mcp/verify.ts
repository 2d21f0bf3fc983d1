import type { ServerEntry } from "../server/entry.ts";
import { CliError } from "../util/errors.ts";
import type { Runtime } from "../util/host.ts";
import type { Era, ProbeClient } from "./connect.ts";
import type { Authorizer } from "./http-transport.ts";
import { listAllTools } from "./lists.ts";
import { describeFailure, probeEitherEra, resultText } from "./probe.ts";
import { outputOf } from "./stdio-transport.ts";

export interface Verification {
  era: Era;
  tools: string[];
  pinged: boolean;
  /** Lines on stdout that were not MCP, which some clients will not put up with. */
  strayLines: string[];
  /** Set if it lists its tools only in the modern era. */
  legacyListError?: string;
}

/**
 * Starts the entry as a desktop client would, lists its tools and calls `ping` if it has one.
 * Throws a CliError with the server's stderr unless it answers in one of the two eras.
 */
export async function verifyServer(
  entry: ServerEntry,
  runtime: Runtime,
  authorizer?: Authorizer,
): Promise<Verification> {
  const outcome = await probeEitherEra(entry, runtime, { authorizer }, listAndPing);
  if (outcome.http?.sse) {
    throw new CliError(
      "server-failed",
      "The server speaks only the deprecated HTTP+SSE transport.",
      {
        hint: "It was not registered. Use its Streamable HTTP address, which often ends in /mcp.",
      },
    );
  }
  if (outcome.ok) {
    const strayLines = outcome.process?.strayLines ?? [];
    return {
      era: outcome.era,
      ...outcome.value,
      strayLines,
      legacyListError: outcome.legacyListError,
    };
  }
  throw new CliError("server-failed", `The server ${describeFailure(outcome)}.`, {
    output: outcome.process && outputOf(outcome.process),
    hint: "It was not registered.",
  });
}

async function listAndPing(client: ProbeClient) {
  const tools = await listAllTools(client);
  // Another server's `ping` may need a host to ping, or do more than its name says.
  const pinged = tools.some(
    ({ name, inputSchema, annotations }) =>
      name === "ping" && !inputSchema.required?.length && !annotations?.destructiveHint,
  );
  if (pinged) {
    const result = await client.callTool({ name: "ping", arguments: {} });
    if (result.isError) throw new Error(`its ping tool failed: ${resultText(result)}`);
  }
  return { tools: tools.map(({ name }) => name), pinged };
}
