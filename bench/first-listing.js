import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { createInterface } from "node:readline";

/** Spawns a server with an empty environment, and times it up to its answer to `tools/list`. */
export async function firstListing({ command, args }, expectedTools, { discover = false } = {}) {
  const started = performance.now();
  const server = spawn(command, args, { cwd: "/", env: {}, stdio: ["pipe", "pipe", "ignore"] });
  const ended = once(server, "exit");
  const send = (message) =>
    server.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
  const clientInfo = { name: "bench", version: "0" };
  if (discover) {
    const _meta = {
      "io.modelcontextprotocol/protocolVersion": "2026-07-28",
      "io.modelcontextprotocol/clientCapabilities": {},
      "io.modelcontextprotocol/clientInfo": clientInfo,
    };
    send({ id: 0, method: "server/discover", params: { _meta } });
  }
  send({
    id: 1,
    method: "initialize",
    params: { protocolVersion: "2025-06-18", capabilities: {}, clientInfo },
  });
  for await (const line of createInterface(server.stdout)) {
    const { id, result } = JSON.parse(line);
    if (id === 1) {
      send({ method: "notifications/initialized" });
      send({ id: 2, method: "tools/list" });
    }
    if (id !== 2) continue;
    const ms = performance.now() - started;
    const status = `/proc/${server.pid}/status`;
    const megabytes =
      existsSync(status) && readFileSync(status, "utf8").match(/VmHWM:\s*(\d+)/)[1] / 1024;
    server.stdin.end();
    await ended;
    if (result.tools.length === expectedTools) return { ms, megabytes };
    break;
  }
  throw new Error(`${args.at(-1)} did not list ${expectedTools} tools`);
}
