import { spawn } from "node:child_process";
import { once } from "node:events";
import { parse } from "node:path";
import { createInterface } from "node:readline";

const CLIENT = { name: "tests", version: "0" };
const CAPABILITIES = { elicitation: { form: {} } };
const ENVELOPE = {
  "io.modelcontextprotocol/protocolVersion": "2026-07-28",
  "io.modelcontextprotocol/clientInfo": CLIENT,
  "io.modelcontextprotocol/clientCapabilities": CAPABILITIES,
};

/** A client with no SDK, which shows every message as it was sent. Its server gets only `env`. */
export async function lineClient({ command, args, env = {}, cwd = parse(command).root }, era) {
  const child = spawn(command, args, { cwd, env });
  const exited = once(child, "exit");
  const waiting = new Map();
  /** Every message but the first answer to each request. */
  const events = [];
  let stderr = "";
  let count = 0;
  child.stdin.on("error", () => {});
  child.stderr.setEncoding("utf8").on("data", (text) => {
    stderr += text;
  });
  createInterface({ input: child.stdout }).on("line", (line) => {
    const message = JSON.parse(line);
    const resolve = !message.method && waiting.get(message.id);
    if (!resolve) return events.push(message);
    waiting.delete(message.id);
    resolve(message);
  });
  void exited.then(() => {
    for (const resolve of waiting.values()) resolve({ error: { message: `Ended: ${stderr}` } });
  });

  const send = (message) =>
    child.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
  const withEnvelope = (params) => (era === "modern" ? { ...params, _meta: ENVELOPE } : params);
  async function request(method, params = {}) {
    const id = ++count;
    send({ id, method, params: withEnvelope(params) });
    const { result, error } = await new Promise((resolve) => waiting.set(id, resolve));
    if (error) throw new Error(error.message);
    return result;
  }

  const opening = { protocolVersion: "2025-11-25", capabilities: CAPABILITIES, clientInfo: CLIENT };
  const handshake = await (era === "modern"
    ? request("server/discover")
    : request("initialize", opening));
  if (era === "legacy") send({ method: "notifications/initialized" });

  const call = (name, more) => request("tools/call", { name, arguments: {}, ...more });
  return {
    child,
    exited,
    handshake,
    events,
    send,
    request,
    call,
    stderr: () => stderr,
    text: async (name) => (await call(name)).content[0].text,
    toolNames: async () => (await request("tools/list")).tools.map(({ name }) => name),
    listen: (id, notifications) =>
      send({ id, method: "subscriptions/listen", params: withEnvelope({ notifications }) }),
    close() {
      child.stdin.end();
      return exited;
    },
  };
}
