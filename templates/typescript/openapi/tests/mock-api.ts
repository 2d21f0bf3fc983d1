// A local stand-in for the APIs that the tools call, so that no test reaches a real one.
import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import type { TestContext } from "node:test";
import { settings } from "../src/settings.ts";
import { connect, textOf } from "./client.ts";

const CREDENTIAL = /_(KEY|TOKEN|USERNAME|PASSWORD|CLIENT_ID|CLIENT_SECRET)$/;
const TOKEN_PATH = "/mock-token";
const ANSWER = '{"answered":true}';

interface Request {
  /** The method and the decoded path. */
  line: string;
  query: NodeJS.Dict<string>;
  headers: NodeJS.Dict<unknown>;
  body: string;
}

async function start() {
  const requests: Request[] = [];
  const api = createServer(async (request, response) => {
    const { pathname, searchParams } = new URL(origin + request.url);
    const line = `${request.method} ${decodeURIComponent(pathname)}`;
    const [query, body] = [Object.fromEntries(searchParams), await text(request)];
    if (pathname !== TOKEN_PATH) requests.push({ line, query, headers: request.headers, body });
    response.writeHead(200, { "Content-Type": "application/json" });
    response.end(pathname === TOKEN_PATH ? '{"access_token":"test-access-token"}' : ANSWER);
  });
  await once(api.listen(0, "127.0.0.1").unref(), "listening");
  const origin = `http://127.0.0.1:${(api.address() as AddressInfo).port}`;

  // These win over .env, so real credentials stay out of the tests.
  const env: Record<string, string> = {};
  for (const name of Object.keys(settings)) {
    if (name.endsWith("_BASE_URL")) env[name] = origin;
    else if (name.endsWith("_TOKEN_URL")) env[name] = origin + TOKEN_PATH;
    else if (CREDENTIAL.test(name)) env[name] = "test-secret";
  }
  assert.ok(Object.values(env).includes(origin), "No setting points an API at the stand-in");
  return { client: await connect({ after() {} }, { env }), requests };
}

let running: ReturnType<typeof start> | undefined;
let idle: NodeJS.Timeout | undefined;

async function stop() {
  const stopping = running;
  running = undefined;
  await (await stopping)?.client.close();
}

/** Calls a tool, checks that it passes the API's answer on, and gives the request that it sent. */
export async function requestOf(t: TestContext, name: string, input: Record<string, unknown>) {
  // Tests that follow one another share one server.
  clearTimeout(idle);
  t.after(() => {
    clearTimeout(idle);
    idle = setTimeout(stop, 250);
  });
  running ??= start();
  const { client, requests } = await running;

  const result = await client.callTool({ name, arguments: input });
  const [request] = requests.splice(0);
  assert.ok(request && !result.isError, textOf(result));
  assert.ok(request.line.startsWith("HEAD") || textOf(result).startsWith(ANSWER), textOf(result));
  return request;
}
