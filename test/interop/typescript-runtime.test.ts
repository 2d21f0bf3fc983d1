// What a real server asks of the generated TypeScript runtime, through real processes.

import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { Client } from "@modelcontextprotocol/client";
import { beforeAll, describe, expect, onTestFinished, test } from "vitest";
import {
  call,
  connect,
  createProject,
  ERAS,
  killAtEnd,
  OPEN,
  overHttp,
  overStdio,
  send,
  serve,
  startIssuer,
} from "../support/http.ts";
import { sandbox, succeeds } from "../support/sandbox.ts";

const WAIT = { timeout: 30_000 };
const SHUTDOWN = ["query started", "query stopped", "cache flushed", "pool closed"];
const eventsIn = (log) => log.match(/(?<=^EVENT ).*/gm);
let project = {};

beforeAll(async () => {
  const flags = ["--tools", "all", "--with", "http", "--no-git"];
  project = await createProject(sandbox(), "typescript", flags);
  const { box, path } = project;
  for (const file of ["tools.ts", "types.ts"])
    box.write(
      path(`src/tools/${file}`),
      readFileSync(new URL(`../support/runtime/${file}`, import.meta.url)),
    );
  box.write(path("src/features.ts"), 'export * from "./tools/tools.ts";\n', { flag: "a" });
  box.write(
    path("docs/long.txt"),
    `${"😀 ".repeat(900)}Cafe\u0301 (noir) ${"x ".repeat(900)}\ncaf\u00e9 (noir)`,
  );
  // Other systems refuse a name that is not UTF-8.
  if (process.platform !== "linux") return;
  const latin1 = (name) => Buffer.from(path(`docs/${name}`), "latin1");
  writeFileSync(latin1("café.txt"), "text");
  mkdirSync(latin1("été"));
});

async function stdioClient(era = "modern") {
  const args = [project.path("launch.js")];
  const transport = overStdio({ command: process.execPath, args, stderr: "pipe" });
  let log = "";
  transport.stderr.on("data", (text) => {
    log += text;
  });
  const options = {
    versionNegotiation: { mode: ERAS[era] },
    capabilities: { elicitation: { form: {} } },
  };
  const client = new Client({ name: "tests", version: "1" }, options);
  client.setRequestHandler("elicitation/create", () => ({ action: "accept", content: {} }));
  onTestFinished(() => client.close());
  await client.connect(transport);
  const result = (name, sent = {}) => client.callTool({ name, arguments: sent });
  return { client, result, log: () => log };
}

/** A server over stdio that is in the middle of a query. */
async function querying(env = {}) {
  const server = project.box.exec(process.execPath, [project.path("launch.js")], {
    env,
    stdin: "pipe",
  });
  killAtEnd(server);
  const request = { jsonrpc: "2.0", id: 1, method: "tools/call", params: { name: "query" } };
  server.stdin.write(`${JSON.stringify(request)}\n`);
  await new Promise((resolve) =>
    server.stderr.on("data", (text) => String(text).includes("query started") && resolve()),
  );
  return { server };
}

test("what must compile does, and what must not does not", async () => {
  await succeeds(project.box.exec("npm", ["run", "typecheck"], { cwd: "demo-app" }));
});

test.each(Object.keys(ERAS))("a tool asks, is cancelled and shows an image (%s)", async (era) => {
  const { client, result, log } = await stdioClient(era);
  expect((await client.listTools()).tools.find(({ name }) => name === "ask")).toMatchObject({
    icons: [{ src: "https://example.com/ask.png" }],
    _meta: { "example.com/kind": "question" },
  });
  expect(await call(client, "ask")).toEqual({ state: "done" });
  const controller = new AbortController();
  const query = client.callTool({ name: "query" }, { signal: controller.signal }).catch(() => {});
  await expect.poll(log, WAIT).toContain("query started");
  controller.abort();
  await query;
  await expect
    .poll(() => log().match(/(?<="message":"call )[^"]+/g), WAIT)
    .toEqual(["needs input", "succeeded", "cancelled"]);
  expect(await result("give", { what: "image" })).toMatchObject({
    content: [{ type: "image" }],
    structuredContent: { width: 1 },
  });
  expect(await result("give", { what: "error" })).toMatchObject({ isError: true });
  expect(await call(client, "started")).toMatchObject({ starts: 1 });
});

