import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { appSettings } from "../../src/clients/folders.ts";
import { replyTo } from "./serve.js";

export const NODE = process.execPath;
export const POSIX = process.platform !== "win32";

const PRELUDE = `import * as fs from "node:fs";
import { serve, tool } from "${new URL("serve.js", import.meta.url)}";\n`;

export const script = (box, file, code = "serve()") => box.write(file, PRELUDE + code);

/** Writes a server whose code may use `fs`, `serve` and `tool`, and gives its entry. */
export function server(box, name, code?, more = {}) {
  return { command: NODE, args: [script(box, join(box.root, name, "server.mjs"), code)], ...more };
}

/** Code that leaves a file behind, to show that it ran. */
export const leaving = (file) => `fs.appendFileSync(${JSON.stringify(file)}, "x"); serve()`;

export function userFile(box, client) {
  const inHome = {
    "claude-code": ".claude.json",
    cursor: ".cursor/mcp.json",
    gemini: ".gemini/settings.json",
    codex: ".codex/config.toml",
    opencode: ".config/opencode/opencode.json",
  };
  return client === "claude-desktop"
    ? join(appSettings(box.host), "Claude", "claude_desktop_config.json")
    : join(box.home, inHome[client]);
}

export const register = (box, client, mcpServers, more = {}) =>
  box.write(userFile(box, client), JSON.stringify({ mcpServers, ...more }, null, 2));

export const findingsOf = (report, name) => report.findings.filter(({ server }) => server === name);
export const codesOf = (report, name) =>
  findingsOf(report, name).map(({ severity, code }) => `${severity} ${code}`);
export const stateOf = (report, name) => report.servers.find(({ server }) => server === name).state;

/** A process that has ended may wait a while to be reaped. */
export function isRunning(pid) {
  try {
    process.kill(pid, 0);
    return process.platform !== "linux" || !/\) Z/.test(readFileSync(`/proc/${pid}/stat`, "utf8"));
  } catch {
    return false;
  }
}

/** Serves MCP on loopback, except where `routes` has a handler that takes the request. */
export async function listen(routes = {}) {
  const http = createServer(async (request, response) => {
    const message = request.method === "POST" ? await json(request) : undefined;
    if (routes[new URL(request.url, "http://localhost").pathname]?.(request, response, message))
      return;
    const reply = message && replyTo(message);
    response.writeHead(reply ? 200 : message ? 202 : 405, { "content-type": "application/json" });
    response.end(reply && JSON.stringify(reply));
  });
  await new Promise((resolve) => http.listen(0, "127.0.0.1", resolve));
  const close = () => new Promise((resolve) => http.close(resolve).closeAllConnections());
  return { origin: `http://127.0.0.1:${http.address().port}`, close };
}
