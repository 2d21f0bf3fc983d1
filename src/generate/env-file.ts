import { join } from "node:path";
import type { Draft } from "../scaffold/draft.ts";
import { checkUncommitted, isIgnoredBy } from "./env-file-guard.ts";

export const ENV_FILE = ".env";

/** An assignment as both languages' servers read it. A quoted value may span lines. */
const ASSIGNMENT =
  /^[ \t]*(?:export\s+)?(\w+)[ \t]*=[ \t]*(?:("(?:\\[\s\S]|[^"\\])*"|'[^']*')[ \t]*(?:#.*)?|(.*?)[ \t]*(?:(?<=\s)#.*)?)$/gm;

const ESCAPES: Record<string, string> = { n: "\n", r: "\r", t: "\t" };

function unquoted(value: string): string {
  const inner = value.slice(1, -1);
  if (value.startsWith("'")) return inner;
  return inner.replace(/\\([\\"'nrt])/g, (_, code) => ESCAPES[code] ?? code);
}

/** The variables that have a value in the text of a `.env` file. */
export function readEnv(text: string): Map<string, string> {
  const assignments = [...text.replaceAll("\r\n", "\n").matchAll(ASSIGNMENT)];
  const values = new Map(
    assignments.map(([, name = "", quoted, bare = ""]) => [name, quoted ? unquoted(quoted) : bare]),
  );
  return new Map([...values].filter(([, value]) => value !== ""));
}

export function valuesSetIn(draft: Draft): Map<string, string> {
  return readEnv(draft.read(ENV_FILE) ?? "");
}

export function namesSetIn(draft: Draft): Set<string> {
  return new Set(valuesSetIn(draft).keys());
}

export function envLine(name: string, value: string): string {
  const escaped = value.replace(/[\\"]/g, "\\$&").replaceAll("\n", "\\n").replaceAll("\r", "\\r");
  return `${name}="${escaped}"`;
}

/** Sets a value in the private `.env`, and sees to it that Git ignores that file. */
export function storeSecret(draft: Draft, name: string, value: string): void {
  const ignored = draft.read(".gitignore") ?? "";
  checkUncommitted(join(draft.dir, ENV_FILE), ignored);
  const line = envLine(name, value);
  const text = draft.read(ENV_FILE) ?? "";
  const isThere = [...text.matchAll(ASSIGNMENT)].some(([, assigned]) => assigned === name);
  const edited = isThere
    ? text.replace(ASSIGNMENT, (assignment, assigned) => (assigned === name ? line : assignment))
    : `${text}${text === "" || text.endsWith("\n") ? "" : "\n"}${line}\n`;
  draft.write(ENV_FILE, edited, { private: true });

  if (!isIgnoredBy(ignored, ENV_FILE))
    draft.write(".gitignore", `${ignored.trimEnd()}\n.env\n`.trimStart());
}
