import { mkdirSync, symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { installedClients, locationsOf } from "../../../src/clients/locations.ts";
import { CLIENTS, clientOf } from "../../../src/clients/table.ts";
import { machine, POSIX } from "../../support/clients.ts";
import { sandbox } from "../../support/sandbox.ts";

const DESKTOP = "claude_desktop_config.json";

test.each([
  ["claude-desktop", "linux", {}, `.config/Claude/${DESKTOP}`],
  ["claude-desktop", "linux", { XDG_CONFIG_HOME: "x" }, `x/Claude/${DESKTOP}`],
  [
    "claude-desktop",
    "darwin",
    { XDG_CONFIG_HOME: "x" },
    `Library/Application Support/Claude/${DESKTOP}`,
  ],
  ["claude-desktop", "win32", { APPDATA: "r" }, `r/Claude/${DESKTOP}`],
  ["claude-code", "linux", { CLAUDE_CONFIG_DIR: "", XDG_CONFIG_HOME: "x" }, ".claude.json"],
  ["claude-code", "win32", { CLAUDE_CONFIG_DIR: "c" }, "c/.claude.json"],
  ["cursor", "darwin", {}, ".cursor/mcp.json"],
  ["vscode", "linux", { XDG_CONFIG_HOME: "x" }, "x/Code/User/mcp.json"],
  ["vscode", "darwin", {}, "Library/Application Support/Code/User/mcp.json"],
  ["vscode", "win32", { APPDATA: "r", COPILOT_HOME: "c" }, "r/Code/User/mcp.json"],
  ["copilot", "linux", { COPILOT_HOME: "c" }, "c/mcp-config.json"],
  ["codex", "linux", {}, ".codex/config.toml"],
  ["codex", "linux", { CODEX_HOME: "c" }, "c/config.toml"],
  ["gemini", "linux", { GEMINI_CLI_HOME: "g" }, "g/.gemini/settings.json"],
  ["opencode", "darwin", {}, ".config/opencode/opencode.json"],
  ["opencode", "linux", { XDG_CONFIG_HOME: "x" }, "x/opencode/opencode.json"],
  ["opencode", "linux", { OPENCODE_CONFIG: "o.jsonc" }, "o.jsonc"],
  ["opencode", "linux", { OPENCODE_CONFIG_DIR: "o" }, "o/opencode.json"],
  ["zed", "darwin", { XDG_CONFIG_HOME: "x" }, ".config/zed/settings.json"],
  ["zed", "linux", { XDG_CONFIG_HOME: "x" }, "x/zed/settings.json"],
  ["zed", "linux", { XDG_CONFIG_HOME: "x", FLATPAK_XDG_CONFIG_HOME: "f" }, "f/zed/settings.json"],
  ["zed", "win32", { APPDATA: "r" }, "r/Zed/settings.json"],
  ["windsurf", "darwin", {}, ".config/devin/mcp_config.json"],
  ["windsurf", "win32", { APPDATA: "r" }, "r/devin/mcp_config.json"],
  ["cline", "linux", {}, ".cline/data/settings/cline_mcp_settings.json"],
  ["cline", "linux", { CLINE_DIR: "c" }, "c/data/settings/cline_mcp_settings.json"],
  ["cline", "linux", { CLINE_DIR: "c", CLINE_DATA_DIR: "d" }, "d/settings/cline_mcp_settings.json"],
  ["cline", "linux", { CLINE_DATA_DIR: "d", CLINE_MCP_SETTINGS_PATH: "s.json" }, "s.json"],
])("the user file of %s on %s with %j", (id, platform, variables, expected) => {
  expect(machine(platform, variables).pathOf(id)).toBe(expected);
});

test("each client's project file", () => {
  const { pathOf } = machine("linux");
  const having = CLIENTS.filter(({ scopes }) => scopes.project);
  expect(Object.fromEntries(having.map(({ id }) => [id, pathOf(id, "project")]))).toEqual({
    "claude-code": ".mcp.json",
    cursor: ".cursor/mcp.json",
    vscode: ".vscode/mcp.json",
    codex: ".codex/config.toml",
    gemini: ".gemini/settings.json",
    copilot: ".mcp.json",
    opencode: "opencode.json",
    zed: ".zed/settings.json",
    windsurf: ".devin/mcp_config.json",
  });
});

test.each([
  ["claude-code", "user", [".claude/.config.json", ".claude.json"]],
  ["opencode", "user", [".config/opencode/opencode.jsonc", ".config/opencode/opencode.json"]],
  ["opencode", "project", [".opencode/opencode.json"]],
  ["copilot", "project", [".github/mcp.json"]],
  ["copilot", "project", [".mcp.json", ".github/mcp.json"]],
  ["windsurf", "user", [".codeium/windsurf/mcp_config.json"]],
  ["windsurf", "user", [".config/devin/mcp_config.json", ".codeium/windsurf/mcp_config.json"]],
])("%s, in the %s scope, takes the first of %j", (id, scope, files) => {
  expect(machine("linux", {}, files).pathOf(id, scope)).toBe(files[0]);
});

test.runIf(POSIX)("Claude Code's local key is the real root of the main checkout", () => {
  const box = sandbox();
  const keyOf = (dir) =>
    locationsOf(clientOf("claude-code"), "local", { host: box.host, projectDir: box.path(dir) })[0]
      .table[1];
  box.write("main/.git/worktrees/linked/commondir", "../..\n");
  box.write("linked/.git", `gitdir: ${box.path("main/.git/worktrees/linked")}\n`);
  box.write("main/module/.git", "gitdir: ../.git/modules/module\n");
  mkdirSync(box.path("plain"));
  symlinkSync("plain", box.path("link"));

  expect(["main/not/made/yet", "linked", "main/module", "link/new"].map(keyOf)).toEqual(
    ["main", "main", "main/module", "plain/new"].map((dir) => box.path(dir)),
  );
});

test("clients are found by their settings", async () => {
  const files = [".claude.json", ".config/zed/keymap.json", ".copilot/mcp-config.json"];
  expect(installedClients(machine("linux", {}, files).where)).toEqual(["claude-code", "zed"]);
});
