import { isFile, readText } from "../util/files.ts";

export const ENV_FILE = ".env";

/** An assignment as both languages' servers read it. A quoted value may span lines. */
export const ASSIGNMENT =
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

export function envLine(name: string, value: string): string {
  const escaped = value.replace(/[\\"]/g, "\\$&").replaceAll("\n", "\\n").replaceAll("\r", "\\r");
  return `${name}="${escaped}"`;
}

export function envFileText(path: string): string {
  try {
    return isFile(path) ? readText(path) : "";
  } catch {
    // A server that runs as us cannot read it either.
    return "";
  }
}
