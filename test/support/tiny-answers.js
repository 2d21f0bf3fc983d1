/** The least that passes for an MCP server: the reply to one message, if it needs one. */
export function answer({ id, method, params }) {
  const result = {
    initialize: {
      protocolVersion: params?.protocolVersion,
      capabilities: { tools: {} },
      serverInfo: { name: "tiny", version: "1.0.0" },
    },
    "tools/list": {
      tools: [{ name: process.env.TOOL_NAME ?? "echo", inputSchema: { type: "object" } }],
    },
    ping: {},
  }[method];
  const reply = result ? { result } : { error: { code: -32601, message: "Method not found" } };
  return id === undefined ? undefined : JSON.stringify({ jsonrpc: "2.0", id, ...reply });
}