test("every request gets an answer", async () => {
  const { client, result, log } = await stdioClient();
  const give = (what) => call(client, "give", { what });
  expect(await give("bigint")).toEqual({ small: 5, large: "18446744073709551616" });
  expect((await result("give", { what: "loop" })).content[0].text).toContain("Internal error");
  expect((await give("\\ud83d \ud83d😀")).start).toBe("\\ud83d \ufffd😀");
  expect((await give("x".repeat(11 * 2 ** 20))).length).toBe(11 * 2 ** 20);
  expect((await result("weather", { city: "\ud83d" })).content[0].text).toContain("for \ufffd");
  const prompt = client.getPrompt({ name: "summarize_document", arguments: { path: "\ud83d" } });
  await expect(prompt).rejects.toThrow("File not found");
  expect(await call(client, "child")).toEqual({ done: true });
  await expect.poll(log, WAIT).toContain("noisenoisenoise");
  expect((await client.listResources()).resources.map(({ name }) => name)).toContain("long.txt");
});

test("a search shows the match, with either kind of accent", async () => {
  const { client } = await stdioClient();
  for (const query of ["CAF\u00c9 (noir)", "cafe\u0301"]) {
    const { matches } = await call(client, "search_documents", { query });
    expect(matches.map(({ text }) => text)).toEqual([
      `${"😀 ".repeat(50)}Caf\u00e9 (noir) ${"x ".repeat(94)}`,
      "caf\u00e9 (noir)",
    ]);
  }
});

test("a union keeps every name, or refuses the call", async () => {
  const { client, result } = await stdioClient();
  const both = { a: 1, b: 2 };
  const sent = { narrowFirst: [{ a: 1 }], wideFirst: both };
  expect(await call(client, "union", { ...sent, renamed: both })).toEqual({
    ...sent,
    renamed: { sum: 3 },
  });
  const refused = await result("union", { narrowFirst: [both] });
  expect(refused.content[0].text).toContain("narrowFirst.0.b: would be ignored");
});

describe("the lifecycle", () => {
  test.each(["stdin", "SIGINT", "SIGTERM"])("%s cancels calls, then shuts down", async (cause) => {
    const { server } = await querying();
    if (cause === "stdin") server.stdin.end();
    else server.kill(cause);
    expect(eventsIn((await succeeds(server)).stderr)).toEqual(SHUTDOWN);
  });

  test.each([
    ["shutdown", /cannot flush.*pool closed/s],
    ["hang", /ran out of time/],
  ])("shutdown work with a fault (%s) is logged, and the server exits", async (FAULT, logged) => {
    const { server } = await querying({ FAULT });
    server.stdin.end();
    expect(await server).toMatchObject({ exitCode: 1, stderr: expect.stringMatching(logged) });
  });

  test.each(["launch.js", "launch-http.js"])("a failed start-up ends %s", async (launcher) => {
    const env = { ...OPEN, PORT: "0", FAULT: "startup" };
    const server = project.box.exec(process.execPath, [project.path(launcher)], {
      env,
      stdin: "pipe",
    });
    expect(await server).toMatchObject({
      exitCode: 1,
      stderr: expect.stringMatching(/no database.*pool closed/s),
    });
  });

  test("HTTP starts up once, and cancels and answers a call that outlasts a stop", async () => {
    const { url, logged, log } = await serve(project, OPEN);
    const client = await connect(overHttp(url));
    const { pid } = await call(client, "started");
    expect(await call(client, "started")).toMatchObject({ starts: 1 });
    const query = client.callTool({ name: "query" });
    await logged(/query started/);
    // Not through execa, which kills a process that takes five seconds to stop.
    process.kill(pid, "SIGTERM");
    await logged(/pool closed/);
    expect((await query).content[0].text).toContain("cancelled");
    expect(eventsIn(log())).toEqual(SHUTDOWN);
  });
});

describe("HTTP", () => {
  test.each(Object.keys(ERAS))("/mcp/ serves, with the spec's error codes (%s)", async (era) => {
    const { url } = await serve(project, OPEN);
    const client = await connect(overHttp(`${url}/`), era);
    expect((await send(`${url}/`)).statusCode).toBe(200);
    await expect(client.callTool({ name: "none" })).rejects.toMatchObject({ code: -32602 });
    await expect(client.getPrompt({ name: "none" })).rejects.toMatchObject({ code: -32602 });
    expect((await send(url, {}, { body: "{" })).statusCode).toBe(400);
  });

  test("a challenge names the scopes", async () => {
    const { settings } = await startIssuer();
    const { url } = await serve(project, { MCP_SKIP_ENV_FILE: "1", ...settings });
    expect((await send(url)).headers["www-authenticate"]).toContain('scope="read write"');
  });
});
