import { isFile, readText } from "../util/files.ts";

export const ENV_FILE = ".env";

/** An assignment as both languages' servers read it. A quoted value may span lines. */
export const ASSIGNMENT =
  /^[ \t]*(?:export[ \t]+)?([\w.-]+)[ \t]*=(?:[ \t]*("(?:\\[\s\S]|[^"\\])*"|'[^']*'|`[^`]*`)[ \t]*(?:#.*)?|(.*))$/gm;

const ESCAPES: Record<string, string> = { n: "\n", r: "\r", t: "\t" };

function unquote(value: string): string {
  const inner = value.slice(1, -1);
  if (!value.startsWith('"')) return inner;
  return inner.replace(/\\([\\"'nrt])/g, (_, code) => ESCAPES[code] ?? code);
}

/** Without its comment, and without quotes around text that holds more of them. */
function bareValue(text: string): string {
  const value = text.replace(/[ \t]#.*/, "").trim();
  return value.replace(/^(["'`])(.*)\1$/, "$2");
}

/** The variables that have a value in the text of a `.env` file. */
export function readEnv(text: string): Map<string, string> {
  const lines = text.replace(/^\ufeff/, "").replace(/\r\n?/g, "\n");
  const values = new Map<string, string>();
  for (const [, name = "", quoted, bare = ""] of lines.matchAll(ASSIGNMENT))
    values.set(name, quoted ? unquote(quoted) : bareValue(bare));
  return new Map([...values].filter(([, value]) => value !== ""));
}

export function envLine(name: string, value: string): string {
  // Node and the dotenv package know no `\"` or `\\`, and single quotes need neither.
  if (/["\\]/.test(value) && !/['\r\n]/.test(value)) return `${name}='${value}'`;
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
