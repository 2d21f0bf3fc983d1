// The entry that --watch writes, and the relay on a server with no SDK. test/interop/ has real ones.

import { cpSync, existsSync, realpathSync, renameSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { isRunning, NODE, POSIX } from "../support/doctor.ts";
import { lineClient } from "../support/line-client.js";
import { sandbox, succeeds } from "../support/sandbox.ts";

const WAIT = { timeout: 30_000 };
const INSTALL = ["install", "app", "--client", "cursor", "--watch"];

const server = (version, more = "") => `
const send = (message) => console.log(JSON.stringify({ jsonrpc: "2.0", ...message }));
const seen = [];
${more}
require("readline").createInterface({ input: process.stdin }).on("line", (line) => {
  const { id, method, params } = JSON.parse(line);
  seen.push(method);
  const text = (text) => send({ id, result: { content: [{ type: "text", text }] } });
  if (id === undefined) return;
  if (method === "initialize")
    return send({ id, result: { ...params, capabilities: { tools: {} }, serverInfo: { name: "app", version: "1" } } });
  if (method === "tools/list")
    return send({ id, result: { tools: [{ name: "version", description: "Gives it", inputSchema: { type: "object" } }] } });
  if (/subscribe|setLevel|ping/.test(method)) return send({ id, result: {} });
  if (method !== "tools/call") return send({ id, error: { code: -32601, message: "Not found" } });
  if (params.name === "crash") process.exit(3);
  text({ version: "${version}", seen: seen.join(), pid: String(process.pid) }[params.name]);
});`;

function project(manifest = {}, code = server("one")) {
  const box = sandbox();
  box.write("app/package.json", JSON.stringify({ name: "app", bin: "server.js", ...manifest }));
  box.write("app/server.js", code);
  const entry = () => box.readJson(join(box.home, ".cursor/mcp.json")).mcpServers.app;
  async function connect() {
    await succeeds(box.cli([...INSTALL, "--no-verify"]));
    const client = await lineClient(entry(), "legacy");
    onTestFinished(async () => void (await client.close()));
    return client;
  }
  return { ...box, entry, connect };
}

test("the entry outlives the CLI, and the other commands see through it", async () => {
  const box = project();
  const copy = box.path("cli");
  cpSync(join(dirname(realpathSync(box.bin)), ".."), copy, { recursive: true });
  await succeeds(box.exec(NODE, [join(copy, "bin/create-mcp-server.js"), ...INSTALL]));
  rmSync(copy, { recursive: true });
  const [relay, ...words] = box.entry().args;
  expect(relay.startsWith(box.home)).toBe(true);
  expect(words).toEqual([box.path("app"), "--", NODE, box.path("app/server.js")]);
  const client = await lineClient(box.entry(), "legacy");
  expect(await client.text("version")).toBe("one");
  await client.close();

  const { servers } = (await box.json(["list"])).report;
  expect(servers).toMatchObject([{ args: [box.path("app/server.js")], watch: box.path("app") }]);
  const errors = async () =>
    (await box.json(["doctor"])).report.findings.filter(({ code }) => code === "path-missing");
  expect(await errors()).toEqual([]);
  rmSync(relay);
  expect(await errors()).toMatchObject([{ message: expect.stringContaining("mcp-relay.cjs") }]);

  await succeeds(box.cli([...INSTALL.slice(0, -1), "--force", "--no-verify"]));
  expect(box.entry().args).toEqual([box.path("app/server.js")]);
});

test("--watch refuses what it cannot do, and a dry run stores nothing", async () => {
  const box = project();
  const [portable, remote] = await Promise.all([
    box.cli([...INSTALL, "--portable"]),
    box.cli(["install", "--watch", "--client", "cursor", "--url", "http://127.0.0.1:1/mcp"]),
    succeeds(box.cli([...INSTALL, "--dry-run"])),
  ]);
  for (const refused of [portable, remote])
    expect(refused).toMatchObject({ exitCode: 2, stderr: expect.stringContaining("cannot go") });
  expect(existsSync(join(box.home, ".local"))).toBe(false);
});

test("a new server is told the log level and subscriptions, and a crash costs one call", async () => {
  const box = project();
  const client = await box.connect();
  await client.request("logging/setLevel", { level: "debug" });
  for (const uri of ["a:1", "a:2"]) await client.request("resources/subscribe", { uri });
  await client.request("resources/unsubscribe", { uri: "a:1" });
  expect(await client.request("prompts/list")).toMatchObject({ prompts: [] });
  await expect(client.call("crash")).rejects.toThrow("ended before it answered");
  expect(await client.text("seen")).toBe(
    "initialize,notifications/initialized,logging/setLevel,resources/subscribe,tools/call",
  );
});

test("a build script runs after a save, and what it writes starts no other", async () => {
  const scripts = { build: "node build.js" };
  const box = project({ bin: "dist/server.js", scripts });
  const build = `const fs = require("fs");
    fs.appendFileSync("builds.log", "x");
    fs.writeFileSync("generated.js", "");
    fs.cpSync("server.js", "dist/server.js");`;
  box.write("app/build.js", build);
  box.write("app/generated.js", "");
  box.write("app/dist/server.js", server("one"));
  const client = await box.connect();
  box.write("app/next", server("two"));
  renameSync(box.path("app/next"), box.path("app/server.js"));
  await expect.poll(() => client.text("version"), WAIT).toBe("two");
  expect(box.read("app/builds.log")).toBe("x");
});

test("a server that holds a port is stopped before the new one takes it", async () => {
  const listen = `const fs = require("fs"), file = __dirname + "/port";
    const port = fs.existsSync(file) ? Number(fs.readFileSync(file)) : 0;
    const socket = require("net").createServer().listen(port, "127.0.0.1", () => {
      fs.writeFileSync(file, String(socket.address().port));
      start();
    }).unref();
    const alive = setTimeout(() => {}, 100);
    const start = () => `;
  const box = project({}, server("one", listen));
  const client = await box.connect();
  box.write("app/server.js", server("two", listen));
  await expect.poll(() => client.text("version"), WAIT).toBe("two");
  expect(client.stderr()).toContain("holds a port");
});

test.runIf(POSIX)("a signal ends even a server that ignores it, and its children", async () => {
  const stubborn = `process.on("SIGTERM", () => {});
    const helper = require("child_process").spawn(process.execPath, ["-e", "setTimeout(() => {}, 60000)"]);
    require("fs").writeFileSync(__dirname + "/helper", String(helper.pid));`;
  const box = project({}, server("one", stubborn));
  const client = await box.connect();
  const pids = [await client.text("pid"), box.read("app/helper")].map(Number);
  client.child.kill("SIGTERM");
  await client.exited;
  await expect.poll(() => pids.filter(isRunning), WAIT).toEqual([]);
});

test("a server that cannot start is not registered, and its own error is shown", async () => {
  const { exitCode, stderr } = await project({}, 'throw new Error("no database")').cli(INSTALL);
  expect([exitCode, stderr]).toEqual([1, expect.stringContaining("no database")]);
});
