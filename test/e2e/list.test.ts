import { join } from "node:path";
import { expect, test } from "vitest";
import { clientBox } from "../support/clients.ts";

test("list shows every server but no secret, past a file that cannot be read", async () => {
  const box = clientBox();
  const write = (file, table, servers) => box.write(file, JSON.stringify({ [table]: servers }));
  box.write(box.fileOf("claude-code"), '{\n"mcpServers": oops');
  box.write(box.fileOf("codex"), "[mcp_servers.off]\ncommand = 'x'\nenabled = false");
  write(box.cursor, "mcpServers", {
    db: {
      command: "db",
      args: ["--password", "hunter2", "pg://me:hunter2@db"],
      env: { A: "hunter2" },
    },
    web: {
      url: "https://example.com/s/hunter2aaaaaaaaaaaaaaaaa/mcp?token=hunter2",
      headers: { B: "hunter2" },
    },
    "odd\x1b[2J": { args: [] },
  });
  write(".vscode/mcp.json", "servers", { old: { command: "x" } });
  write(join(box.home, ".claude/settings.json"), "mcpServers", { lost: { command: "x" } });

  const [table, { report, all }] = await Promise.all([box.cli(["list"]), box.json(["list"])]);
  expect(
    report.servers.map(({ name, client, scope, state }) => [name, client, scope, state]),
  ).toEqual([
    ["db", "cursor", "user", "enabled"],
    ["lost", "claude-code", "user", "file not read"],
    ["odd\x1b[2J", "cursor", "user", "no command or URL"],
    ["off", "codex", "user", "disabled"],
    ["old", "vscode", "project", "enabled"],
    ["web", "cursor", "user", "enabled"],
  ]);
  expect(report.problems).toMatchObject([{ message: expect.stringContaining("line 2") }]);
  expect(table.stdout).toMatch(/^off +Codex +user \(disabled\) +x$/m);
  expect(table.all + all).not.toContain("hunter2");
  expect(table.all).not.toContain("\x1b");
});
