// What a generated HTTP server does, in either language.

import { createConnection } from "node:net";
import { Client as LegacyClient } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { generateKeyPair } from "jose";
import { expect, onTestFinished, test } from "vitest";
import {
  bearer,
  call,
  connect,
  ERAS,
  NO_ENV_FILE,
  OPEN,
  overHttp,
  RESOURCE,
  send,
  serve,
  startIssuer,
  statusOf,
  tokenIn,
} from "../http.ts";

const PROXY_HEADERS = [
  "Forwarded",
  "X-Forwarded-For",
  "X-Forwarded-Host",
  "X-Forwarded-Proto",
  "X-Real-IP",
  "Via",
  "CF-Connecting-IP",
  "CF-Ray",
  "CDN-Loop",
  "True-Client-IP",
  "Fly-Client-IP",
  "X-Original-Host",
];

export function httpBehaviour(project) {
  test("by default it asks for the token in .env, on loopback too", async () => {
    const { box, path } = project();
    const { url } = await serve(project());
    const token = bearer(tokenIn(box, path(".env")));
    expect(await statusOf(url)).toBe(401);
    expect(await statusOf(url, token)).toBe(200);
    expect(await statusOf(url, { ...token, "x-forwarded-for": "192.0.2.1" })).toBe(200);
  });

  test("Gemini CLI gets errors as plain text, and other clients get JSON", async () => {
    const { url } = await serve(project(), OPEN);
    for (const [name, start] of [
      ["gemini-cli-mcp-client", /^Error: Invalid arguments/],
      ["another", /^\{"ok": ?false/],
    ]) {
      const client = new LegacyClient({ name, version: "1" });
      onTestFinished(() => client.close());
      await client.connect(new StreamableHTTPClientTransport(new URL(url)));
      const { content } = await client.callTool({ name: "ping", arguments: { unknown: 1 } });
      expect(content[0].text).toMatch(start);
    }
  });

  test("without authorization it refuses what a proxy has forwarded", async () => {
    const { url } = await serve(project(), OPEN);
    for (const name of PROXY_HEADERS) {
      for (const value of ["127.0.0.1", ""])
        expect([name, await statusOf(url, { [name]: value })]).toEqual([name, 403]);
    }
    expect(await statusOf(url, { "x-request-id": "1", traceparent: "00" })).toBe(200);

    const { hostname, host, port } = new URL(url);
    const socket = createConnection(Number(port), hostname);
    socket.write(`POST /mcp HTTP/1.0\r\nHost: ${host}\r\nContent-Length: 0\r\n\r\n`);
    expect((await socket.toArray()).join("")).toMatch(/^HTTP\S+ 403 .*A forwarded request/s);
  });

  test("it serves both eras on loopback, and checks Host, Origin and size", async () => {
    const { url } = await serve(project(), OPEN);
    expect(url).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/mcp$/);
    for (const era of Object.keys(ERAS)) {
      const client = await connect(overHttp(url), era);
      expect(await call(client, "echo", { text: "é" })).toEqual({ text: "é", caller: "" });
    }
    expect((await send(url)).headers["mcp-session-id"]).toBeUndefined();
    expect(await statusOf(url, { host: "LOCALHOST:1", origin: "http://localhost:6274" })).toBe(200);
    for (const foreign of ["other.example", "localhost.other.example"]) {
      expect(await statusOf(url, { host: foreign })).toBe(403);
      expect(await statusOf(url, { origin: `https://${foreign}` })).toBe(403);
    }
    expect(await statusOf(url, { origin: "null" })).toBe(403);
    expect(await statusOf(url, {}, { method: "GET" })).toBe(405);
    expect(await statusOf(new URL("/sse", url), {}, { method: "GET" })).toBe(404);
    for (const body of ["{", "", "null"]) expect(await statusOf(url, {}, { body })).toBe(400);
    expect(await statusOf(url, { "transfer-encoding": "chunked" })).toBe(200);
    expect(await statusOf(url, { "content-length": 4 * 2 ** 20 + 1 }, { body: "" })).toBe(413);
    // A probe uses the container's address as its Host.
    const probe = [new URL("/health", url), { host: "10.0.0.7" }, { method: "GET" }];
    expect(await statusOf(...probe)).toBe(200);
  });

  test("a shared token is required, and never logged", async () => {
    const token = "s3cret,with+odd/chars=";
    const { url, log } = await serve(project(), {
      MCP_AUTH_TOKEN: ` ${token}\n`,
      MCP_ALLOWED_HOSTS: "https://MCP.example.com:8443/mcp , two.example",
    });
    const client = await connect(overHttp(url, bearer(token)), "legacy");
    expect(await call(client, "echo", { text: "x" })).toMatchObject({ caller: "shared-token" });
    for (const wrong of [token.slice(0, -1), `${token}x`, "é", ""])
      expect(await statusOf(url, bearer(wrong))).toBe(401);
    expect(await statusOf(`${url}?access_token=${encodeURIComponent(token)}`)).toBe(401);
    expect((await send(url)).headers["www-authenticate"]).toMatch(/^Bearer /);
    for (const host of ["mcp.example.com", "two.example:80"])
      expect(await statusOf(url, { ...bearer(token), host })).toBe(200);
    expect(await statusOf(url, { ...bearer(token), host: "other.example" })).toBe(403);
    expect(await statusOf(url, { origin: "https://other.example" })).toBe(403);
    await call(client, "echo", { text: token });
    expect(log()).not.toContain("s3cret");
  });

  test("OAuth takes only the issuer's live tokens for this server, with the scopes", async () => {
    const issuer = await startIssuer();
    const { url, log } = await serve(project(), { ...NO_ENV_FILE, ...issuer.settings });
    const statusWith = async (...args) => statusOf(url, bearer(await issuer.sign(...args)));

    issuer.state.status = 503;
    expect(await statusWith()).toBe(500);
    issuer.state.status = 200;

    const token = await issuer.sign();
    for (const era of Object.keys(ERAS)) {
      const client = await connect(overHttp(url, bearer(token)), era);
      expect(await call(client, "echo", { text: "x" })).toMatchObject({ caller: "app" });
    }
    expect(await statusWith({ aud: ["other", RESOURCE] })).toBe(200);
    expect(await statusWith({ scope: undefined, scp: ["write", "read"] })).toBe(200);
    expect(await statusOf(url, { ...bearer(token), host: "mcp.example.com" })).toBe(200);

    const now = Math.floor(Date.now() / 1000);
    const refused = [
      { exp: now - 2 },
      { exp: undefined },
      { nbf: now + 600 },
      { aud: "https://other.example/mcp" },
      { aud: undefined },
      { iss: "https://other.example" },
    ];
    for (const claims of refused) expect([claims, await statusWith(claims)]).toEqual([claims, 401]);
    const { privateKey: key } = await generateKeyPair("RS256");
    expect(await statusWith({}, { key })).toBe(401);
    expect(await statusWith({}, { key, kid: "unknown" })).toBe(401);
    expect(await statusWith({}, { alg: "HS256", key: Buffer.from(issuer.keys) })).toBe(401);
    const unsigned = Buffer.from('{"alg":"none","kid":"one"}').toString("base64url");
    for (const malformed of [`${unsigned}.${token.split(".")[1]}.`, "nonsense"])
      expect(await statusOf(url, bearer(malformed))).toBe(401);
    for (const scope of ["read", "readwrite", undefined])
      expect(await statusWith({ scope })).toBe(403);

    const metadata = "/.well-known/oauth-protected-resource/mcp";
    const missing = await send(url);
    expect(missing.statusCode).toBe(401);
    expect(missing.headers["www-authenticate"]).toContain(
      `resource_metadata="https://mcp.example.com${metadata}"`,
    );
    expect(await (await fetch(new URL(metadata, url))).json()).toEqual({
      resource: RESOURCE,
      authorization_servers: [issuer.iss],
      scopes_supported: ["read", "write"],
      bearer_methods_supported: ["header"],
    });
    expect(log()).not.toContain(token.split(".")[1]);
  });

  const oauth = {
    MCP_OAUTH_ISSUER: "http://127.0.0.1:1",
    MCP_OAUTH_JWKS_URL: "http://127.0.0.1:1/keys",
    MCP_OAUTH_RESOURCE: RESOURCE,
  };
  test.each([
    [{}, /without authorization.*create-mcp-server add http.*MCP_ALLOW_UNAUTHENTICATED=true/s],
    [{ MCP_ALLOW_UNAUTHENTICATED: "false" }, /Refusing to serve without authorization/],
    [{ MCP_ALLOW_UNAUTHENTICATED: "perhaps" }, /MCP_ALLOW_UNAUTHENTICATED/],
    [{ ...OPEN, MCP_AUTH_TOKEN: "words" }, /one of MCP_AUTH_TOKEN and MCP_ALLOW_UNAUTHENTICATED/],
    // An address kept for documentation, which this machine could not bind even if it tried.
    [
      { ...OPEN, HOST: "192.0.2.1" },
      /192\.0\.2\.1, which is beyond loopback, without authorization/,
    ],
    [{ ...OPEN, MCP_ALLOWED_HOSTS: "mcp.example.com" }, /beyond loopback/],
    [{ PORT: "eighty", MCP_AUTH_TOKEN: "two words" }, /PORT.*MCP_AUTH_TOKEN/s],
    [{ MCP_OAUTH_SCOPES: "read" }, /OAuth needs all of/],
    [{ ...oauth, MCP_AUTH_TOKEN: "words" }, /only one of MCP_AUTH_TOKEN and MCP_OAUTH_/],
    [{ ...oauth, MCP_OAUTH_ISSUER: "http://login.example" }, /https URL/],
  ])("it will not start with %o", async (env, cause) => {
    const { box, http } = project();
    const options = { env: { PORT: "0", ...NO_ENV_FILE, ...env }, timeout: 60_000 };
    const { exitCode, stderr } = await box.exec(http[0], http.slice(1), options);
    expect(stderr).toMatch(cause);
    expect(stderr).not.toMatch(/words|Traceback|\.[jt]s:\d/);
    expect(exitCode).toBe(1);
  });

  test("a stop answers the running calls, and does not wait for a subscription", async () => {
    const server = await serve(project(), OPEN);
    const clients = await Promise.all(
      Object.keys(ERAS).map((era) => connect(overHttp(server.url), era)),
    );
    await clients[1].listen({ toolsListChanged: true });
    const calls = clients.map((client, n) => call(client, "echo", { text: `slow${n}`, ms: 1500 }));
    await Promise.all([server.logged(/slow0/), server.logged(/slow1/)]);
    const stopped = server.stop();
    expect((await Promise.all(calls)).map(({ text }) => text)).toEqual(["slow0", "slow1"]);
    expect(await stopped).toBe(0);
    const lines = server.log().trim().split("\n");
    expect(lines.map((line) => JSON.parse(line)).filter(({ level }) => level !== "info")).toEqual(
      [],
    );
  });
}
