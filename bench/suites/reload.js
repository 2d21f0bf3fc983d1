// From a save to the first call that gives the saved result.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { delimiter, dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { lineClient } from "../../test/support/line-client.js";
import { median, timed } from "../harness.js";

const ROUNDS = 3;
const RELOADS = 200;
/** Between saves, so that each contestant has finished whatever it does after a reload. */
const REST_MS = 1500;
const POLL_MS = 10;
/** Over stdio, a peer drops the calls that it gets while it restarts, so several are under way at once. */
const MOST_CALLS = 4;
const GIVE_UP_MS = 60_000;
const QUIET = {
  DO_NOT_TRACK: "1",
  XMCP_TELEMETRY_DISABLED: "true",
  MCP_USE_ANONYMIZED_TELEMETRY: "false",
  FASTMCP_CHECK_FOR_UPDATES: "off",
};

const numbers = (count) => Array.from({ length: count }, (_, index) => index);
let saves = 0;

function write(file, text) {
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, text);
}

/** In every contestant, each tool has a file of its own, and a save changes what `tool0` gives. */
const SOURCES = {
  typescript: (n, text) => `import * as z from "zod";
import { defineTool } from "../tool.ts";
export const tool${n} = defineTool({ name: "tool${n}", description: "A tool", inputSchema: z.object({ text: z.string().optional() }), run: () => ({ content: [{ type: "text", text: "${text}" }] }) });`,
  registered: (n, text) => `import { z } from "zod";
export default [{ name: "tool${n}", description: "A tool", inputSchema: z.object({ text: z.string().optional() }) }, async () => ({ content: [{ type: "text", text: "${text}" }] })];`,
  xmcp: (n, text) => `import { z } from "zod";
export const schema = { text: z.string().optional() };
export const metadata = { name: "tool${n}", description: "A tool" };
export default async () => "${text}";`,
  python: (n, text, from = "from ..server import server") => `${from}
@server.tool(description="A tool")
def tool${n}(text: str = "") -> str:
    return "${text}"
`,
};

function toolFiles(folder, extension, source) {
  const writeTool = (n, text) => write(join(folder, `tool${n}${extension}`), source(n, text));
  return {
    grow: (count) => numbers(count).map((n) => writeTool(n, "saved-0-")),
    save: (text) => writeTool(0, text),
  };
}

const toolTable = (count) => `${numbers(count)
  .map((n) => `import tool${n} from "./tools/tool${n}.ts";`)
  .join("\n")}
const tools = [${numbers(count).map((n) => `tool${n}`)}];`;

async function overStdio(entry) {
  const client = await lineClient(entry, "modern");
  return { call: () => client.text("tool0"), stop: client.close, client };
}

/** In a group of its own, so that the processes that it starts end with it. */
function startPeer(bench, cwd, [command, ...args], env = {}) {
  const variables = { HOME: bench.home, PATH: dirname(process.execPath), ...QUIET, ...env };
  const stdio = ["pipe", "pipe", "ignore"];
  const child = spawn(command, args, { cwd, env: variables, stdio, detached: true });
  const exited = once(child, "exit");
  child.stdin.on("error", () => {});
  const stop = () => {
    process.kill(-child.pid, "SIGKILL");
    return exited;
  };
  return { child, stop };
}

const callMessage = (more) =>
  JSON.stringify({
    jsonrpc: "2.0",
    id: crypto.randomUUID(),
    method: "tools/call",
    params: { name: "tool0", arguments: {}, ...more },
  });

function peerOverStdio(bench, cwd, line, env) {
  const { child, stop } = startPeer(bench, cwd, line, env);
  const _meta = {
    "io.modelcontextprotocol/protocolVersion": "2026-07-28",
    "io.modelcontextprotocol/clientCapabilities": {},
  };
  let output = "";
  child.stdout.setMaxListeners(4 * MOST_CALLS);
  child.stdout.setEncoding("utf8").on("data", (text) => {
    output = (output + text).slice(-4096);
  });
  return {
    stop,
    callsAtOnce: MOST_CALLS,
    async call() {
      child.stdin.write(`${callMessage({ _meta })}\n`);
      await once(child.stdout, "data", { signal: AbortSignal.timeout(5 * POLL_MS * MOST_CALLS) });
      return output;
    },
  };
}

function peerOverHttp(bench, cwd, line, port) {
  const { child, stop } = startPeer(bench, cwd, line);
  child.stdout.resume();
  const headers = {
    "content-type": "application/json",
    accept: "application/json, text/event-stream",
  };
  const post = () =>
    fetch(`http://127.0.0.1:${port}/mcp`, { method: "POST", headers, body: callMessage() });
  return { stop, call: async () => (await post()).text() };
}

