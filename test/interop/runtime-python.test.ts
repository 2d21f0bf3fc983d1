import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { OPEN } from "../support/http.ts";
import { ERAS, withServer } from "../support/mcp.ts";
import { sandbox, succeeds } from "../support/sandbox.ts";
import { uv, withPath } from "./support.ts";

const support = (name) => readFileSync(new URL(`../support/${name}`, import.meta.url), "utf8");
const CAPABILITIES = { elicitation: { form: {} } };
const CLIENT = { name: "tests", version: "0" };
const ENVELOPE = {
  "io.modelcontextprotocol/protocolVersion": "2026-07-28",
  "io.modelcontextprotocol/clientInfo": CLIENT,
  "io.modelcontextprotocol/clientCapabilities": CAPABILITIES,
};
const CONSENT = { action: "accept", content: { agreed: true } };
const WAIT = { timeout: 20_000 };

let box: ReturnType<typeof sandbox>;
let entry: { command: string; args: string[] };

beforeAll(async () => {
  box = sandbox(withPath(await uv()));
  const flags = ["-l", "python", "--tools", "search_documents,read_file_summary", "--with", "http"];
  entry = (await succeeds(box.json(["my-p", ...flags]))).report.entry;
  box.write("my-p/src/my_p/tools/nested/real.py", support("runtime-tools.py"));
  box.write("my-p/pyproject.toml", box.read("my-p/pyproject.toml").replace("0.1.0", "0.2.0"));
  box.write("my-p/docs/long.txt", `${"İ ".repeat(900)}cafe\u0301 needle${" x".repeat(900)}`);
  if (process.platform === "linux")
    writeFileSync(Buffer.from(box.path("my-p/docs/caf\xe9.txt"), "latin1"), "needle");
}, 120_000);

function start(script, env = {}) {
  const child = spawn(entry.command, [box.path("my-p/src", script)], { env });
  onTestFinished(() => child.kill("SIGKILL"));
  let stderr = "";
  child.stderr.setEncoding("utf8").on("data", (text) => {
    stderr += text;
  });
  const logged = (text) => expect.poll(() => stderr, WAIT).toContain(text);
  return { child, logged, stderr: () => stderr, closed: once(child, "close") };
}

/** Without an SDK, which would not send some of these messages. Any stray output fails to parse. */
async function connect(era) {
  const server = start("launch.py");
  const lines = createInterface({ input: server.child.stdout })[Symbol.asyncIterator]();
  const next = async () => JSON.parse((await lines.next()).value);
  const write = (message) =>
    server.child.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
  let id = 0;
  const send = (method, params) => {
    write({ id: ++id, method, params: era === "modern" ? { ...params, _meta: ENVELOPE } : params });
    return id;
  };
  const request = (method, params) => send(method, params) && next();
  if (era === "legacy") {
    const opening = { protocolVersion: "2025-11-25", capabilities: CAPABILITIES };
    await request("initialize", { ...opening, clientInfo: CLIENT });
    write({ method: "notifications/initialized" });
  }
  const call = async (name, args = {}) =>
    (await request("tools/call", { name, arguments: args })).result;
  return { ...server, next, write, send, request, call };
}

