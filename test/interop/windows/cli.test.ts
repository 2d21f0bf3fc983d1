// What the CLI must do differently on Windows, with small servers that need no install.

import { execFileSync } from "node:child_process";
import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { succeeds } from "../../support/sandbox.ts";
import { BIN, NODE, startWindows } from "./machine.ts";

const DESKTOP = "..\\AppData\\Roaming\\Claude\\claude_desktop_config.json";
const CURSOR = "..\\.cursor\\mcp.json";
const NPX = "C:\\Program Files\\nodejs\\npx.cmd";
const NPX_SCRIPT = "C:\\Program Files\\nodejs\\node_modules\\npm\\bin\\npx-cli.js";
const INSTALL = ["install", "--name", "s", "--client", "cursor", "--yes"];
const PRELUDE = `#!/usr/bin/env node
import { spawn } from "node:child_process";
import * as fs from "node:fs";
import { serve } from "file:///C:/serve.mjs";
`;
/** Every tool call gives the server's arguments and PATH. */
const TELLING = `const told = { args: process.argv.slice(2), path: process.env.PATH };
serve({ methods: { "tools/call": () => ({ content: [], structuredContent: told }) } });`;

// More would slow the tests in other files past their time limits.
vi.setConfig({ maxConcurrency: 2 });

let windows: Awaited<ReturnType<typeof startWindows>>;
beforeAll(async () => {
  windows = await startWindows();
});
afterAll(() => windows?.stop());

const server = (box, file, code = TELLING) => box.write(file, PRELUDE + code);
const register = (box, file, mcpServers) => box.write(file, JSON.stringify({ mcpServers }));
const entryIn = (box, file = CURSOR) => box.readJson(file).mcpServers.s;
const told = async (box, entry) =>
  (await box.asClient(entry, [{ name: "echo" }]))[0].structuredContent;
const codesIn = ({ report }) => report.findings.map(({ server, code }) => `${server} ${code}`);

/** A tarball, since npm links a folder and Wine has no junctions. */
function packageWithServer(box) {
  const manifest = { name: "tiny", version: "1.0.0", bin: { tiny: "server.mjs" } };
  box.write("package/package.json", JSON.stringify(manifest));
  server(box, "package/server.mjs");
  execFileSync("tar", ["-czf", "tiny.tgz", "package"], { cwd: box.local(".") });
  return box.path("tiny.tgz");
}

const npxArguments = (box) => ["--yes", "--package", packageWithServer(box), "tiny"];

test.concurrent("the globally installed command runs in cmd.exe", async () => {
  const { stdout } = await succeeds(windows.sandbox().shell("create-mcp-server --version"));
  expect(stdout).toMatch(/^\d+\.\d+\.\d+$/);
});

test.concurrent("doctor finds bare commands on Path, for every kind of client", async () => {
  const box = windows.sandbox();
  const node = { command: "node", args: [server(box, "s.mjs")] };
  const npx = { command: "npx", args: npxArguments(box) };
  register(box, DESKTOP, { node, npx });
  register(box, "..\\.claude.json", { terminal: node });
  const result = await box.json(["doctor", "--timeout", "120"]);
  expect(codesIn(result).filter((code) => !code.endsWith("slow-start"))).toEqual([]);
  expect(result.report.servers).toHaveLength(3);
});

test.concurrent("an entry's variable replaces an inherited one in another letter case", async () => {
  const box = windows.sandbox();
  const path = "C:\\Program Files\\nodejs;C:\\own";
  register(box, DESKTOP, { s: { command: "node", args: [server(box, "s.mjs")], env: { path } } });
  const { stdout } = await succeeds(box.cli(["call", "echo", "--server", "s", "--json"]));
  expect(stdout).toContain(JSON.stringify(path));
});

test.concurrent("npx is registered as node.exe and its script, which a plain spawn starts", async () => {
  const box = windows.sandbox();
  const args = [...npxArguments(box), "two words"];
  // On a busy machine, npx under Wine takes longer than the check waits.
  await succeeds(box.cli([...INSTALL, "--no-verify", "--", "npx", ...args]));
  expect(entryIn(box)).toMatchObject({ command: NODE, args: [NPX_SCRIPT, ...args] });
  expect((await told(box, entryIn(box))).args).toEqual(["two words"]);
});

test.concurrent("so is the shim of a global package, and its arguments arrive as they are", async () => {
  const box = windows.sandbox();
  const global = `${box.env.APPDATA}\\npm`;
  await succeeds(box.shell(`npm install --global ${packageWithServer(box)}`));
  const args = ['a "b" & c', "50%", "^"];
  const env = { Path: `${box.env.Path};${global}` };
  await succeeds(box.cli([...INSTALL, "--", "tiny", ...args], { env }));
  const script = `${global}\\node_modules\\tiny\\server.mjs`;
  expect(entryIn(box)).toMatchObject({ command: NODE, args: [script, ...args] });
  expect((await told(box, entryIn(box))).args).toEqual(args);
});

test.concurrent("any other batch file is started through cmd.exe, unless that would change an argument", async () => {
  const box = windows.sandbox();
  const batch = box.write("my tools/run.bat", `@"${NODE}" "${server(box, "s.mjs")}" %*\r\n`);
  const refused = await box.json([...INSTALL, "--", batch, "a&b"]);
  expect([refused.report.error.code, box.exists(CURSOR)]).toEqual(["would-expand", false]);
  await succeeds(box.cli([...INSTALL, "--", batch, "two words"]));
  expect((await told(box, entryIn(box))).args).toEqual(["two words"]);
});

