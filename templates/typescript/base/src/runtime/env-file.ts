import { isUtf8 } from "node:buffer";
import { readFileSync, statSync } from "node:fs";

const ASSIGNMENT =
  /^[ \t]*(?:export[ \t]+)?([\w.-]+)[ \t]*=(?:[ \t]*("(?:\\[\s\S]|[^"\\])*"|'[^']*'|`[^`]*`)[ \t]*(?:#.*)?|(.*))$/gm;
const ESCAPES: Record<string, string> = { n: "\n", r: "\r", t: "\t" };

/**
 * Sets the variables of a .env file, unless they already have a value.
 * Node's `parseEnv` has no `\"` and stops at any `#`, so it would corrupt some passwords.
 */
export function loadEnvFile(file: string): void {
  if (!statSync(file, { throwIfNoEntry: false })?.isFile()) return;
  const bytes = readFileSync(file);
  if (!isUtf8(bytes)) throw new Error(`${file} is not UTF-8 text. Save it as UTF-8.`);
  for (const [name, value] of parseEnv(new TextDecoder().decode(bytes)))
    process.env[name] ||= value;
}

export function parseEnv(text: string): Map<string, string> {
  const values = new Map<string, string>();
  for (const [, name = "", quoted, bare = ""] of text
    .replace(/\r\n?/g, "\n")
    .matchAll(ASSIGNMENT)) {
    values.set(name, quoted ? unquote(quoted) : bareValue(bare));
  }
  return values;
}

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