describe.each(ERAS)("a %s client", (era) => {
  test("gets an answer to every request", async () => {
    const { call, request, write, next } = await connect(era);
    const data = async (...args) => (await call(...args)).structuredContent;
    expect(await data("tail", { text: "b\ud83d" })).toEqual({ text: "b\ufffd" });
    expect(await data("tail", { text: "x".repeat(11e6) })).toEqual({ text: "xxxxx" });
    expect(await data("half")).toEqual({ text: "a\ufffd" });
    expect(await data("odd", { kind: "half" })).toEqual({ value: "a\ufffd" });
    expect(await data("odd", { kind: "nan" })).toEqual({ value: null });
    expect((await call("odd", { kind: "child" })).content[0].text).toBe("0");
    for (const kind of ["object", "exit"])
      expect((await call("odd", { kind })).content[0].text).toContain("Internal error");
    const read = await request("resources/read", { uri: "odd://half" });
    expect(read.result.contents[0].text).toBe("a\ufffd");
    for (const [method, name] of [
      ["tools/call", "nope"],
      ["prompts/get", "nope"],
      ["prompts/get", "summarize_document"],
    ])
      expect((await request(method, { name })).error.code).toBe(-32602);
    write({ id: "bad", method: "tools/call", params: [] });
    expect(await next()).toMatchObject({ id: "bad", error: { code: -32600 } });
  });

  test("confirms a tool that has an output schema, which succeeds once", async () => {
    const { request, write, next, logged, stderr } = await connect(era);
    const asked = await request("tools/call", { name: "drop" });
    const answer = () => {
      if (era === "legacy") {
        write({ id: asked.id, result: CONSENT });
        return next();
      }
      const { inputRequests, requestState } = asked.result;
      const inputResponses = { [Object.keys(inputRequests)[0]]: CONSENT };
      return request("tools/call", { name: "drop", requestState, inputResponses });
    };
    expect((await answer()).result.structuredContent).toEqual({ text: "True connection" });
    await logged("call succeeded");
    expect(stderr().match(/call succeeded/g)).toHaveLength(1);
  });

  test("cancels a call, which cleans up and is logged", async () => {
    const { send, write, logged, stderr } = await connect(era);
    const requestId = send("tools/call", { name: "query" });
    await logged("query started");
    write({ method: "notifications/cancelled", params: { requestId } });
    await logged("call cancelled");
    expect(stderr()).toContain("query stopped");
    expect(stderr()).not.toContain("crashed");
  });
});

const ENDINGS = process.platform === "win32" ? ["stdin"] : ["stdin", "SIGTERM", "SIGINT"];

test.each(ENDINGS)("%s cancels the calls, then ends the lifespans last first", async (ending) => {
  const { child, send, logged, stderr, closed } = await connect("modern");
  for (const name of ["query", "block"]) {
    send("tools/call", { name });
    await logged(`${name} started`);
  }
  if (ending === "stdin") {
    // As when the client crashes.
    child.stdout.destroy();
    child.stdin.end();
  } else child.kill(ending);
  expect(await closed).toEqual([0, null]);
  expect(stderr()).toMatch(/pool opened.*query stopped.*cache closed.*pool closed/s);
});

test("start-up work that fails ends the server with its error", async () => {
  const { closed, stderr } = start("launch.py", { CACHE_FAILS: "1" });
  expect(await closed).toEqual([1, null]);
  expect(stderr()).toMatch(/pool closed.*\nOSError: The cache fails to open\n$/s);
});

test("HTTP opens a lifespan once, serves /mcp/, and cancels before it closes", async () => {
  const { child, logged, stderr, closed } = start("launch_http.py", {
    ...OPEN,
    PORT: "0",
    PYTHONUNBUFFERED: "1",
  });
  child.stdin.end();
  let printed = "";
  child.stdout.on("data", (text) => {
    printed += text;
  });
  await logged("listening");
  const call = (name) =>
    fetch(`${stderr().match(/http:[^"]+/)[0]}/`, {
      method: "POST",
      redirect: "error",
      headers: {
        "content-type": "application/json",
        accept: "application/json, text/event-stream",
        "mcp-protocol-version": "2026-07-28",
        "mcp-method": "tools/call",
        "mcp-name": name,
      },
      body: JSON.stringify({
        jsonrpc: "2.0",
        id: 1,
        method: "tools/call",
        params: { name, _meta: ENVELOPE },
      }),
    }).then((response) => response.text());
  expect(JSON.parse(await call("half")).result.structuredContent).toEqual({ text: "a\ufffd" });
  const running = Promise.allSettled([call("query"), call("block")]);
  await expect.poll(() => printed.match(/started/g), WAIT).toHaveLength(2);
  child.kill("SIGTERM");
  expect(await closed).toEqual([0, null]);
  await running;
  expect(printed.match(/pool \w+|query stopped/g)).toEqual([
    "pool opened",
    "query stopped",
    "pool closed",
  ]);
});

