import { cpSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { clientBox, TINY } from "../support/clients.ts";
import { succeeds } from "../support/sandbox.ts";

const SERVER = "apps/my mcp/tiny-server.js";

async function repository() {
  const box = clientBox();
  await succeeds(box.exec("git", ["init", "--quiet"]));
  box.write("apps/my mcp/package.json", '{"name":"demo","type":"module","main":"tiny-server.js"}');
  for (const file of ["tiny-server.js", "tiny-answers.js"])
    cpSync(join(dirname(TINY), file), box.path("apps/my mcp", file));
  return box;
}

test("a portable entry is listed, checked and removed in a copy of the repository", async () => {
  const box = await repository();
  const clients = ["--client", "claude-code,cursor"];
  await succeeds(box.cli(["install", "apps/my mcp", "--portable", ...clients]));
  const cwd = box.path("../copy");
  cpSync(box.work, cwd, { recursive: true });

  const { servers } = (await box.json(["list", ...clients], { cwd })).report;
  expect(servers.map(({ command, args }) => [command, ...args])).toEqual([
    ["git", "-c", "alias.from-root=!node", "from-root", `./${SERVER}`],
    ["node", `\${workspaceFolder}/${SERVER}`],
  ]);
  const { report } = await box.json(["doctor", ".", ...clients], { cwd });
  expect(
    report.findings.filter(({ code }) => /^(command|path|secret|variable)-/.test(code)),
  ).toEqual([]);
  expect(report.servers.map(({ tools }) => tools > 0)).toEqual([true, true]);
  await succeeds(box.cli(["uninstall", "demo", "--scope", "project", ...clients], { cwd }));
  expect(box.readJson("../copy/.mcp.json").mcpServers ?? {}).toEqual({});
});

test("a portable command keeps its bare name, and loses an older entry's PATH", async () => {
  const box = await repository();
  const old = { command: "/opt/npx", env: { PATH: "/opt", MODE: "a" } };
  box.write(".zed/settings.json", JSON.stringify({ context_servers: { demo: old } }));
  const flags = ["--name", "demo", "--client", "zed", "--portable", "--force", "--no-verify"];
  await succeeds(box.cli(["install", ...flags, "--", "npx", "-y", "demo"]));
  expect(box.readJson(".zed/settings.json").context_servers.demo).toEqual({
    command: "npx",
    args: ["-y", "demo"],
    env: { MODE: "a" },
  });
});

test.concurrent.each([
  [["--client", "zed", "apps/my mcp"], "Zed has no known way"],
  [["--client", "cursor", "--scope", "user", "apps/my mcp"], "--scope project"],
  [["--client", "cursor", "--", "node", TINY], "a clone would not have it"],
  [["--client", "cursor", "--", process.execPath, SERVER], "is a path"],
])("install --portable %j is refused", async (args, message) => {
  const box = await repository();
  const { report } = await box.json(["install", "--portable", "--name", "demo", ...args]);
  expect(report.error.message).toContain(message);
});
