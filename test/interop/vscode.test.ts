// The real VS Code, as code-server in headless Chromium with no network, connects to what we registered.

import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { clientBox } from "../support/clients.ts";
import { succeeds } from "../support/sandbox.ts";
import { isolated, NEEDS_KEY, REMOTE } from "./isolated.ts";
import { installOnce, node24, npmTool, withPath } from "./support.ts";

const DRIVER = fileURLToPath(new URL("vscode-driver.js", import.meta.url));
/** VS Code 1.139, which does not read Copilot CLI's user file. */
const CODE_SERVER = "code-server@4.139.1";

/** Its install scripts compile native modules that this test does not use. */
function codeServer(node) {
  return installOnce(CODE_SERVER, async (folder, box) => {
    const run = (cwd, command, ...args) =>
      succeeds(box.exec(command, args, { cwd, env: withPath(node) }));
    const { stdout: tarball } = await run(folder, "npm", "pack", "--silent", CODE_SERVER);
    await run(folder, "tar", "-xzf", tarball, "--strip-components=1");
    for (const cwd of [folder, join(folder, "lib", "vscode")]) {
      await run(cwd, "npm", "install", "--omit=dev", "--ignore-scripts");
    }
  });
}

test.runIf(process.platform === "linux")("VS Code connects in both scopes", async () => {
  const [node, playwright] = await Promise.all([node24(), npmTool("playwright-core@1.66.1")]);
  const box = clientBox();
  const userData = join(box.home, ".config", "Code");
  box.write(join(userData, "User", "settings.json"), '{"telemetry.telemetryLevel": "off"}');
  const install = (scope, name, ...args) =>
    succeeds(box.cli(["install", "--client", "vscode", "--scope", scope, "--name", name, ...args]));

  const working = [];
  for (const scope of ["user", "project"]) {
    await install(scope, `${scope}-local`, "--env", "DEMO_API_KEY=value", ...NEEDS_KEY);
    await install(scope, `${scope}-remote`, ...REMOTE, "--token-env", "DEMO_TOKEN");
    working.push(`${scope}-local`, `${scope}-remote`);
  }
  // This one shows that the check can fail.
  await install("project", "broken", "--no-verify", ...NEEDS_KEY.with(-1, "ABSENT_KEY"));
  const { env } = box.readJson(".vscode/mcp.json").servers["project-local"];
  expect(env).toEqual({ DEMO_API_KEY: "${env:DEMO_API_KEY}" });

  const args = [
    DRIVER,
    await codeServer(node),
    dirname(playwright),
    userData,
    ...working,
    "broken",
  ];
  const { stdout } = await succeeds(isolated(box, join(node, "node"), args, { timeout: 400_000 }));
  expect(stdout.match(/^connected: (.*)$/m)[1].split(" ")).toEqual(working);
});
