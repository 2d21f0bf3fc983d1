// The vendors' own programs, logged out and with no network, connect to what we registered and call it.

import { renameSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { beforeAll, describe, expect, test } from "vitest";
import { clientBox } from "../support/clients.ts";
import { sandbox, succeeds } from "../support/sandbox.ts";
import { isolated, NEEDS_KEY, REMOTE } from "./isolated.ts";
import { callThrough } from "./model-clients.ts";
import { npmTool, uv, withPath } from "./support.ts";

/** Speaks JSON-RPC to a client's headless mode, in lines or in frames that have a length. */
async function converse(child, frame, talk) {
  let [heard, serial] = ["", 0];
  child.stdout.on("data", (chunk) => {
    heard += chunk;
  });
  const send = (message) =>
    child.stdin.write(frame(JSON.stringify({ jsonrpc: "2.0", ...message })));
  async function call(method, params) {
    const id = ++serial;
    send({ id, method, params });
    while (child.exitCode === null && child.signalCode === null) {
      for (const text of heard.split(/Content-Length: \d+|\n/)) {
        const message = await new Response(text).json().catch(() => undefined);
        if (message?.id === id && message.error) throw new Error(message.error.message);
        if (message?.id === id && !message.method) return message.result;
      }
      await delay(100);
    }
    throw new Error(`No answer to ${method}:\n${(await child).all}`);
  }
  try {
    return await talk(call, send);
  } finally {
    child.kill("SIGKILL");
    await child;
  }
}

const namesIn = ({ all }, pattern) => [...all.matchAll(pattern)].map(([, name]) => name);

/** `prepare` writes a client's own trust and privacy settings; `connected` asks it what answered. */
const CLIENTS = {
  "claude-code": {
    spec: "@anthropic-ai/claude-code@2.1.358",
    program: "claude",
    scopes: ["user", "project", "local"],
    prepare(box) {
      const projects = { [box.work]: { hasTrustDialogAccepted: true } };
      box.write(box.fileOf("claude-code"), JSON.stringify({ projects }, null, 2));
      box.write("../home/.claude/settings.json", '{"enableAllProjectMcpServers":true}');
    },
    connected: async (start) => namesIn(await start(["mcp", "list"]), /^(\S+): .* Connected$/gm),
  },
  gemini: {
    spec: "@google/gemini-cli@0.72.0",
    readsFromSubfolder: false,
    // It offers this on every tool and sends it on, so the server must not refuse it as unknown.
    addedArguments: { wait_for_previous: true },
    prepare(box) {
      const settings = {
        privacy: { usageStatisticsEnabled: false },
        general: { enableAutoUpdate: false },
      };
      box.write(box.fileOf("gemini"), `// mine\n${JSON.stringify(settings)}`);
    },
    async connected(start) {
      const result = await start(["mcp", "list"], { env: { GEMINI_CLI_TRUST_WORKSPACE: "true" } });
      return namesIn(result, /(\S+): .* - Connected$/gm);
    },
  },
  opencode: {
    spec: "opencode-ai@1.19.5",
    prepare: (box) =>
      box.write(`${box.fileOf("opencode")}c`, '{\n  // mine\n  "share": "disabled",\n}'),
    connected: async (start) => namesIn(await start(["mcp", "list"]), /✓ (\S+) .*connected/g),
  },
  codex: {
    spec: "@openai/codex@0.177.4",
    prepare(box) {
      const trust = `[projects."${box.work}"]\ntrust_level = "trusted"`;
      const quiet = "check_for_update_on_startup = false\n[analytics]\nenabled = false";
      box.write(box.fileOf("codex"), `# mine\n${quiet}\n${trust}\n`);
    },
    connected: (start, cwd) =>
      converse(
        start(["app-server"], { stdin: "pipe" }),
        (text) => `${text}\n`,
        async (call, send) => {
          await call("initialize", { clientInfo: { name: "test", version: "0" } });
          send({ method: "initialized" });
          const { thread } = await call("thread/start", { cwd });
          const { data } = await call("mcpServerStatus/list", { threadId: thread.id });
          return data.filter(({ serverInfo }) => serverInfo).map(({ name }) => name);
        },
      ),
  },
  copilot: {
    spec: "@github/copilot@1.0.102",
    prepare(box) {
      box.write(
        join(box.home, ".copilot/config.json"),
        JSON.stringify({ trustedFolders: [box.work] }),
      );
    },
    connected: (start, cwd) =>
      converse(
        start(["--headless", "--stdio", "--no-auto-login"], { stdin: "pipe" }),
        (text) => `Content-Length: ${Buffer.byteLength(text)}\r\n\r\n${text}`,
        async (call) => {
          const sessionId = crypto.randomUUID();
          await call("session.create", {
            sessionId,
            workingDirectory: cwd,
            enableConfigDiscovery: true,
          });
          for (;;) {
            await delay(500);
            const { servers } = await call("session.mcp.list", { sessionId });
            if (servers.length === 0 || servers.some(({ status }) => status === "pending"))
              continue;
            return servers.filter(({ status }) => status === "connected").map(({ name }) => name);
          }
        },
      ),
  },
};

// Only Linux has network namespaces.
describe.runIf(process.platform === "linux")("real clients", () => {
  const made = sandbox();
  const folderOf = (language) => made.path(`my ${language} (é & co's)`);

  beforeAll(async () => {
    const env = withPath(await uv());
    for (const language of ["typescript", "python"]) {
      const flags = ["--yes", "--no-git", "--language", language, "--name", `in-${language}`];
      await succeeds(made.cli(["create", folderOf(language), ...flags], { env }));
    }
  });

  describe.each(Object.entries(CLIENTS))("%s", (id, client) => {
    test.each(client.scopes ?? ["user", "project"])("connects in the %s scope", async (scope) => {
      const program = join(await npmTool(client.spec), client.program ?? id);
      const box = clientBox();
      client.prepare(box);
      const install = (...args) =>
        succeeds(box.cli(["install", "--client", id, "--scope", scope, ...args]));

      await install(folderOf("typescript"));
      await install(folderOf("python"));
      await install("--name", "secret", "--env", "DEMO_API_KEY=value", ...NEEDS_KEY);
      await install("--name", "remote", ...REMOTE, "--token-env", "DEMO_TOKEN");
      // These two show that the check can fail.
      await install("--name", "broken", "--no-verify", ...NEEDS_KEY.with(-1, "ABSENT_KEY"));
      await install("--name", "locked-out", ...REMOTE);

      const connected = await client.connected(
        (...args) => isolated(box, program, ...args),
        box.work,
      );
      expect(connected.sort()).toEqual(["in-python", "in-typescript", "remote", "secret"]);
    });

    test("calls tools in both languages, and the results reach the model", async () => {
      const program = join(await npmTool(client.spec), client.program ?? id);
      const box = clientBox();
      client.prepare(box);
      const calls = [];
      for (const language of ["typescript", "python"]) {
        const flags = ["--client", id, "--scope", "user", "--no-verify"];
        await succeeds(box.cli(["install", folderOf(language), ...flags]));
        const call = (tool, args) =>
          calls.push({
            server: `in-${language}`,
            tool,
            args: { ...args, ...client.addedArguments },
          });
        call("ping");
        call("add_numbers", { a: 40_000, b: 2.5 });
        call("weather", { city: "Tokyo", unit: "C" });
      }

      const { tools, results } = await callThrough(id, program, box, calls);
      const offered = tools.filter(({ name }) => name?.endsWith("add_numbers"));
      expect(offered).toHaveLength(2);
      for (const name of ["a", "b", ...Object.keys(client.addedArguments ?? {})])
        expect(JSON.stringify(offered)).toContain(`"${name}":{`);
      const expected = ["pong", "40002.5", "unit: unknown name. This tool takes city, units"];
      expect(results).toEqual(
        [...expected, ...expected].map((text) => expect.stringContaining(text)),
      );
    });
  });

  describe("portable entries", () => {
    const origin = sandbox();
    const ids = Object.keys(CLIENTS);
    let env = {};

    beforeAll(async () => {
      env = withPath(await uv());
      const git = (...args) => succeeds(origin.exec("git", args));
      await git("init", "--quiet");
      for (const language of ["typescript", "python"]) {
        const folder = `apps/my ${language}`;
        await succeeds(origin.cli(["create", folder, "--yes", "--language", language], { env }));
        await succeeds(
          origin.cli(["install", folder, "--portable", "--client", ids.join()], { env }),
        );
      }
      await git("add", ".");
      await git("-c", "user.name=a", "-c", "user.email=a@example.com", "commit", "-m", "Add");
      // Nothing may be found at the old path.
      renameSync(origin.work, origin.path("../moved"));
    });

    test.each(Object.entries(CLIENTS))("%s connects in a clone", async (id, client) => {
      const program = join(await npmTool(client.spec), client.program ?? id);
      const box = clientBox(env);
      await succeeds(box.exec("git", ["clone", origin.path("../moved"), "."]));
      // The client has no network, so the dependencies come first. Some wait only seconds for a start.
      const modules = "apps/my typescript/node_modules";
      symlinkSync(origin.path("../moved", modules), box.path(modules));
      await succeeds(box.exec("uv", ["sync", "--compile-bytecode"], { cwd: "apps/my python" }));
      client.prepare(box);
      for (const folder of client.readsFromSubfolder === false ? ["."] : [".", "apps"]) {
        const cwd = box.path(folder);
        const start = (args, options) => isolated(box, program, args, { ...options, cwd });
        const connected = await client.connected(start, cwd);
        expect([folder, connected.sort()]).toEqual([folder, ["my-python", "my-typescript"]]);
      }
    });
  });

  test("a lone server.py with a .venv beside it is registered with that venv's interpreter", async () => {
    const box = clientBox(withPath(await uv()));
    const script = box.write(
      "weather/server.py",
      'from mcp.server import MCPServer\n\nserver = MCPServer("weather")\n\n@server.tool()\ndef forecast() -> str:\n    return "rain"\n\nserver.run()\n',
    );
    await succeeds(box.exec("uv", ["venv"], { cwd: "weather" }));
    await succeeds(box.exec("uv", ["pip", "install", "mcp>=2,<3"], { cwd: "weather" }));
    const { report } = await box.json(["install", "weather", "--client", "cursor"]);
    expect(report).toMatchObject({ name: "weather", tools: ["forecast"] });
    expect(box.readJson(box.cursor).mcpServers.weather).toMatchObject({
      command: box.path("weather/.venv/bin/python"),
      args: [script],
    });
  });
});
