import { join } from "node:path";
import { type Fields, own } from "../util/json.ts";
import { claudeCodeStatus, codexStatus, copilotStatus, geminiStatus } from "./approval.ts";
import { desktopFiles, desktopIsRunning, desktopLog, wslDistroOf } from "./claude-desktop.ts";
import type { Client, Dialect } from "./client.ts";
import { BRACES, CLINE, DOLLAR, EDITOR, ENV_PREFIX, NO_EXPANSION, OPENCODE } from "./expansion.ts";
import { pathIn, xdgData } from "./folders.ts";
import { CLIENT_IDS, type ClientId } from "./ids.ts";
import * as files from "./paths.ts";
import { PLAIN, TYPED, UNTYPED } from "./shape.ts";

const { at, inProject } = files;

const USUAL: Dialect = {
  format: "json",
  table: ["mcpServers"],
  rejects: [],
  shape: { ...TYPED, honoursCwd: true },
  expansion: NO_EXPANSION,
};
const STRICT: Dialect = { ...USUAL, rejects: ["comments", "trailing commas"] };

const BY_TIMEOUT = {
  setting: "the entry's timeout",
  chosenMs: (entry: Fields) => Number(entry.timeout),
};

const WORKSPACE_FOLDER = { variable: `\${workspaceFolder}` };

