// An MCP server with no dependencies. Its one tool is named by TOOL_NAME, and it exits unless it
// gets the variable that --needs names.
import { createInterface } from "node:readline";

const needed = process.argv[process.argv.indexOf("--needs") + 1];
if (process.argv.includes("--needs") && !process.env[needed]) {
  console.error(`${needed} is missing`);
  process.exit(3);
}

for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line);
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
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: "2.0", id, ...reply }));
}
