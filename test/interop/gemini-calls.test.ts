// Gemini CLI adds `wait_for_previous` to every tool and sends it to the server, which must not
// refuse it as an unknown name. The CLI runs logged out, with only loopback and a scripted model.

import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { describe, expect, test } from "vitest";
import { clientBox } from "../support/clients.ts";
import { succeeds } from "../support/sandbox.ts";
import { npmTool, uv, withPath } from "./support.ts";

const MODEL = fileURLToPath(new URL("gemini-model.js", import.meta.url));
const NAMESPACES = ["--map-root-user", "--net", "--pid", "--mount-proc", "--kill-child"];
const WITH_LOOPBACK = ["sh", "-c", 'PATH="$PATH:/usr/sbin" ip link set lo up && exec "$@"', "sh"];
const SETTINGS = {
  privacy: { usageStatisticsEnabled: false },
  general: { enableAutoUpdate: false },
  security: { auth: { selectedType: "gemini-api-key" } },
};
const CALLS = [
  { name: "mcp_demo_ping", args: { wait_for_previous: false } },
  { name: "mcp_demo_add_numbers", args: { a: 40, b: 2, wait_for_previous: true } },
  { name: "mcp_demo_weather", args: { city: "Tokyo", unit: "C", wait_for_previous: true } },
];

// Only Linux has network namespaces.
describe.runIf(process.platform === "linux")("Gemini CLI", () => {
  test.each(["typescript", "python"])("calls the tools of a %s server", async (language) => {
    const gemini = join(await npmTool("@google/gemini-cli@0.72.0"), "gemini");
    const box = clientBox(withPath(await uv()));
    const { report } = await succeeds(box.json(["create", "demo", "-l", language, "--no-git"]));
    const recorded = ["-c", 'tee -a "$0" | "$@"', box.path("sent.log"), report.entry.command];
    const demo = { command: "sh", args: [...recorded, ...report.entry.args], trust: true };
    box.write(box.fileOf("gemini"), JSON.stringify({ ...SETTINGS, mcpServers: { demo } }));

    const model = [process.execPath, MODEL, JSON.stringify(CALLS)];
    const command = [...model, gemini, "-m", "gemini-2.5-flash", "-p", "go"];
    const { stdout } = await succeeds(
      box.exec("unshare", [...NAMESPACES, ...WITH_LOOPBACK, ...command], {
        timeout: 240_000,
        killSignal: "SIGKILL",
        env: { GEMINI_API_KEY: "made-up", GEMINI_CLI_TRUST_WORKSPACE: "true", TMPDIR: box.root },
      }),
    );

    const { tools, responses } = JSON.parse(stdout);
    const offered = tools.find(({ name }) => name === "mcp_demo_ping");
    expect(offered.parametersJsonSchema.properties).toHaveProperty("wait_for_previous");
    expect(box.read("sent.log")).toContain('"wait_for_previous":true');
    expect(responses.map(({ response }) => response)).toEqual([
      { output: expect.stringContaining("pong") },
      { output: expect.stringContaining("42") },
      { error: expect.stringContaining("unit: unknown name. This tool takes city, units") },
    ]);
  });
});
