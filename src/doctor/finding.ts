import type { StdioEntry } from "../server/entry.ts";

/** Stable, since scripts match on them. docs/troubleshooting.md explains each. */
export const CODES = [
  "config-invalid",
  "config-rejected",
  "config-wrong-key",
  "entry-invalid",
  "file-not-read",
  "entry-shadowed",
  "approval-pending",
  "secret-in-project",

  "command-not-found",
  "command-shell-only",
  "command-has-arguments",
  "command-batch-file",
  "path-relative",
  "path-tilde",
  "path-missing",
  "path-protected",
  "interpreter-gone",
  "node-too-old",
  "python-wrong",
  "python-package-missing",
  "python-sdk-v1",
  "dependencies-missing",
  "variable-missing",
  "variable-unexpanded",
  "needs-working-folder",
  "launcher-unused",
  "other-copy",
  "project-outdated",

  "stdout-noise",
  "output-flood",
  "crash",
  "silent-exit",
  "hang",
  "stdin-prompt",
  "slow-start",
  "protocol-error",
  "legacy-only",
  "modern-only",
  "http-down",
  "http-unauthorized",
  "http-not-mcp",
  "http-sse-only",

  "no-tools",
  "tool-name-duplicate",
  "tool-name-long",
  "tool-name-illegal",
  "tool-description-missing",
  "schema-invalid",
  "schema-rejected",
  "schema-unportable",
] as const;
export type FindingCode = (typeof CODES)[number];

/** What a rule finds. */
export interface Finding {
  code: FindingCode;
  /** An error keeps a server or a tool from working. A warning may, or does so for some clients. */
  severity: "error" | "warning";
  message: string;
  fix: string;
  /** Output that shows the problem, such as the end of stderr. */
  evidence?: string;
  /** Returns the corrected entry. Set only where there is one right answer. */
  repair?: (written: StdioEntry) => StdioEntry;
}

type Details = Pick<Finding, "evidence" | "repair">;

const withSeverity =
  (severity: Finding["severity"]) =>
  (code: FindingCode, message: string, fix: string, details: Details = {}): Finding => ({
    code,
    severity,
    message,
    fix,
    ...details,
  });

export const error = withSeverity("error");
export const warning = withSeverity("warning");

export const isError = ({ severity }: Pick<Finding, "severity">) => severity === "error";
