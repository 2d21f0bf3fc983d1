import { spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, mkdirSync, openSync, readFileSync, writeFileSync } from "node:fs";
import { Agent, request } from "node:http";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { median } from "../harness.js";

const CONNECTIONS = 16;

/** The SDK as its guide shows it, with the same tool, and no log, token or Host check. */
const BARE = {
  typescript: `
import { createServer } from "node:http";
import { toNodeHandler } from "@modelcontextprotocol/node";
import { createMcpHandler, McpServer } from "@modelcontextprotocol/server";
import * as z from "zod";

const inputSchema = z.object({ a: z.number(), b: z.number() });
const outputSchema = z.object({ result: z.number() });
const handler = createMcpHandler(() => {
  const server = new McpServer({ name: "bare", version: "1.0.0" });
  server.registerTool("add_numbers", { inputSchema, outputSchema }, ({ a, b }) => ({
    content: [{ type: "text", text: JSON.stringify({ result: a + b }) }],
    structuredContent: { result: a + b },
  }));
  return server;
});
const http = createServer(toNodeHandler(handler)).listen(0, "127.0.0.1", () =>
  console.error("http://127.0.0.1:" + http.address().port),
);`,
  python: `
import socket
import sys

import uvicorn
from mcp.server import MCPServer
from pydantic import BaseModel

server = MCPServer("bare", log_level="WARNING")

class Sum(BaseModel):
    result: float

@server.tool()
def add_numbers(a: float, b: float) -> Sum:
    return Sum(result=a + b)

listener = socket.socket(proto=socket.IPPROTO_TCP)
listener.bind(("127.0.0.1", 0))
listener.listen()
print(f"http://127.0.0.1:{listener.getsockname()[1]}", file=sys.stderr)
app = server.streamable_http_app(stateless_http=True)
uvicorn.Server(uvicorn.Config(app, log_level="warning", timeout_keep_alive=65)).run([listener])`,
};

const META = {
  "io.modelcontextprotocol/protocolVersion": "2026-07-28",
  "io.modelcontextprotocol/clientCapabilities": {},
};

/** Makes `calls` calls over kept connections, and checks each answer. */
async function load(url, era, calls) {
  const agent = new Agent({ keepAlive: true });
  const headers = {
    accept: "application/json, text/event-stream",
    authorization: "Bearer bench-token",
    "content-type": "application/json",
    "mcp-protocol-version": era === "modern" ? "2026-07-28" : "2025-11-25",
    ...(era === "modern" && { "mcp-method": "tools/call", "mcp-name": "add_numbers" }),
  };
  let left = calls;
  const connection = async () => {
    while (left > 0) {
      const a = left--;
      const params = {
        name: "add_numbers",
        arguments: { a, b: 0.5 },
        ...(era === "modern" && { _meta: META }),
      };
      const sent = request(url, { method: "POST", agent, headers });
      sent.end(JSON.stringify({ jsonrpc: "2.0", id: a, method: "tools/call", params }));
      const answer = (await (await once(sent, "response"))[0].toArray()).join("");
      if (!answer.includes(`"result":${a}.5`)) throw new Error(`Wrong answer: ${answer}`);
    }
  };
  await Promise.all(Array.from({ length: CONNECTIONS }, connection));
  agent.destroy();
}

/** Its log goes to a file, so that reading it does not slow the client. */
async function start(bench, cwd, command, script) {
  const file = join(bench.folder(), "log");
  const env = { PORT: "0", MCP_AUTH_TOKEN: "bench-token" };
  const log = openSync(file, "a");
  const child = spawn(command, [script], {
    cwd,
    env: { ...bench.env, ...env },
    stdio: ["ignore", log, log],
  });
  closeSync(log);
  while (child.exitCode === null) {
    const address = readFileSync(file, "utf8").match(/http:\/\/127\.0\.0\.1:\d+/);
    if (address) return { child, url: `${address[0]}/mcp` };
    await setTimeout(50);
  }
  throw new Error(readFileSync(file, "utf8"));
}

async function httpCalls(bench, language, dir) {
  const [command, launcher, bare, calls] =
    language === "python"
      ? [join(dir, ".venv/bin/python"), "src/launch_http.py", "bare.py", 500]
      : [process.execPath, "launch-http.js", "bare.js", 1000];
  writeFileSync(join(dir, bare), BARE[language]);
  const servers = [];
  try {
    for (const script of [launcher, bare]) servers.push(await start(bench, dir, command, script));
    for (const era of ["modern", "legacy"]) {
      const [ours, theirs] = servers.map(
        ({ url }) =>
          () =>
            load(url, era, calls),
      );
      const times = await bench.race({ ours, theirs }, 15);
      const [ourRate, theirRate] = [times.ours, times.theirs].map((ms) =>
        Math.round((calls * 1000) / ms),
      );
      bench.report({
        what: `HTTP call, ${language}, ${era}, with token and log (${ourRate} a second)`,
        ours: times.ours / calls,
        against: `bare SDK (${theirRate} a second)`,
        theirs: times.theirs / calls,
        target: 1.1,
      });
    }
  } finally {
    for (const { child } of servers) child.kill("SIGKILL");
  }
}

/** Text that compresses about as well as source code does. */
function addDocuments(dir, from, to) {
  mkdirSync(join(dir, "docs"), { recursive: true });
  for (let n = from; n < to; n++) {
    const lines = Array.from(
      { length: 200 },
      (_, line) => `Entry ${n}.${line} has the value ${Math.sin(n * 200 + line)}\n`,
    );
    writeFileSync(join(dir, "docs", `${n}.txt`), lines.join(""));
  }
}

async function packing(bench, language, dir) {
  const [meter, peak] = ["meter.cjs", "peak"].map((name) => join(bench.root, name));
  writeFileSync(
    meter,
    `process.on("exit", () => require("fs").writeFileSync(${JSON.stringify(peak)}, String(process.resourceUsage().maxRSS)));`,
  );
  const measure = async () => {
    const peaks = [];
    const { time } = await bench.race(
      {
        async time() {
          await bench.exec(process.execPath, ["-r", meter, bench.bin, "pack", dir], {
            env: bench.online,
          });
          peaks.push(Number(readFileSync(peak, "utf8")) / 1024);
        },
      },
      3,
    );
    return { time, memory: median(peaks) };
  };
  bench.report({ what: `\`pack\`, ${language}, a new project`, ours: (await measure()).time });
  addDocuments(dir, 0, 300);
  const small = await measure();
  addDocuments(dir, 300, 3000);
  const large = await measure();
  const what = `\`pack\`, ${language}, 3,000 documents (28 MB)`;
  const against = "300 documents";
  bench.report({ what, ours: large.time, against, theirs: small.time, target: 10 });
  bench.report({
    what: `${what}, peak memory`,
    ours: large.memory,
    against,
    theirs: small.memory,
    target: 10,
    unit: "MB",
  });
}

export default async function ship(bench) {
  for (const language of ["typescript", "python"]) {
    const dir = join(bench.folder(), "demo-app");
    const flags = ["--yes", "--language", language, "--tools", "add_numbers", "--with", "http"];
    await bench.cli(["create", dir, ...flags], { env: bench.online });
    await httpCalls(bench, language, dir);
    await packing(bench, language, dir);
  }
}
