import { isUtf8 } from "node:buffer";
import { existsSync, readFileSync } from "node:fs";

const ASSIGNMENT =
  /^\s*(?:export\s+)?(\w+)[ \t]*=[ \t]*(?:"((?:\\[\s\S]|[^"\\])*)"|'([^']*)'|(?!#)(.*?))[ \t]*(?:(?<=[\s"'])#.*)?$/gm;
const ESCAPES: Record<string, string> = { n: "\n", r: "\r", t: "\t" };

/**
 * Sets the variables of a .env file, unless they already have a value.
 * Node's own loader has no escapes and stops at any `#`, so it would corrupt some passwords.
 */
export function loadEnvFile(file: string): void {
  if (!existsSync(file)) return;
  const bytes = readFileSync(file);
  if (!isUtf8(bytes)) throw new Error(`${file} is not UTF-8 text. Save it as UTF-8.`);
  const values: Record<string, string> = {};
  for (const [, name = "", doubleQuoted, singleQuoted, bare] of String(bytes).matchAll(
    ASSIGNMENT,
  )) {
    const unescaped = doubleQuoted?.replace(/\\([\\"'nrt])/g, (_, code) => ESCAPES[code] ?? code);
    values[name] = unescaped ?? singleQuoted ?? bare ?? "";
  }
  for (const [name, value] of Object.entries(values)) process.env[name] ||= value;
}
