// The clients' identifiers, which are the values of `--client`.
export const CLIENT_IDS = [
  "claude-desktop",
  "claude-code",
  "cursor",
  "vscode",
  "codex",
  "gemini",
  "copilot",
  "opencode",
  "zed",
  "windsurf",
  "cline",
] as const;
export type ClientId = (typeof CLIENT_IDS)[number];

export const SCOPES = ["user", "project", "local"] as const;
export type Scope = (typeof SCOPES)[number];