test("the version, docstrings, unions and documents are read as people mean them", () =>
  withServer(entry, async ({ client, tools, data, error }) => {
    expect(client.getServerVersion().version).toBe("0.2.0");
    expect(tools.find(({ name }) => name === "tail")).toMatchObject({
      description: "Give the end of a text.\n\nReturns:\n    The end.",
      inputSchema: {
        properties: {
          text: { description: "Any text, of any length." },
          count: { description: "Characters: how many." },
        },
      },
    });
    for (const sent of [{ id: "1_0" }, { id: " 5" }, { code: "1_0" }, { day: "off" }])
      expect(await error("union", sent)).toContain("Invalid arguments");
    expect(await data("union", { id: "5", code: "007", day: "true" })).toEqual({
      text: "[5, '007', True]",
    });
    const { matches, skipped } = await data("search_documents", { query: "CAFÉ needle" });
    expect(matches.map(({ text }) => text)).toEqual([expect.stringContaining("café needle")]);
    expect(skipped).toEqual(process.platform === "linux" ? ["caf\ufffd.txt"] : []);
  }));

test(".env is read as in TypeScript", async () => {
  const cases = JSON.parse(support("env-cases.json"));
  const files = cases.map(({ text }, index) => box.write(`env/${index}`, text));
  const code = `import json, os, pathlib, sys
from my_p.runtime.env_file import load_env_file
for file in sys.argv[1:]:
    os.environ.clear()
    load_env_file(pathlib.Path(file))
    print(json.dumps({name: value for name, value in os.environ.items() if value}))`;
  const { stdout } = await succeeds(
    box.exec(entry.command, ["-c", code, ...files], { cwd: "my-p/src" }),
  );
  const read = stdout.trim().split("\n");
  expect(read.map((line) => JSON.parse(line))).toEqual(cases.map(({ values }) => values));
});

test("a lifespan's value has its type", async () => {
  const code = "from my_p.tools.nested.real import pool\nreveal_type(pool.get())";
  box.write("my-p/typed.py", code);
  const { stdout } = await succeeds(
    box.exec(entry.command, ["-m", "mypy", "typed.py", "src"], { cwd: "my-p" }),
  );
  expect(stdout).toMatch(/Revealed type is "(builtins\.)?list\[(builtins\.)?str\]"/);
});

test("no package is built with a link to a private file, and a wheel knows its version", async () => {
  await succeeds(box.cli(["linked", "-l", "python", "--no-install"]));
  box.write("linked/pyproject.toml", box.read("linked/pyproject.toml").replace("0.1.0", "0.3.0"));
  box.write("linked/docs/.private", "made up");
  box.write("outside/file.txt", "made up");
  const build = (kind) => box.exec("uv", ["build", kind], { cwd: "linked" });
  for (const [target, kind] of [
    [".private", "--wheel"],
    [box.path("outside"), "--sdist"],
  ]) {
    symlinkSync(target, box.path("linked/docs/link"));
    expect((await build(kind)).stderr).toContain("links to a private file");
    rmSync(box.path("linked/docs/link"));
  }
  await succeeds(build("--wheel"));
  const wheel = box.path("linked/dist/linked_server-0.3.0-py3-none-any.whl");
  await succeeds(box.exec("uv", ["pip", "install", "--no-deps", "--target", "site", wheel]));
  const code = "from linked_server.server import server; print(server.version)";
  const { stdout } = await succeeds(box.exec(entry.command, ["-c", code], { cwd: "site" }));
  expect(stdout.trim()).toBe("0.3.0");
});