async function freePort() {
  const server = createServer();
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return String(port);
}

async function ours(bench, language) {
  const flags = ["--language", language, "--tools", "none", "--watch", "--json"];
  const { stdout } = await bench.cli([join(bench.folder(), "demo"), ...flags], {
    env: bench.online,
  });
  const { dir, entry } = JSON.parse(stdout);
  const isPython = language === "python";
  const files = isPython
    ? toolFiles(join(dir, "src/demo_server/tools"), ".py", SOURCES.python)
    : toolFiles(join(dir, "src/tools"), ".ts", SOURCES.typescript);
  const start = (count) => {
    const exports = numbers(count).map((n) => `export * from "./tools/tool${n}.ts";\n`);
    if (!isPython) write(join(dir, "src/features.ts"), exports.join(""));
    return overStdio(entry);
  };
  return { ...files, start, entry };
}

async function fastmcp(bench) {
  const [venv, cwd] = [bench.folder(), bench.folder()];
  const bin = join(venv, "bin");
  await bench.exec("python3", ["-m", "venv", venv]);
  await bench.exec(join(bin, "pip"), ["install", "fastmcp==4.2.12"]);
  write(join(cwd, "app.py"), 'from fastmcp import FastMCP\nserver = FastMCP("peer")\n');
  const source = (n, text) => SOURCES.python(n, text, "from app import server");
  const start = (count) => {
    const imports = numbers(count).map((n) => `import tools.tool${n}\n`);
    write(join(cwd, "server.py"), `from app import server\n${imports.join("")}`);
    const line = [join(bin, "fastmcp"), "run", "server.py", "--reload", "--no-banner"];
    return peerOverStdio(bench, cwd, line, { PATH: [bin, "/usr/bin"].join(delimiter) });
  };
  return { ...toolFiles(join(cwd, "tools"), ".py", source), start };
}

async function tsxWatch(bench) {
  const cwd = await bench.peer("tsx@4", "@modelcontextprotocol/server@2.6.0", "zod@4");
  const start = async (count) => {
    const port = await freePort();
    const code = `import { createServer } from "node:http";
import { buffer } from "node:stream/consumers";
import { createMcpHandler, McpServer } from "@modelcontextprotocol/server";
${toolTable(count)}
const handler = createMcpHandler(() => {
  const server = new McpServer({ name: "peer", version: "1.0.0" });
  for (const [tool, run] of tools) server.registerTool(tool.name, tool, run);
  return server;
});
createServer(async (request, response) => {
  const init = { method: "POST", headers: request.headers, body: await buffer(request) };
  response.end(await (await handler.fetch(new Request("http://127.0.0.1/mcp", init))).text());
}).listen(${port}, "127.0.0.1");`;
    write(join(cwd, "server.ts"), code);
    // Over stdio, it takes each line of input for a request to restart.
    return peerOverHttp(
      bench,
      cwd,
      [join(cwd, "node_modules/.bin/tsx"), "watch", "server.ts"],
      port,
    );
  };
  return { ...toolFiles(join(cwd, "tools"), ".ts", SOURCES.registered), start };
}

async function xmcpDev(bench) {
  const cwd = await bench.peer("@xmcp-dev/compiler@1.1.3", "xmcp@1.1.3", "zod@4", "typescript@5");
  write(join(cwd, "package.json"), "{}");
  write(
    join(cwd, "tsconfig.json"),
    '{"compilerOptions":{"target":"es2020","module":"commonjs","skipLibCheck":true,"esModuleInterop":true},"include":["src"]}',
  );
  const start = async () => {
    const port = await freePort();
    const config = {
      http: { port: Number(port), host: "127.0.0.1" },
      paths: { tools: "./src/tools", prompts: false, resources: false },
    };
    write(join(cwd, "xmcp.config.ts"), `export default ${JSON.stringify(config)};`);
    return peerOverHttp(bench, cwd, [join(cwd, "node_modules/.bin/xmcp"), "dev"], port);
  };
  return { ...toolFiles(join(cwd, "src/tools"), ".ts", SOURCES.xmcp), start };
}

async function mcpUseDev(bench) {
  // It needs a newer Node than the others get.
  const cwd = await bench.peer("mcp-use@2.5.2", "zod@4", "node@24.24.0");
  const start = async (count) => {
    const code = `import { MCPServer } from "mcp-use";
${toolTable(count)}
const server = new MCPServer({ name: "peer", version: "1.0.0" });
for (const [tool, run] of tools) server.tool(tool, run);
export default server;`;
    write(join(cwd, "index.ts"), code);
    const port = await freePort();
    const [node, cli] = ["node", "mcp-use"].map((name) => join(cwd, "node_modules/.bin", name));
    const flags = ["--host", "127.0.0.1", "--port", port, "--no-open", "--no-inspector"];
    return peerOverHttp(bench, cwd, [node, cli, "dev", ...flags], port);
  };
  return { ...toolFiles(join(cwd, "tools"), ".ts", SOURCES.registered), start };
}