const ROWS: Record<ClientId, Omit<Client, "id">> = {
  "claude-desktop": {
    label: "Claude Desktop",
    dialect: { ...STRICT, shape: PLAIN },
    scopes: { user: desktopFiles },
    inherits: "basics",
    extraPath: "/usr/local/bin:/opt/homebrew/bin",
    wslDistro: wslDistroOf,
    logs: desktopLog,
    wouldOverwrite: desktopIsRunning,
    needsFolderAccess: true,
    reload: "Open Claude Desktop. If it is running, quit it fully first.",
  },
  "claude-code": {
    label: "Claude Code",
    dialect: { ...STRICT, shape: TYPED, expansion: BRACES },
    scopes: { local: files.claudeLocal, project: inProject(".mcp.json"), user: files.claudeUser },
    traces: (host) => [files.claudeHome(host), join(host.home, ".claude.json")],
    executable: "claude",
    names: {
      pattern: /^[\w-]+$/,
      allowed: "letters, digits, - and _",
      reserved: ["workspace", "computer-use", "claude-in-chrome"],
    },
    longestToolName: (server) => 64 - `mcp__${server}__`.length,
    remoteTypes: ["http", "streamable-http", "sse", "ws"],
    speaksModern: true,
    runsInTerminal: true,
    inherits: "all",
    projectDirVariable: "CLAUDE_PROJECT_DIR",
    entryStatus: claudeCodeStatus,
    logs: files.claudeLogs,
    startupTimeout: {
      ms: 30_000,
      setting: "the variable MCP_TIMEOUT",
      chosenMs: (_, { env }) => Number(env.MCP_TIMEOUT),
    },
    portableRoot: "git",
    reload: "Start a new Claude Code session.",
    approval: { project: "Trust the folder and approve the server when it asks." },
  },
  cursor: {
    label: "Cursor",
    dialect: { ...USUAL, shape: { ...TYPED, http: {} }, expansion: EDITOR },
    scopes: {
      project: inProject(".cursor", "mcp.json"),
      user: ({ host }) => [at(host.home, ".cursor", "mcp.json")],
    },
    executable: "cursor",
    longestToolName: (server) => 60 - server.length,
    readsEnvFile: true,
    logs: () => ({ advice: "open the Output panel and choose MCP Logs" }),
    portableRoot: WORKSPACE_FOLDER,
    reload: "Restart Cursor.",
    approval: { project: "Enable the server in its MCP settings." },
  },
  vscode: {
    label: "VS Code",
    dialect: { ...USUAL, table: ["servers"], expansion: EDITOR },
    scopes: {
      project: ({ projectDir }) => [
        at(projectDir, ".vscode", "mcp.json"),
        files.borrowedByVscode(projectDir, ".mcp.json"),
      ],
      user: ({ host }) => [
        at(files.vscodeHome(host), "mcp.json"),
        files.borrowedByVscode(files.copilotHome(host), "mcp-config.json"),
      ],
    },
    traces: (host) => [files.vscodeHome(host)],
    executable: "code",
    acceptsUnquotedValues: true,
    readsEnvFile: true,
    logs: () => ({ advice: "run MCP: List Servers, choose the server, then Show Output" }),
    portableRoot: WORKSPACE_FOLDER,
    reload: "Reload the VS Code window.",
    approval: { user: "Trust the server when it asks.", project: "Trust the server when it asks." },
  },
  codex: {
    label: "Codex",
    dialect: {
      ...USUAL,
      format: "toml",
      table: ["mcp_servers"],
      shape: { ...UNTYPED, headersKey: "http_headers", honoursCwd: true, namesVariables: true },
    },
    scopes: {
      project: inProject(".codex", "config.toml"),
      user: ({ host }) => [at(files.codexHome(host), "config.toml")],
    },
    executable: "codex",
    entryStatus: codexStatus,
    names: { pattern: /^[\w:@/.-]+$/, allowed: "letters, digits and _ : @ / . -", onLoad: true },
    speaksModern: true,
    runsInTerminal: true,
    inherits: "basics",
    logs: ({ host }) => at(files.codexHome(host), "logs_2.sqlite"),
    startupTimeout: {
      ms: 30_000,
      setting: "the entry's startup_timeout_sec",
      chosenMs: (entry) =>
        Number(entry.startup_timeout_sec) * 1000 || Number(entry.startup_timeout_ms),
    },
    portableRoot: "git",
    reload: "Start a new Codex session.",
    approval: { project: "Trust the folder when it asks." },
  },
  gemini: {
    label: "Gemini CLI",
    dialect: {
      ...USUAL,
      rejects: ["trailing commas", "a byte-order mark"],
      expansion: { ...DOLLAR, unsafeOnWindows: /%(?=[A-Za-z_]\w*%)/, unset: "erased in env" },
    },
    scopes: {
      project: inProject(".gemini", "settings.json"),
      user: ({ host }) => [
        at(pathIn(host, "GEMINI_CLI_HOME") ?? host.home, ".gemini", "settings.json"),
      ],
    },
    executable: "gemini",
    entryStatus: geminiStatus,
    speaksModern: false,
    runsInTerminal: true,
    inherits: "all but secrets",
    logs: () => ({ advice: "run gemini --debug" }),
    startupTimeout: { ms: 600_000, ...BY_TIMEOUT },
    portableRoot: "git",
    reload: "Start a new Gemini CLI session.",
    approval: {
      user: "It starts servers only in a folder that you trust.",
      project: "Trust the folder when it asks.",
    },
  },
  copilot: {
    label: "Copilot CLI",
    dialect: { ...USUAL, expansion: DOLLAR },
    scopes: {
      project: files.copilotProject,
      user: ({ host }) => [at(files.copilotHome(host), "mcp-config.json")],
    },
    // VS Code makes the folder too.
    traces: (host) => [join(files.copilotHome(host), "config.json")],
    executable: "copilot",
    entryStatus: copilotStatus,
    speaksModern: true,
    runsInTerminal: true,
    inherits: "all",
    logs: ({ host }) => at(files.copilotHome(host), "logs"),
    portableRoot: "git",
    reload: "Start a new Copilot CLI session.",
    approval: { project: "Trust the folder when it asks." },
  },
  opencode: {
    label: "opencode",
    dialect: {
      ...USUAL,
      table: ["mcp"],
      innerTable: "servers",
      settingKeys: ["servers", "timeout"],
      shape: {
        ...USUAL.shape,
        stdio: { type: "local" },
        http: { type: "remote" },
        envKey: "environment",
        commandIsArray: true,
      },
      expansion: OPENCODE,
    },
    scopes: { project: files.opencodeProject, user: files.opencodeUser },
    executable: "opencode",
    remoteTypes: ["remote"],
    suppliedBy: (entry) =>
      Object.keys(entry).join() === "enabled" ? "another of its files" : undefined,
    speaksModern: false,
    runsInTerminal: true,
    inherits: "all",
    logs: ({ host }) => at(xdgData(host), "opencode", "log"),
    startupTimeout: {
      ms: 30_000,
      setting: BY_TIMEOUT.setting,
      chosenMs: ({ timeout }) => Number(own(timeout, "startup") ?? timeout),
    },
    portableRoot: "git",
    reload: "Start a new opencode session.",
  },
  zed: {
    label: "Zed",
    dialect: { ...USUAL, table: ["context_servers"], shape: UNTYPED },
    scopes: { project: inProject(".zed", "settings.json"), user: files.zedUser },
    executable: "zed",
    suppliedBy: ({ command, url, settings, source }) =>
      !command && !url && (settings || source === "extension") ? "an extension" : undefined,
    logs: files.zedLog,
    reload: "Restart Zed.",
    approval: { project: "Trust the worktree when it asks." },
  },
  windsurf: {
    label: "Windsurf",
    dialect: { ...USUAL, shape: { ...PLAIN, http: { transport: "http" } }, expansion: ENV_PREFIX },
    scopes: {
      local: inProject(".devin", "mcp_config.local.json"),
      project: inProject(".devin", "mcp_config.json"),
      user: files.windsurfUser,
    },
    executable: "windsurf",
    reload: "Restart Windsurf (Devin Desktop).",
  },
  cline: {
    label: "Cline",
    dialect: {
      ...STRICT,
      shape: { ...PLAIN, http: { type: "streamableHttp" }, honoursCwd: true },
      expansion: CLINE,
    },
    scopes: { user: files.clineUser },
    traces: (host) => [files.clineHome(host), files.clineExtension(host)],
    executable: "cline",
    leavesMigratedFile: true,
    reload: "Cline's extension sees the change by itself; restart its CLI.",
  },
};

export const clientOf = (id: ClientId): Client => ({ id, ...ROWS[id] });

export const CLIENTS = CLIENT_IDS.map(clientOf);

/** Its entries have the form that most clients' manuals show. */
export const TYPICAL_CLIENT: ClientId = "claude-code";
