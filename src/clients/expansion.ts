import { basename, sep } from "node:path";
import type { ServerEntry } from "../server/entry.ts";
import type { ConfigRoots } from "./roots.ts";

/** How a client rewrites the text in an entry. None has a way to escape it. */
export interface Expansion {
  /** Finds text that would not reach the server as written. */
  unsafe?: RegExp;
  unsafeOnWindows?: RegExp;
  /** Matches a reference, with the groups `name` or `bare`, `fallback`, and `builtin`. */
  pattern?: RegExp;
  /** What becomes of a reference to a variable that is not set. */
  unset?: "kept" | "erased" | "erased in env";
  /** How to refer to one of the client's own variables. */
  reference?(variable: string): string;
  /** A program of the client that reads the same file and expands nothing. */
  skippedBy?: string;
}

export const NO_EXPANSION: Expansion = {};

export const BRACES: Expansion = {
  unsafe: /\$\{/,
  pattern: /\$\{(?<name>\w+)(?::-(?<fallback>[^}]*))?\}/g,
  unset: "kept",
  reference: (variable) => `\${${variable}}`,
};

export const DOLLAR: Expansion = {
  ...BRACES,
  unsafe: /\$/,
  pattern: /\$(?:(?<bare>\w+)|\{(?<name>\w+)(?::-(?<fallback>[^}]*))?\})/g,
};

export const ENV_PREFIX: Expansion = {
  unsafe: /\$\{/,
  pattern: /\$\{env:(?<name>\w+)\}/g,
  reference: (variable) => `\${env:${variable}}`,
};

export const EDITOR: Expansion = {
  ...ENV_PREFIX,
  pattern:
    /\$\{(?:env:(?<name>\w+)|(?<builtin>userHome|workspaceFolder(?:Basename)?|pathSeparator|\/))\}/g,
};

export const OPENCODE: Expansion = {
  unsafe: /\{(env|file):/,
  pattern: /\{env:(?<name>\w+)\}/g,
  unset: "erased",
  reference: (variable) => `{env:${variable}}`,
};

export const CLINE: Expansion = {
  unsafe: /\$\{env:/,
  pattern: ENV_PREFIX.pattern,
  unset: "kept",
  skippedBy: "Cline's CLI",
};

/** The first reference in an entry that one of the client's programs would pass on as text. */
export function skippedReferenceIn(entry: ServerEntry, { skippedBy, pattern }: Expansion) {
  return skippedBy && pattern ? JSON.stringify(entry).match(pattern)?.[0] : undefined;
}

/** The text in `value` that the client would take for the start of a reference. */
export function unsafeTextIn(value: string, expansion: Expansion, platform: NodeJS.Platform) {
  const patterns = [expansion.unsafe, platform === "win32" && expansion.unsafeOnWindows];
  return patterns.map((pattern) => pattern && value.match(pattern)?.[0]).find(Boolean) || undefined;
}

/** What the client makes of `text`. `onUnset` hears of each variable that has no value. */
export function expand(
  text: string,
  { pattern, unset }: Expansion,
  { host, projectDir }: ConfigRoots,
  { inEnv = false, onUnset }: { inEnv?: boolean; onUnset?: (variable: string) => void } = {},
): string {
  const builtins: Record<string, string> = {
    userHome: host.home,
    workspaceFolder: projectDir,
    workspaceFolderBasename: basename(projectDir),
  };
  if (!pattern) return text;
  return text.replace(pattern, (whole, ...rest) => {
    const { bare, name = bare, fallback, builtin } = rest.at(-1);
    if (builtin) return builtins[builtin] ?? sep;
    const value = host.env[name] ?? fallback;
    if (value !== undefined) return value;
    onUnset?.(name);
    return unset === "erased" || (unset === "erased in env" && inEnv) ? "" : whole;
  });
}
