import { mkdirSync, symlinkSync } from "node:fs";
import { join, relative } from "node:path";
import { describe, expect, test } from "vitest";
import { expand } from "../../src/clients/expansion.ts";
import { launchOf } from "../../src/clients/launch.ts";
import { installedClients, locationsOf } from "../../src/clients/locations.ts";
import { serverNameFrom, serverNameProblem } from "../../src/clients/names.ts";
import { CLIENTS, clientOf } from "../../src/clients/table.ts";
import { sandbox } from "../support/sandbox.ts";
import { clientBox, POSIX } from "./support.ts";

/** Variables and results are paths under the scratch home, which is the project too. */
function machine(platform, variables = {}, files = []) {
  const box = sandbox();
  for (const file of files) box.write(join(box.home, file), "{}");
  const env = Object.fromEntries(
    Object.entries(variables).map(([name, path]) => [name, path && join(box.home, path)]),
  );
  const where = { host: { ...box.host, platform, env }, projectDir: box.home };
  const pathOf = (id, scope = "user") =>
    relative(box.home, locationsOf(clientOf(id), scope, where)[0].path).replaceAll("\\", "/");
  return { where, pathOf };
}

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

describe("Claude Desktop on Windows", () => {
  const newest = "l/Claude-Data/claude_pzs8sxrjxfjjc";
  const packaged = "l/Packages/Claude_pzs8sxrjxfjjc/LocalCache/Roaming/Claude";
  const all = [newest, packaged, "r/Claude"].map((folder) => `${folder}/${DESKTOP}`);
  const left = (folder) => `${folder}/.user-data-left.Claude_pzs8sxrjxfjjc`;

  test.each([
    [all, newest],
    [all.slice(1), packaged],
    [[...all, left(newest)], packaged],
    [[...all, left(newest), left(packaged)], "r/Claude"],
    [[`${packaged}/Preferences`, all[2]], "r/Claude"],
    [[`${newest}/Preferences`, all[2], left("r/Claude")], newest],
    [["l/Packages/Claude_pzs8sxrjxfjjc/Settings/settings.dat"], "r/Claude"],
  ])("with %j", (files, folder) => {
    const { pathOf } = machine("win32", { APPDATA: "r", LOCALAPPDATA: "l" }, files);
    expect(pathOf("claude-desktop")).toBe(`${folder}/${DESKTOP}`);
  });

  test.runIf(process.platform === "linux")("is reached from WSL through wsl.exe", async () => {
    const box = clientBox({ WSL_DISTRO_NAME: "Ubuntu" });
    const script = (name, code) =>
      box.write(`bin/${name}`, `#!${process.execPath}\n${code}`, { mode: 0o755 });
    const variables = "APPDATA=C:\\Zoë\\Roaming\r\nLOCALAPPDATA=C:\\Zoë\\Local\r\n";
    script("cmd.exe", `process.stdout.write(${JSON.stringify(variables)}, "utf16le")`);
    script(
      "wslpath",
      `console.log("${box.work}" + process.argv[3].slice(2).replaceAll("\\\\", "/"))`,
    );
    const args = ["install", "--name", "demo", "--client", "claude-desktop", "--no-verify"];
    const install = (flags, PATH) =>
      box.json([...args, ...flags, "--", "/bin/cat"], { env: { PATH } });

    expect((await install([], box.work)).report.error.hint).toContain("--config");
    await install(["--env", "B=1"], box.path("bin"));
    await install(["--env", "A=2", "--force"], box.path("bin"));
    expect(box.readJson(`Zoë/Roaming/Claude/${DESKTOP}`).mcpServers.demo).toEqual({
      command: "wsl.exe",
      args: ["-d", "Ubuntu", "-e", "/bin/cat"],
      env: { A: "2", B: "1", WSLENV: "A:B" },
    });
  });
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
  expect(await installedClients(machine("linux", {}, files).where)).toEqual(["claude-code", "zed"]);
});

test("names are checked against the chosen clients only", () => {
  expect(serverNameProblem("my tools", ["cursor", "gemini"])).toBeUndefined();
  expect(serverNameProblem("my tools", ["cursor", "codex"])).toContain("Codex");
  expect(serverNameProblem("a.b", ["claude-code"])).toContain("Claude Code");
  expect(serverNameProblem("workspace", ["claude-code"])).toContain("for itself");
  for (const name of ["", "__proto__", "a\nb", "${x}", "a".repeat(65)]) {
    expect(serverNameProblem(name, [])).toBeDefined();
  }
  expect(["@me/wetter.mcp", "Café Tools!"].map(serverNameFrom)).toEqual([
    "wetter-mcp",
    "Cafe-Tools",
  ]);
});

describe("reading an entry as its client does", () => {
  const where = { host: { ...sandbox().host, home: "/h", env: { SET: "v" } }, projectDir: "/p" };

  test.each([
    ["claude-code", "${SET} $SET ${NO} ${NO:-d}", "v $SET ${NO} d"],
    ["copilot", "${SET} $SET $NO", "v v $NO"],
    ["cursor", "${env:SET} ${userHome} ${workspaceFolder} ${SET}", "v /h /p ${SET}"],
    ["opencode", "{env:SET}{env:NO}", "v"],
    ["codex", "${SET}", "${SET}"],
  ])("%s makes of %s", (id, text, expected) => {
    expect(expand(text, clientOf(id).dialect.expansion, where)).toBe(expected);
  });

  test.each([
    [
      "gemini",
      { command: "c", args: ["a$b"], env: { P: "pa$word" } },
      { command: "c", args: ["a$b"], env: { P: "pa" } },
      ["b", "word"],
    ],
    [
      "codex",
      { command: "c", env_vars: ["SET", "NO"] },
      { command: "c", args: [], env: { SET: "v" } },
      ["NO"],
    ],
    [
      "codex",
      { url: "u", bearer_token_env_var: "SET" },
      { url: "u", headers: { Authorization: "Bearer v" } },
      [],
    ],
    ["claude-code", { command: "c", cwd: "/ignored" }, { command: "c", args: [], env: {} }, []],
    [
      "opencode",
      { command: ["c", "a"], env: { X: "1" } },
      { command: "c", args: ["a"], env: {} },
      [],
    ],
    [
      "cline",
      { transport: { command: "c", cwd: "/d" } },
      { command: "c", args: [], env: {}, cwd: "/d" },
      [],
    ],
    ["zed", { command: { path: "c", args: ["a"] } }, { command: "c", args: ["a"], env: {} }, []],
  ])("%s starts %j", (id, raw, entry, unset) => {
    const launch = launchOf(raw, locationsOf(clientOf(id), "user", where)[0], where);
    expect({ ...launch, unset: launch.unset.sort() }).toEqual({ entry, unset });
  });
});
