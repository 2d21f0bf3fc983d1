import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer, request } from "node:http";
import type { AddressInfo } from "node:net";
import { type TestContext, test } from "node:test";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { exportJWK, generateKeyPair, type JWTPayload, SignJWT } from "jose";
import { readConfig } from "../src/http/config.ts";

// Set before the server's modules load, so that they do not read .env.
process.env.MCP_SKIP_ENV_FILE ??= "1";
const { listen } = await import("../src/http/listen.ts");

const OPEN = { MCP_ALLOW_UNAUTHENTICATED: "true" };

/** Serves with these settings alone, and gives the URL. */
async function serve(t: TestContext, settings: Record<string, string>): Promise<string> {
  const { url, stop } = await listen(readConfig({ PORT: "0", ...settings }));
  t.after(stop);
  return url;
}

/** The status of a ping. `fetch` would not send a Host header of our choice. */
async function statusOf(url: string, headers: Record<string, string> = {}): Promise<number> {
  const accept = "application/json, text/event-stream";
  const sent = request(url, {
    method: "POST",
    headers: { "content-type": "application/json", accept, ...headers },
  }).end(JSON.stringify({ jsonrpc: "2.0", id: 1, method: "ping" }));
  const [response] = await once(sent, "response");
  return response.resume().statusCode;
}

for (const mode of ["legacy", { pin: "2026-07-28" }] as const) {
  test(`HTTP answers a ${mode === "legacy" ? mode : "modern"} client`, async (t) => {
    const client = new Client(
      { name: "tests", version: "1.0.0" },
      { versionNegotiation: { mode } },
    );
    t.after(() => client.close());
    await client.connect(new StreamableHTTPClientTransport(new URL(await serve(t, OPEN))));
    assert.ok(client.getServerVersion()?.name);
  });
}

test("HTTP goes without authorization only if told to, and only on loopback", () => {
  assert.throws(() => readConfig({}), /without authorization/);
  for (const name of ["HOST", "MCP_ALLOWED_HOSTS"]) {
    assert.throws(() => readConfig({ ...OPEN, [name]: "mcp.example.com" }), /beyond loopback/);
  }
});

test("HTTP refuses a foreign Host or Origin, and a proxy without authorization", async (t) => {
  const url = await serve(t, OPEN);
  assert.equal(await statusOf(url), 200);
  assert.equal(await statusOf(url, { host: "other.example" }), 403);
  assert.equal(await statusOf(url, { origin: "https://other.example" }), 403);
  assert.equal(await statusOf(url, { forwarded: "for=192.0.2.1" }), 403);
});

test("HTTP asks for the shared token, except at /health", async (t) => {
  const url = await serve(t, { MCP_AUTH_TOKEN: "right" });
  assert.equal(await statusOf(url, { authorization: "Bearer right" }), 200);
  assert.equal(await statusOf(url, { authorization: "Bearer wrong" }), 401);
  assert.equal(await statusOf(url), 401);
  assert.equal((await fetch(new URL("/health", url))).status, 200);
});

test("HTTP checks an OAuth token's issuer, audience, expiry and scopes", async (t) => {
  const { publicKey, privateKey } = await generateKeyPair("ES256");
  const keys = JSON.stringify({ keys: [await exportJWK(publicKey)] });
  const issuer = createServer((_, response) => response.end(keys));
  await once(issuer.listen(0, "127.0.0.1"), "listening");
  t.after(() => issuer.close());

  const iss = `http://127.0.0.1:${(issuer.address() as AddressInfo).port}`;
  const aud = "https://mcp.example.com/mcp";
  const url = await serve(t, {
    MCP_OAUTH_ISSUER: iss,
    MCP_OAUTH_JWKS_URL: `${iss}/keys`,
    MCP_OAUTH_RESOURCE: aud,
    MCP_OAUTH_SCOPES: "mcp",
  });
  async function statusWith(claims: JWTPayload): Promise<number> {
    const jwt = new SignJWT({ iss, aud, exp: Date.now() / 1000 + 60, scope: "mcp", ...claims });
    const token = await jwt.setProtectedHeader({ alg: "ES256" }).sign(privateKey);
    return statusOf(url, { authorization: `Bearer ${token}` });
  }
  assert.equal(await statusWith({}), 200);
  assert.equal(await statusWith({ iss: "https://other.example" }), 401);
  assert.equal(await statusWith({ aud: "https://other.example" }), 401);
  assert.equal(await statusWith({ exp: 1 }), 401);
  assert.equal(await statusWith({ scope: "other" }), 403);
});
