// Also the worked example of calling this server from a program of your own.
import assert from "node:assert/strict";
import { join } from "node:path";
import { type CallToolResult, Client, type ElicitResult } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";

interface Options {
  env?: Record<string, string>;
  /** Let the server read .env, and so reach real services. */
  envFile?: boolean;
  /** Open with `initialize`, as clients from before revision 2026-07-28 do. */
  legacy?: boolean;
  /** Answers the server's questions for the user. Without it, the client cannot ask. */
  onElicit?(message: string): ElicitResult;
}

/** Starts the server as a desktop app would, and stops it when the test ends. */
export async function connect(
  test: { after(stop: () => Promise<void>): void },
  { env, envFile, legacy, onElicit }: Options = {},
): Promise<Client> {
  const client = new Client(
    { name: "tests", version: "1.0.0" },
    { versionNegotiation: { mode: legacy ? "legacy" : { pin: "2026-07-28" } } },
  );
  if (onElicit) {
    client.registerCapabilities({ elicitation: {} });
    client.setRequestHandler("elicitation/create", ({ params }) => onElicit(params.message));
  }
  test.after(() => client.close());
  await client.connect(
    new StdioClientTransport({
      command: process.execPath,
      args: [join(import.meta.dirname, "..", "launch.js")],
      env: { LOG_LEVEL: "error", MCP_SKIP_ENV_FILE: envFile ? "0" : "1", ...env },
    }),
  );
  return client;
}

export function textOf(result: CallToolResult): string {
  return result.content.map((part) => (part.type === "text" ? part.text : "")).join("");
}

/** The message of a tool's expected failure. */
export function errorOf(result: CallToolResult): string {
  assert.equal(result.isError, true);
  return JSON.parse(textOf(result)).error;
}
