// The guards around a sign-in, against mocks. test/interop/login.test.ts runs the whole flow.

import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { loginFile } from "../../src/oauth/store.ts";
import { listen } from "../support/doctor.ts";
import { CHECKOUT } from "../support/packed-cli.js";
import { sandbox } from "../support/sandbox.ts";

/** Each route gives a status, headers and a body. Any other path is not found. */
async function mock(routesAt) {
  const seen = [];
  const server = createServer(({ url, headers }, response) => {
    seen.push([url, headers.authorization]);
    const [status, more, body] = routesAt(origin)[url] ?? [404];
    response.writeHead(status, more).end(JSON.stringify(body));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  const origin = `http://127.0.0.1:${server.address().port}`;
  return { origin, url: `${origin}/mcp`, seen };
}

/** Stores the manual's example of version 1, for this server. */
function storeExample(box, { origin, url }, change = {}) {
  const example = readFileSync(join(CHECKOUT, "docs/login.md"), "utf8").split(/```(?:json)?/)[3];
  const stored = JSON.parse(example.replace(/https:\/\/[\w.]+/g, origin));
  const tokens = { access: "first-token-1234", refresh: "second-token-5678" };
  return box.write(loginFile(box.host, url), JSON.stringify({ ...stored, tokens, ...change }));
}

test("a token follows a redirect only within its resource", async () => {
  const other = await mock(() => ({}));
  const server = await mock(() => ({
    "/mcp": [307, { location: "/mcp/" }],
    "/mcp/": [307, { location: "/mcp-other" }],
    "/mcp-other": [307, { location: other.url }],
  }));
  const box = sandbox();
  storeExample(box, server);
  await box.cli(["inspect", server.url]);
  expect(Object.fromEntries(server.seen.filter(([, token]) => token))).toEqual({
    "/mcp": "Bearer first-token-1234",
    "/mcp/": "Bearer first-token-1234",
  });
  expect(other.seen).toEqual([]);
});

test("a refresh that fails keeps the tokens, and shows none of them", async () => {
  const server = await mock(() => ({
    "/mcp": [401, { "www-authenticate": 'Bearer error="first-token-1234"' }],
    "/token": [503, {}, { error: "server_error", error_description: "busy second-token-5678" }],
  }));
  const box = sandbox();
  const file = storeExample(box, server);
  const before = box.read(file);
  const { all, report } = await box.json(["inspect", server.url]);
  expect(report.error.message).toContain("did not refresh the token: busy");
  expect(all).not.toMatch(/-token-\d/);
  expect(box.read(file)).toBe(before);
});

test.each([
  [{ tokens: { access: 5 } }, "is damaged"],
  [{ url: "http://127.0.0.1/another" }, "is damaged"],
  [{ version: 2 }, "A newer"],
])("a stored sign-in with %j is reported, and logout removes it", async (change, message) => {
  const server = await mock(() => ({ "/mcp": [401] }));
  const box = sandbox();
  const file = storeExample(box, server, change);
  const { error } = (await box.json(["inspect", server.url])).report;
  expect([error.message.includes(message), error.message.includes(file)]).toEqual([true, true]);
  expect(server.seen).toEqual([["/mcp", undefined]]);
  expect((await box.json(["logout", server.url])).report.removed).toBe(true);
  expect(box.exists(file)).toBe(false);
});

test.each([
  ["a sign-in page that is a file", { authorization_endpoint: "file:///page" }, "login-insecure"],
  ["no registration", {}, "login-needs-client"],
  ["a token for another path", { resource: "/other" }, "login-failed"],
])("login refuses %s", async (_, { resource = "/mcp", ...change }, code) => {
  const server = await mock((origin) => ({
    "/mcp": [401, { "www-authenticate": `Bearer resource_metadata="${origin}/about"` }],
    "/about": [200, {}, { resource: origin + resource, authorization_servers: [origin] }],
    "/.well-known/oauth-authorization-server": [
      200,
      {},
      {
        issuer: origin,
        authorization_endpoint: `${origin}/authorize`,
        token_endpoint: `${origin}/token`,
        response_types_supported: ["code"],
        ...change,
      },
    ],
  }));
  const { report } = await sandbox({ BROWSER: "no-such-browser" }).json(["login", server.url]);
  expect(report.error.code).toBe(code);
});

test("login says when a server has no OAuth", async () => {
  const { url } = await mock(() => ({ "/mcp": [401] }));
  expect((await sandbox().json(["login", url])).report.error.code).toBe("login-unsupported");
});

test("call names login when only the call itself is refused", async () => {
  const challenge = { "www-authenticate": 'Bearer resource_metadata="/about"' };
  const http = await listen({
    "/mcp": (_, response, message) =>
      message?.method === "tools/call" && response.writeHead(401, challenge).end(),
  });
  onTestFinished(() => http.close());
  const url = `${http.origin}/mcp`;
  const { report } = await sandbox().json(["call", "echo", "--args", "{}", "--server", url]);
  expect(report.error.hint).toContain(` login ${url}`);
});
