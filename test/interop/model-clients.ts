// How each client is pointed at the scripted model, and what it calls a server's tool.

import { fileURLToPath } from "node:url";
import { succeeds } from "../support/sandbox.ts";
import { isolated } from "./isolated.ts";

const MODEL = fileURLToPath(new URL("model-server.js", import.meta.url));
const PORT = "8124";
const ORIGIN = `http://127.0.0.1:${PORT}`;
const KEY = "made-up";

/** `start` gives the arguments and variables for one turn with the servers of the user scope. */
const CLIENTS = {
  "claude-code": {
    tool: (server, tool) => ({ name: `mcp__${server}__${tool}` }),
    start(box, servers) {
      // It waits for a slow server only if --mcp-config names it.
      const { mcpServers } = box.readJson(box.fileOf("claude-code"));
      const config = box.write("../mcp-config.json", JSON.stringify({ mcpServers }));
      const allowed = servers.map((server) => `mcp__${server}`);
      return {
        args: ["-p", "go", "--mcp-config", config, "--allowedTools", ...allowed],
        env: { ANTHROPIC_BASE_URL: ORIGIN, ANTHROPIC_API_KEY: KEY, ENABLE_TOOL_SEARCH: "false" },
      };
    },
  },
  codex: {
    tool: (server, name) => ({ namespace: `mcp__${server.replaceAll("-", "_")}`, name }),
    start(_, servers) {
      const settings = [
        'model="mock"',
        'model_provider="mock"',
        `model_providers.mock={name="mock",base_url="${ORIGIN}/v1",env_key="MODEL_KEY",wire_api="responses"}`,
        ...servers.flatMap((server) => [
          `mcp_servers.${server}.required=true`,
          `mcp_servers.${server}.startup_timeout_sec=90`,
          `mcp_servers.${server}.default_tools_approval_mode="approve"`,
        ]),
      ];
      return {
        args: ["exec", "--skip-git-repo-check", ...settings.flatMap((one) => ["-c", one]), "go"],
        env: { MODEL_KEY: KEY },
      };
    },
  },
  gemini: {
    tool: (server, tool) => ({ name: `mcp_${server}_${tool}` }),
    start(box) {
      const security = { auth: { selectedType: "gemini-api-key" } };
      box.write(".gemini/settings.json", JSON.stringify({ security }));
      return {
        args: ["-m", "gemini-2.5-flash", "--approval-mode", "yolo", "-p", "go"],
        env: {
          GOOGLE_GEMINI_BASE_URL: ORIGIN,
          GEMINI_API_KEY: KEY,
          GEMINI_CLI_TRUST_WORKSPACE: "true",
        },
      };
    },
  },
  opencode: {
    tool: (server, tool) => ({ name: `${server}_${tool}` }),
    start() {
      const options = { baseURL: `${ORIGIN}/v1`, apiKey: KEY };
      const mock = { npm: "@ai-sdk/openai-compatible", options, models: { m: {} } };
      return {
        args: ["run", "go"],
        env: { OPENCODE_CONFIG_CONTENT: JSON.stringify({ model: "mock/m", provider: { mock } }) },
      };
    },
  },
  copilot: {
    tool: (server, tool) => ({ name: `${server}-${tool}` }),
    start: (_, servers) => ({
      args: ["-p", "go", ...servers.flatMap((server) => ["--allow-tool", server])],
      env: {
        COPILOT_OFFLINE: "true",
        COPILOT_PROVIDER_BASE_URL: `${ORIGIN}/v1`,
        COPILOT_PROVIDER_API_KEY: KEY,
        COPILOT_MODEL: "mock",
      },
    }),
  },
};

/**
 * Has the model make `calls`, each `{ server, tool, args, before }`, through the client `id`.
 * Gives the tools that it was last offered, and each result as the text that reached it.
 */
export async function callThrough(id, program, box, calls) {
  const client = CLIENTS[id];
  const { args, env } = client.start(box, [...new Set(calls.map(({ server }) => server))]);
  const script = calls.map(({ server, tool, args = {}, before }) => ({
    ...client.tool(server, tool),
    args,
    before,
  }));
  const words = [MODEL, PORT, JSON.stringify(script), program, ...args];
  const options = { timeout: 300_000, env: { ...env, TMPDIR: box.root } };
  const { stdout } = await succeeds(isolated(box, process.execPath, words, options));
  return JSON.parse(stdout);
}