test.concurrent("doctor --fix replaces a registered npx.cmd", async () => {
  const box = windows.sandbox();
  const args = npxArguments(box);
  register(box, CURSOR, { s: { command: NPX, args } });
  const { all } = await succeeds(box.cli(["doctor", "--fix", "--yes", "--timeout", "120"]));
  expect(all).toContain("Repaired command-batch-file");
  expect(entryIn(box)).toEqual({ command: NODE, args: [NPX_SCRIPT, ...args] });
});

test.concurrent("no command is taken from the current folder", async () => {
  const box = windows.sandbox();
  for (const name of ["node.cmd", "npx.cmd", "git.cmd", "only-here.cmd"])
    box.write(name, `@echo x > ${box.path("ran")}\r\n`);
  box.write("node.js", "");
  const script = server(box, "s.mjs");
  await succeeds(box.cli([...INSTALL, "--", "node", script]));
  expect(entryIn(box).command).toBe(NODE);
  const { stdout } = await succeeds(box.cli([...INSTALL, "--print", "--", "npx", "tiny"]));
  expect(stdout).toContain(JSON.stringify(NPX_SCRIPT));
  const { report } = await box.json([...INSTALL, "--", "only-here"]);
  expect(report.error.code).toBe("command-not-found");
  await succeeds(box.cli(["inspect", "--", "node", script]));
  // This looks for Git, which is not installed.
  await succeeds(box.cli([".\\p", "--yes", "--no-install"]));
  box.write("p/git.cmd", box.read("git.cmd"));
  await succeeds(
    box.cli(["add", "secret", "KEY", "--yes"], { cwd: "p", env: { KEY: "hunter2hunter2" } }),
  );
  expect(box.exists("ran")).toBe(false);
});

test.concurrent("a config that is open for a moment is replaced, and one that stays open is named", async () => {
  const box = windows.sandbox();
  register(box, CURSOR, {});
  const args = [BIN, ...INSTALL, "--no-verify", "--", "node", server(box, "s.mjs")];
  const { exitCode, all } = await box.holding(CURSOR, 60, args);
  expect([exitCode, box.readJson(CURSOR)]).toEqual([1, { mcpServers: {} }]);
  expect(all).toContain("another program has it open");
  await succeeds(box.holding(CURSOR, 2, args));
  expect(entryIn(box).command).toBe(NODE);
});

/** Code that starts a process which runs on by itself, and writes its id to a file. */
const startingHelper = (box, stdio) => `
const helper = spawn(process.execPath, ["-e", "setTimeout(() => {}, 200_000)"], { detached: true, stdio: "${stdio}" });
helper.unref();
fs.appendFileSync(${JSON.stringify(box.path("helpers"))}, helper.pid + "\\n");`;

async function runningHelpers(box) {
  const { stdout } = await succeeds(box.shell("tasklist /fo csv /nh"));
  const running = stdout.replaceAll("\0", "");
  return box
    .read("helpers")
    .trim()
    .split("\n")
    .filter((id) => running.includes(`"node.exe","${id}"`));
}

test.concurrent("a helper that holds the pipes does not hide a crash, and is ended", async () => {
  const box = windows.sandbox();
  const code = `${startingHelper(box, "inherit")} console.error("no database"); process.exit(3);`;
  const result = await box.json([
    "doctor",
    "--timeout",
    "60",
    "--",
    "node",
    server(box, "s.mjs", code),
  ]);
  expect(result.report.findings).toMatchObject([
    { code: "crash", message: expect.stringContaining("status 3"), evidence: "no database" },
  ]);
  expect(await runningHelpers(box)).toEqual([]);
});

test.concurrent("a helper that is out of reach does not hide a crash either", async () => {
  const box = windows.sandbox();
  const script = server(box, "s.mjs", `${startingHelper(box, "inherit")} process.exit(3);`);
  const batch = box.write("run.cmd", `@"${NODE}" "${script}"\r\n@exit /b %errorlevel%\r\n`);
  const { all } = await box.cli(["inspect", "--timeout", "60", "--", batch]);
  expect(all).toContain("exited with status 3");
});

test.concurrent("a server's helper is ended with it, even behind a batch file", async () => {
  const box = windows.sandbox();
  const script = server(box, "s.mjs", `${startingHelper(box, "ignore")} serve();`);
  await succeeds(box.cli(["inspect", "--", box.write("run.cmd", `@"${NODE}" "${script}"\r\n`)]));
  expect(await runningHelpers(box)).toEqual([]);
});

test.concurrent("a project's path in another letter case is the same project", async () => {
  const box = windows.sandbox();
  box.write("My Server/package.json", JSON.stringify({ name: "s", main: "Server.mjs" }));
  const script = server(box, "My Server/Server.mjs");
  const shouted = box.path("My Server").toUpperCase().replace("C:", "c:");
  await succeeds(box.cli([...INSTALL, shouted]));
  expect(entryIn(box).args).toEqual([script]);
  const written = box.read(CURSOR);
  await succeeds(box.cli([...INSTALL, "my server"]));
  await succeeds(box.cli(INSTALL, { cwd: shouted }));
  expect(box.read(CURSOR)).toBe(written);
  const { report } = await succeeds(box.json(["doctor", "."], { cwd: shouted }));
  expect(report.servers).toContainEqual(expect.objectContaining({ client: "cursor" }));
});
