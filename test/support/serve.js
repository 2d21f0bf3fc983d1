// An MCP server with no dependencies, from which each test makes a broken one.
import { createInterface } from "node:readline";

export const tool = (name, properties = {}, more = {}) => ({
  name,
  description: `The ${name} tool.`,
  inputSchema: { type: "object", properties },
  ...more,
});

/** The reply to a message, if any. `methods` replace the usual results; `null` gives no reply. */
export function replyTo({ id, method, params }, options = {}) {
  const { tools = [tool("echo")], eras = ["legacy", "modern"], methods = {} } = options;
  const capabilities = { tools: {}, ...options.capabilities };
  const serverInfo = { name: "sample", version: "1.0.0" };
  const isModern = Boolean(params?._meta?.["io.modelcontextprotocol/protocolVersion"]);
  const results = {
    initialize: () => ({ protocolVersion: "2025-11-25", capabilities, serverInfo }),
    "server/discover": () => ({ supportedVersions: ["2026-07-28"], capabilities }),
    "tools/list": () => ({ tools }),
    "tools/call": () => ({ content: [{ type: "text", text: JSON.stringify(params.arguments) }] }),
    ...methods,
  };
  const result = eras.includes(isModern ? "modern" : "legacy")
    ? results[method]?.(params)
    : undefined;
  if (id === undefined || result === null) return undefined;
  if (!result) return { jsonrpc: "2.0", id, error: { code: -32601, message: "Method not found" } };
  const envelope = isModern && { resultType: "complete", ttlMs: 0, cacheScope: "private" };
  return { jsonrpc: "2.0", id, result: { ...result, ...envelope } };
}

export async function serve(options) {
  for await (const line of createInterface({ input: process.stdin })) {
    const reply = replyTo(JSON.parse(line), options);
    if (reply) console.log(JSON.stringify(reply));
  }
}
