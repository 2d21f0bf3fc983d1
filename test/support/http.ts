import { once } from "node:events";
import { appendFileSync, readFileSync } from "node:fs";
import { createServer, request } from "node:http";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { unzipSync } from "fflate";
import { exportJWK, generateKeyPair, SignJWT } from "jose";
import { onTestFinished, vi } from "vitest";
import { readEnv } from "../../src/secrets/env-file.ts";
import { succeeds } from "./sandbox.ts";

export const ERAS = { legacy: "legacy", modern: { pin: "2026-07-28" } };

/** Settings for a server that ignores the token in its .env. */
export const NO_ENV_FILE = { MCP_SKIP_ENV_FILE: "1" };
export const OPEN = { ...NO_ENV_FILE, MCP_ALLOW_UNAUTHENTICATED: "true" };

export const tokenIn = (box, file) => readEnv(box.read(file)).get("MCP_AUTH_TOKEN");

const ECHO = {
  typescript: `import { setTimeout } from "node:timers/promises";
import * as z from "zod";
import { defineTool } from "../tool.ts";

export const echo = defineTool({
  name: "echo",
  description: "Wait, then give back the text and the caller.",
  inputSchema: z.object({ text: z.string(), ms: z.number().default(0) }),
  outputSchema: z.object({ text: z.string(), caller: z.string() }),
  async run({ text, ms }, { log, http }) {
    log.info("echoing", { text });
    if (text === "crash") process.kill(process.pid, "SIGKILL");
    if (text === "stray") void Promise.reject(new Error("nothing awaits this"));
    await setTimeout(ms);
    return { text, caller: http?.authInfo?.clientId ?? "" };
  },
});
`,
  python: `import asyncio
import logging
import os

from mcp.server.auth.middleware.auth_context import get_access_token
from pydantic import BaseModel

from ..server import server


class Echo(BaseModel):
    text: str
    caller: str


@server.tool()
async def echo(text: str, ms: float = 0) -> Echo:
    """Wait, then give back the text and the caller."""
    logging.getLogger(__name__).info("echoing", extra={"text": text})
    if text == "crash":
        os._exit(1)
    await asyncio.sleep(ms / 1000)
    token = get_access_token()
    return Echo(text=text, caller=token.client_id if token else "")
`,
};

/** Creates `demo-app` in the sandbox, with a slow tool of the owner's, and says how it starts. */
export async function createProject(box, language, flags = []) {
  await succeeds(box.cli(["create", "demo-app", "--yes", "--language", language, ...flags]));
  const path = (file) => box.path("demo-app", file);
  if (language === "python") {
    box.write(path("src/demo_app/tools/echo.py"), ECHO.python);
    return { box, path, http: [path(".venv/bin/python"), path("src/launch_http.py")] };
  }
  box.write(path("src/tools/echo.ts"), ECHO.typescript);
  appendFileSync(path("src/features.ts"), '// Mine.\n\nexport { echo } from "./tools/echo.ts";\n');
  return { box, path, http: [process.execPath, path("launch-http.js")] };
}

export function killAtEnd(child) {
  onTestFinished(async () => {
    child.kill("SIGKILL");
    await child;
  });
}

/** Starts an HTTP server on a free loopback port. It is killed when the test ends. */
export async function serve({ box, http: [command, ...args] }, env = {}) {
  const child = box.exec(command, args, { env: { PORT: "0", ...env }, buffer: false, all: false });
  killAtEnd(child);
  let log = "";
  child.stderr.setEncoding("utf8").on("data", (text) => {
    log += text;
  });
  const logged = (pattern) =>
    vi.waitFor(() => log.match(pattern) ?? Promise.reject(new Error(log)), {
      timeout: 60_000,
      interval: 10,
    });
  const [, url] = await logged(/"url": ?"(.+?)"/);
  const stop = async () => {
    child.kill("SIGTERM");
    return (await child).exitCode;
  };
  return { url, pid: child.pid, logged, log: () => log, stop };
}

export async function connect(transport, era = "modern") {
  const client = new Client(
    { name: "tests", version: "1.0.0" },
    { versionNegotiation: { mode: ERAS[era] } },
  );
  onTestFinished(() => client.close());
  await client.connect(transport);
  return client;
}

export const bearer = (token) => ({ authorization: `Bearer ${token}` });

export const overHttp = (url, headers = {}) =>
  new StreamableHTTPClientTransport(new URL(url), { requestInit: { headers } });

export const overStdio = (server) =>
  new StdioClientTransport({ cwd: "/", stderr: "ignore", ...server });

export const call = async (client, name, args = {}) =>
  (await client.callTool({ name, arguments: args })).structuredContent;

/** A raw request, by default a ping, since `fetch` would not send a Host header of our choice. */
export async function send(url, headers = {}, { method = "POST", body } = {}) {
  const accept = "application/json, text/event-stream";
  const sent = request(url, {
    method,
    agent: false,
    headers: { "content-type": "application/json", accept, ...headers },
  });
  sent.end(method === "POST" ? (body ?? '{"jsonrpc":"2.0","id":1,"method":"ping"}') : undefined);
  const [response] = await once(sent, "response");
  sent.on("error", () => {});
  return response.resume();
}

export const statusOf = async (...args) => (await send(...args)).statusCode;

export const RESOURCE = "https://mcp.example.com/mcp";

/** An authorization server's keys on loopback, and a way to have it sign tokens. */
export async function startIssuer() {
  const { publicKey, privateKey } = await generateKeyPair("RS256");
  const keys = JSON.stringify({ keys: [{ ...(await exportJWK(publicKey)), kid: "one" }] });
  const state = { status: 200 };
  const server = createServer((_, response) => response.writeHead(state.status).end(keys));
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  const iss = `http://127.0.0.1:${server.address().port}`;
  const exp = Math.floor(Date.now() / 1000) + 600;
  const usual = { iss, aud: RESOURCE, exp, scope: "read write", client_id: "app" };
  return {
    iss,
    keys,
    state,
    settings: {
      MCP_OAUTH_ISSUER: iss,
      MCP_OAUTH_JWKS_URL: `${iss}/keys`,
      MCP_OAUTH_RESOURCE: RESOURCE,
      MCP_OAUTH_SCOPES: "read, write",
    },
    sign: (claims = {}, { key = privateKey, ...header } = {}) =>
      new SignJWT({ ...usual, ...claims })
        .setProtectedHeader({ alg: "RS256", kid: "one", ...header })
        .sign(key),
  };
}

export function readZip(file) {
  const entries = Object.entries(unzipSync(readFileSync(file)));
  return new Map(entries.map(([path, bytes]) => [path, Buffer.from(bytes)]));
}