/** Resolves as soon as any call gives `text`. */
function untilResult(server, text) {
  return new Promise((resolve, reject) => {
    const deadline = Date.now() + GIVE_UP_MS;
    let calls = 0;
    const timer = setInterval(async () => {
      if (Date.now() > deadline) {
        clearInterval(timer);
        reject(new Error(`No call gave ${text}.`));
      }
      if (calls >= (server.callsAtOnce ?? 1)) return;
      calls++;
      const result = await server.call().catch(() => "");
      calls--;
      if (!result.includes(text)) return;
      clearInterval(timer);
      resolve();
    }, POLL_MS);
  });
}

function timedSave(contestant, server) {
  const text = `saved-${++saves}-${"x".repeat(saves % 50)}`;
  return timed(() => {
    contestant.save(text);
    return untilResult(server, text);
  });
}

async function reloadTime(contestant, count) {
  contestant.grow(count);
  const server = await contestant.start(count);
  try {
    await untilResult(server, "saved-0-");
    const times = [];
    for (let round = 0; round < ROUNDS; round++) {
      await sleep(REST_MS);
      times.push(await timedSave(contestant, server));
    }
    return median(times);
  } finally {
    await server.stop();
  }
}

async function overhead(bench, { entry }) {
  const [command, ...args] = entry.args.slice(entry.args.indexOf("--") + 1);
  const [relayed, direct] = [await overStdio(entry), await overStdio({ command, args })];
  const times = await bench.race(
    {
      relayed: async () => void (await relayed.call()),
      direct: async () => void (await direct.call()),
    },
    1000,
  );
  await Promise.all([relayed.stop(), direct.stop()]);
  const limit = { against: "the limit", theirs: 1, target: 1 };
  bench.report({
    what: "What the relay adds to a call",
    ours: times.relayed - times.direct,
    ...limit,
  });
}

/** With a server that has no SDK, since only the relay is measured. */
async function memory(bench, { entry }) {
  const dir = bench.folder();
  const script = join(dir, "server.cjs");
  const code = (
    text,
  ) => `require("readline").createInterface({ input: process.stdin }).on("line", (line) =>
  console.log(JSON.stringify({ jsonrpc: "2.0", id: JSON.parse(line).id, result: { content: [{ type: "text", text: "${text}" }] } })));`;
  const contestant = { save: (text) => write(script, code(text)) };
  contestant.save("");
  const server = await overStdio({
    ...entry,
    args: [entry.args[0], dir, "--", entry.command, script],
  });
  const status = () => readFileSync(`/proc/${server.client.child.pid}/status`, "utf8");
  const megabytes = [];
  for (let reload = 0; reload < RELOADS; reload++) {
    await timedSave(contestant, server);
    megabytes.push(Number(status().match(/VmRSS:\s+(\d+)/)[1]) / 1024);
  }
  await server.stop();
  const [early, late] = [megabytes.slice(20, 60), megabytes.slice(-40)].map(median);
  const what = `The relay's memory after ${RELOADS} reloads`;
  bench.report({ what, ours: late, against: "after 40", theirs: early, target: 1.1, unit: "MB" });
}

export default async function reload(bench) {
  const [typescript, python, fast, tsx, xmcp, mcpUse] = await Promise.all([
    ours(bench, "typescript"),
    ours(bench, "python"),
    ...[fastmcp, tsxWatch, xmcpDev, mcpUseDev].map((setUp) => setUp(bench)),
  ]);
  const races = [
    ["Python", python, { "`fastmcp run --reload`": fast }, 0.25],
    [
      "TypeScript",
      typescript,
      { "`tsx watch`": tsx, "`xmcp dev`": xmcp, "`mcp-use dev`": mcpUse },
      0.5,
    ],
  ];
  for (const count of [5, 200]) {
    for (const [label, own, peers, target] of races) {
      const what = `${label} with ${count} tools, save to new result`;
      const ms = await reloadTime(own, count);
      for (const [against, peer] of Object.entries(peers))
        bench.report({ what, ours: ms, against, theirs: await reloadTime(peer, count), target });
    }
    if (count === 5) await overhead(bench, typescript);
  }
  await memory(bench, typescript);
}
