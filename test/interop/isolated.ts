import { fileURLToPath } from "node:url";
import { TINY } from "../support/clients.ts";

const MOCK = fileURLToPath(new URL("clients-mock.js", import.meta.url));
export const [PORT, TOKEN] = ["8123", "mock-token"];
const QUIET = {
  DISABLE_AUTOUPDATER: "1",
  DISABLE_TELEMETRY: "1",
  CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
  OPENCODE_DISABLE_AUTOUPDATE: "1",
  OPENCODE_DISABLE_MODELS_FETCH: "1",
  COPILOT_AUTO_UPDATE: "false",
  CLINE_NO_AUTO_UPDATE: "1",
  CLINE_TELEMETRY_DISABLED: "1",
};

/** Starts a client in namespaces of its own: only loopback, and no process outlives it. */
export function isolated(box, program, args, options = {}) {
  const namespaces = ["--map-root-user", "--net", "--pid", "--mount-proc", "--kill-child"];
  const withLoopback = ["sh", "-c", 'PATH="$PATH:/usr/sbin" ip link set lo up && exec "$@"', "sh"];
  const command = [process.execPath, MOCK, PORT, TOKEN, program, ...args];
  return box.exec("unshare", [...namespaces, ...withLoopback, ...command], {
    timeout: 120_000,
    killSignal: "SIGKILL",
    ...options,
    env: { ...QUIET, DEMO_TOKEN: TOKEN, DEMO_API_KEY: "value", ...options.env },
  });
}

/** The flags that register the mock server which runs beside the client, less its token. */
export const REMOTE = [
  "--no-verify",
  "--url",
  `http://127.0.0.1:${PORT}/mcp`,
  "--header",
  "X-Team=blue",
];

/** The words that register a server which needs DEMO_API_KEY. */
export const NEEDS_KEY = ["--", process.execPath, TINY, "--needs", "DEMO_API_KEY"];
