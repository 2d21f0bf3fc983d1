import { describe, expect, test } from "vitest";
import { clientBox } from "../support/clients.ts";

const ORIGINAL = '{\r\n\t// mine\r\n\t"mcpServers": {\r\n\t\t"a": {"n": 1.0}, // too\r\n\t},\r\n}';

describe("uninstall", () => {
  test("gives back the original bytes", async () => {
    const box = clientBox();
    const toml = "# mine\nmodel = 'x'\n\n[mcp_servers.a] # too\ncommand = 'a'";
    const files = [box.write(box.cursor, ORIGINAL), box.write(box.fileOf("codex"), toml)];
    await box.install("cursor,codex");
    const preview = await box.cli(["uninstall", "demo", "--client", "codex", "--dry-run"]);
    expect(preview.stdout).toContain("- [mcp_servers.demo]");
    const { report } = await box.json(["uninstall", "demo", "--client", "cursor,codex,zed"]);
    expect(report.registrations.map(({ outcome }) => outcome)).toEqual(["removed", "removed"]);
    expect(files.map(box.read)).toEqual([ORIGINAL, toml]);
  });

  test("says where the server is, and touches no file that was not named", async () => {
    const box = clientBox();
    await box.install("claude-code", ["--scope", "project"]);
    for (const [flags, status] of [
      [["--yes"], 2],
      [["--client", "claude-code"], 1],
    ]) {
      const { exitCode, report } = await box.json(["uninstall", "demo", ...flags]);
      expect(exitCode).toBe(status);
      expect(report.error.hint).toContain("--client claude-code --scope project");
    }
    const { stderr } = await box.cli([
      "uninstall",
      "demo",
      "--client",
      "copilot",
      "--scope",
      "project",
    ]);
    expect(stderr).toContain("Copilot CLI and Claude Code share this file");
  });

  test("checks every file before it writes any", async () => {
    const box = clientBox();
    const text = '{"mcpServers":{"demo":{"command":"x"}}}';
    box.write(box.cursor, text);
    box.write(box.fileOf("zed"), "{");
    const { exitCode } = await box.cli(["uninstall", "demo", "--client", "cursor,zed"]);
    expect([exitCode, box.read(box.cursor)]).toEqual([1, text]);
  });
});
