// One run of doctor over many servers, each broken in one way.

import { mkdirSync, symlinkSync } from "node:fs";
import type { ServerResponse } from "node:http";
import { createServer } from "node:net";
import { delimiter, dirname, join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import {
  codesOf,
  findingsOf,
  isRunning,
  listen,
  NODE,
  POSIX,
  register,
  script,
  server,
  stateOf,
  userFile,
} from "../support/doctor.ts";
import { sandbox } from "../support/sandbox.ts";
import { replyTo } from "../support/serve.js";

const box = sandbox({
  SHELL_SETTING: "1",
  OTHER_SETTING: "1",
  UNRELATED_TOKEN: "do-not-pass-this-on",
});
const inRoot = (...parts) => join(box.root, ...parts);
const program = (file, text) => box.write(inRoot(file), text, { mode: 0o755 });
box.env.PATH = [inRoot("bin"), box.env.PATH].join(delimiter);
const fine = server(box, "fine");
const needs = (test) => `if (!(${test})) process.exit(2); serve()`;
const grandchild = (name, detached) => `
  const { pid } = (await import("node:child_process")).spawn(process.execPath,
    ["-e", "process.on('SIGTERM', () => {}); setTimeout(() => {}, 60000)"], { detached: ${detached}, stdio: "inherit" });
  fs.appendFileSync(${JSON.stringify(inRoot(name))}, pid + " " + process.pid + " ");`;

/** Name, entry or a server's code, the findings, and what their text must hold. */
const CASES = [
  ["healthy", fine, []],
  ["chatty-stderr", 'for (let n = 0; n < 300; n++) console.error("x".repeat(1e5)); serve()', []],
  [
    "ignores-discover",
    'serve({ methods: { "server/discover": () => null } })',
    ["warning legacy-only"],
  ],
  [
    "dies-on-discover",
    'serve({ methods: { "server/discover": () => process.exit(1) } })',
    ["warning legacy-only"],
  ],
  ["not-found", { command: "no-such-program" }, ["error command-not-found"]],
  ["one-string", { command: `node ${fine.args}` }, ["error command-has-arguments"]],
  ["relative", { command: NODE, args: ["build/index.js"] }, ["error path-relative"]],
  ["tilde", { command: NODE, args: ["~/server.js"] }, ["error path-tilde"], box.home],
  ["moved", { command: NODE, args: [inRoot("gone", "server.js")] }, ["error path-missing"]],
  [
    "nvm",
    { ...fine, command: join(box.home, ".nvm/versions/node/v18.1.0/bin/node") },
    ["error interpreter-gone"],
  ],
  ["no-package", 'await import("left-out"); serve()', ["error dependencies-missing"], "left-out"],
  [
    "unbuilt",
    {
      command: NODE,
      args: [join(dirname(box.write(inRoot("app/package.json"), "{}")), "dist/index.js")],
    },
    ["error dependencies-missing"],
    "Run npm run build",
  ],
  [
    "unset",
    'console.error("Error: WEATHER_API_KEY is required"); process.exit(1)',
    ["error variable-missing"],
    "WEATHER_API_KEY",
  ],
  [
    "shell-variable",
    `process.env.OTHER_SETTING; fs.appendFileSync(${JSON.stringify(inRoot("seen"))}, JSON.stringify(process.env)); ${needs("process.env.SHELL_SETTING")}`,
    ["error variable-missing"],
    "It needs SHELL_SETTING, which your shell has",
  ],
  ["percent", { ...fine, env: { FMT: "%NO_SUCH_DATE%" } }, ["warning variable-unexpanded"]],
  [
    "two-in-one",
    { ...fine, args: [`--no-warnings ${fine.args}`] },
    ["error command-has-arguments"],
    "Split it",
  ],
  [
    "quoted",
    { ...fine, args: [`"${fine.args}"`] },
    ["error command-has-arguments"],
    "Remove the inner quotes",
  ],
  [
    "npm-banner",
    'console.log("\\n> app@1.0.0 start\\n> node app.js\\n"); serve()',
    ["error stdout-noise"],
    "--silent",
  ],
  [
    "moved-python",
    { command: inRoot("gone/.venv/bin/python") },
    ["error path-missing"],
    "delete its .venv",
  ],
  ["unexpanded", { ...fine, env: { KEY: "${SHELL_SETTING}" } }, ["error variable-unexpanded"]],
  [
    "working-folder",
    'fs.readFileSync("server.mjs"); serve()',
    ["error needs-working-folder"],
    "working-folder",
  ],
  ["banner", 'console.log("Server started!"); serve()', ["error stdout-noise"], "Server started!"],
  [
    "glued",
    'process.stdout.write("Loading..."); serve({ methods: { "server/discover": () => null } })',
    ["error stdout-noise"],
    "Loading...",
  ],
  [
    "flood",
    'for (;;) if (!process.stdout.write("x".repeat(9999) + "\\n")) await new Promise((go) => process.stdout.once("drain", go))',
    ["error output-flood"],
    "64 MB",
  ],
  [
    "endless-line",
    'process.stdout.write("x".repeat(11e6)); setInterval(() => {}, 1000)',
    ["error output-flood"],
    "10 MB",
  ],
  [
    "endless-list",
    'serve({ methods: { "tools/list": () => ({ tools: [], nextCursor: "again" }) } })',
    ["error output-flood"],
    "1000 pages",
  ],
  [
    "too-deep",
    'serve({ tools: [tool("a", JSON.parse("{\\"a\\":".repeat(300) + "1" + "}".repeat(300)))] })',
    ["error output-flood"],
    "200 levels",
  ],
  [
    "crash",
    `${grandchild("crash-pids", false)} throw new Error("the database is on fire")`,
    ["error crash"],
    "Error: the database is on fire",
  ],
  ["silent", "", ["error silent-exit"]],
  [
    "prompt",
    'process.stdout.write("Overwrite the cache? [y/N] "); process.stdin.resume()',
    ["error stdin-prompt"],
    "Overwrite the cache?",
  ],
  [
    "prompt-once",
    'process.stdout.write("Enter your API key: "); serve({ methods: { "server/discover": () => null } })',
    ["error stdin-prompt"],
  ],
  ["prompt-exits", 'console.error("Ok to proceed? (y)"); process.exit(1)', ["error stdin-prompt"]],
  ["busy", 'process.stderr.write("Fetching a token: "); setTimeout(serve, 3200)', []],
  [
    "list-fails",
    'serve({ methods: { "tools/list": () => undefined } })',
    ["error protocol-error"],
    "tools/list",
  ],
  ["legacy", 'serve({ eras: ["legacy"] })', ["warning legacy-only"]],
  ["modern", 'serve({ eras: ["modern"] })', ["warning modern-only"]],
  ["toolless", "serve({ tools: [] })", ["warning no-tools"]],
  [
    "twins",
    'serve({ methods: { "tools/list": (page) => ({ tools: [tool("a")], nextCursor: page?.cursor ? undefined : "2" }) } })',
    ["error tool-name-duplicate"],
  ],
  [
    "names",
    'serve({ tools: [tool("a b"), tool("c d"), tool("e".repeat(70))] })',
    ["error tool-name-illegal", "error tool-name-long"],
    "Likewise 1 other tool: c d",
  ],
  [
    "schemas",
    'serve({ tools: [{ name: "a" }, tool("b", { list: { type: "array" }, one: { const: 1 } })] })',
    [
      "warning tool-description-missing",
      "error schema-invalid",
      "error schema-rejected",
      "warning schema-unportable",
    ],
  ],
  [
    "leaky",
    server(
      box,
      "leaky",
      'console.error("\\x1b[2Jbad key", process.env.API_KEY, process.argv[3], fs.readFileSync(new URL(".env", import.meta.url), "utf8").split("=")[1]); process.exit(1)',
      { env: { API_KEY: "hunter2-env" } },
    ),
    ["error crash"],
    "bad key ******** ******** ********",
  ],
];
CASES.at(-1)[1].args.push("--token", "hunter2-argument");
box.write(inRoot("leaky/.env"), "DB_PASSWORD=hunter2-file\n");

if (POSIX) {
  program("bin/shell-only", `#!/bin/sh\nexec '${NODE}' '${fine.args}'`);
  mkdirSync(inRoot("py/.venv/bin"), { recursive: true });
  box.write(inRoot("py/.venv/pyvenv.cfg"), "");
  symlinkSync(inRoot("removed/python3"), inRoot("py/.venv/bin/python"));
  const failing = (file, version, complaint) =>
    program(
      file,
      `#!/bin/sh\n[ "$1" = --version ] && echo ${version} && exit\necho "${complaint}" >&2; exit 1`,
    );
  const oldNode = failing("old/node", "v14.21.3", "SyntaxError");
  const uvPython = failing("uv/.venv/bin/python", "Python 3.12.1", "No module named 'yaml'");
  for (const name of ["pyproject.toml", "uv.lock"]) box.write(inRoot("uv", name), "");
  CASES.push(
    [
      "shell-only",
      { command: "shell-only" },
      ["error command-shell-only"],
      inRoot("bin/shell-only"),
    ],
    [
      "shebang",
      { command: program("launcher", "#!/usr/bin/env shell-only\n") },
      ["error command-shell-only"],
    ],
    [
      "starts-shell-only",
      needs('(await import("node:child_process")).spawnSync("shell-only").status === 0'),
      ["error command-shell-only"],
    ],
    [
      "not-executable",
      { command: script(box, inRoot("plain.mjs")) },
      ["error command-not-found"],
      "chmod",
    ],
    ["venv-python", { command: inRoot("py/.venv/bin/python") }, ["error interpreter-gone"]],
    ["other-venv", { command: inRoot("uv/venv/bin/python") }, ["error python-wrong"], uvPython],
    [
      "uv-import",
      { command: uvPython, args: [box.write(inRoot("uv/server.py"), "")] },
      ["error python-package-missing"],
      "uv add pyyaml",
    ],
    [
      "typescript",
      {
        command: failing("20/node", "v20.19.0", "SyntaxError"),
        args: [box.write(inRoot("a.ts"), "")],
      },
      ["error node-too-old"],
      "cannot run TypeScript",
    ],
    ["old-node", { ...fine, command: oldNode }, ["error node-too-old"], "Node 14"],
  );
}
if (process.platform === "linux")
  CASES.push(["daemon", `${grandchild("daemon-pids", true)} serve()`, []]);

const refusing = (status, headers?) => (_, response) =>
  response.writeHead(status, headers).end("<p>No</p>");
let events: ServerResponse;
const ROUTES = {
  "/token": (request, response) =>
    request.headers.authorization !== "Bearer hunter2-right" && refusing(401)(request, response),
  "/oauth": refusing(401, { "www-authenticate": 'Bearer resource_metadata="/metadata"' }),
  "/page": refusing(404, { "content-type": "text/html" }),
  "/gateway": refusing(502),
  "/sse": (request, response) => {
    if (request.method !== "GET") return refusing(405)(request, response);
    events = response.writeHead(200, { "content-type": "text/event-stream" });
    events.write("event: endpoint\ndata: /messages\n\n");
    return true;
  },
  "/messages": (_, response, message) => {
    const reply = replyTo(message);
    if (reply) events.write(`data: ${JSON.stringify(reply)}\n\n`);
    return response.writeHead(202).end();
  },
};
const bearer = (token) => ({ headers: { Authorization: `Bearer ${token}` } });
const REMOTE = [
  ["http-healthy", "/mcp", []],
  ["http-token", "/token", [], bearer("hunter2-right")],
  ["http-wrong-token", "/token", ["error http-unauthorized"], bearer("hunter2-wrong")],
  ["http-no-token", "/token", ["error http-unauthorized"]],
  ["http-unset-token", "/token", ["error variable-missing"], bearer("${NOT_SET}")],
  ["http-oauth", "/oauth", ["warning http-unauthorized"]],
  ["http-page", "/page", ["error http-not-mcp"]],
  ["http-gateway", "/gateway", ["error http-down"]],
  ["http-sse", "/sse", ["warning http-sse-only"], { type: "sse" }],
  ["http-closed", "", ["error http-down"]],
];

let http: Awaited<ReturnType<typeof listen>>;
let run: Awaited<ReturnType<typeof box.json>>;
beforeAll(async () => {
  http = await listen(ROUTES);
  const closed = createServer();
  await new Promise((resolve) => closed.listen(0, "127.0.0.1", resolve));
  const closedUrl = `http://127.0.0.1:${closed.address().port}/mcp`;
  closed.close();
  const local = CASES.map(([name, given]) => [
    name,
    typeof given === "string" ? server(box, name, given) : given,
  ]);
  const remote = REMOTE.map(([name, path, , more]) => [
    name,
    { type: "http", url: path ? http.origin + path : closedUrl, ...more },
  ]);
  register(box, "claude-desktop", Object.fromEntries(local));
  register(box, "claude-code", {
    ...Object.fromEntries(remote),
    inherits: server(box, "inherits", needs("process.env.SHELL_SETTING")),
  });
  register(box, "gemini", {
    "gemini-modern": server(box, "gemini-modern", 'serve({ eras: ["modern"] })'),
    "gemini-leading": { ...fine, env: { DB_PASSWORD: "$hunter2" } },
    "gemini-dollar": { ...fine, env: { DB_PASSWORD: "pa$hunter2" } },
  });
  const { args } = server(box, "slow", "setTimeout(serve, 600)");
  box.write(
    userFile(box, "codex"),
    `[mcp_servers.slow]\ncommand = '${NODE}'\nargs = ['${args}']\nstartup_timeout_sec = 0.5`,
  );
  run = await box.json(["doctor"]);
});
afterAll(() => http.close());

test.each(CASES)("%s", (name, _, codes, ...[text]) => {
  expect(codesOf(run.report, name)).toEqual(codes);
  if (typeof text === "string")
    expect(findingsOf(run.report, name).flatMap(Object.values).join("\n")).toContain(text);
});

test.each(REMOTE)("%s", (name, _, codes) => {
  expect(codesOf(run.report, name)).toEqual(codes);
  expect(run.report.servers.map(({ server }) => server)).toContain(name);
});

test("each client's own ways count", () => {
  expect(codesOf(run.report, "inherits")).toEqual([]);
  expect(stateOf(run.report, "percent")).toBe("ok");
  expect(codesOf(run.report, "gemini-modern")).toEqual(["error modern-only"]);
  expect(codesOf(run.report, "gemini-dollar")).toEqual(["error variable-missing"]);
  expect(findingsOf(run.report, "slow")).toMatchObject([
    { code: "slow-start", severity: "error", fix: expect.stringContaining("startup_timeout_sec") },
  ]);
  expect(findingsOf(run.report, "crash")[0].log).toMatch(/mcp-server-crash\.log$/);
});

test("it fails, in a bounded report with no secret or escape code", () => {
  expect(run).toMatchObject({ exitCode: 1, report: { ok: false } });
  expect(run.all).not.toMatch(/hunter2|\\u001b/);
  expect(run.all.length).toBeLessThan(100_000);
  expect(box.read(inRoot("seen"))).not.toContain("do-not-pass-this-on");
});

const pidsIn = (name) => box.read(inRoot(name)).trim().split(" ").map(Number);

test.runIf(process.platform === "linux")("no process is left, not even one that detached", () => {
  expect([...pidsIn("crash-pids"), ...pidsIn("daemon-pids")].filter(isRunning)).toEqual([]);
});

const hanging = (name) =>
  server(
    box,
    name,
    `${grandchild(`${name}-pids`, false)} process.on("SIGTERM", () => {}); setInterval(() => {}, 1000)`,
  );

test("install does not take a URL of the older transport for one that it can register", async () => {
  const args = ["install", "--name", "old", "--client", "cursor", "--url", `${http.origin}/sse`];
  expect((await box.json(args)).report.error.message).toContain("HTTP+SSE");
});

test("a hang ends at the timeout", async () => {
  const { command, args } = hanging("hang");
  const { stdout, exitCode } = await box.cli([
    "doctor",
    "--timeout",
    "1.5",
    "--",
    command,
    ...args,
  ]);
  expect(exitCode).toBe(1);
  expect(stdout).toMatch(/✗ server\.mjs\n {2}error hang: No answer within [\d.]+ s\.\n {4}Fix: /);
  expect(pidsIn("hang-pids").filter(isRunning)).toEqual([]);
});

test.runIf(POSIX)("Ctrl-C ends the servers too", async () => {
  const { command, args } = hanging("interrupted");
  const running = box.cli(["doctor", "--", command, ...args]);
  await expect.poll(() => pidsIn("interrupted-pids"), { timeout: 20_000 }).toHaveLength(2);
  running.kill("SIGINT");
  expect((await running).exitCode).toBe(130);
  expect(pidsIn("interrupted-pids").filter(isRunning)).toEqual([]);
});
