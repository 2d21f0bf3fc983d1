// Cline's own CLI, logged out and with no network, connects to what we registered.

import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { clientBox } from "../support/clients.ts";
import { succeeds } from "../support/sandbox.ts";
import { isolated, NEEDS_KEY, REMOTE, TOKEN } from "./isolated.ts";
import { npmTool } from "./support.ts";

const DRIVER = fileURLToPath(new URL("cline-driver.js", import.meta.url));

test.runIf(process.platform === "linux")("Cline's CLI takes values, and no reference", async () => {
  const cline = join(await npmTool("cline@3.0.76"), "cline");
  const box = clientBox();
  const file = box.fileOf("cline");
  const quiet = { telemetryOptOut: true, autoUpdateEnabled: false };
  box.write(join(dirname(file), "global-settings.json"), JSON.stringify(quiet));
  const install = (name, ...args) =>
    box.json(["install", "--client", "cline", "--name", name, ...args]);

  await succeeds(install("local", "--env", "DEMO_API_KEY=value", ...NEEDS_KEY));
  await succeeds(install("remote", ...REMOTE, "--header", `Authorization=Bearer ${TOKEN}`));
  const refused = await install("refused", ...REMOTE, "--token-env", "DEMO_TOKEN");
  expect(refused.report.error.code).toBe("no-variable-reference");

  // If these begin to connect, the refusal is no longer needed.
  const { local, remote } = box.readJson(file).mcpServers;
  const referring = {
    header: {
      ...remote,
      headers: { ...remote.headers, Authorization: "Bearer ${env:DEMO_TOKEN}" },
    },
    env: { ...local, env: { DEMO_API_KEY: "${env:DEMO_TOKEN}" } },
  };
  box.write(file, JSON.stringify({ mcpServers: { local, remote, ...referring } }));

  const { stdout } = await succeeds(isolated(box, process.execPath, [DRIVER, cline]));
  expect(stdout.match(/\w+(?=__echo)/g).sort()).toEqual(["local", "remote"]);
});
