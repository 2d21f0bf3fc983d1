import { isUtf8 } from "node:buffer";
import { readFileSync, statSync } from "node:fs";

const ASSIGNMENT =
  /^\s*(?:export\s+)?(\w+)[ \t]*=[ \t]*(?:(?:"((?:\\[\s\S]|[^"\\])*)"|'([^']*)')[ \t]*(?:#.*)?|(.*?)[ \t]*(?:(?<=\s)#.*)?)$/gm;
const ESCAPES: Record<string, string> = { n: "\n", r: "\r", t: "\t" };

/**
 * Sets the variables of a .env file, unless they already have a value.
 * Node's own loader has no escapes and stops at any `#`, so it would corrupt some passwords.
 */
export function loadEnvFile(file: string): void {
  if (!statSync(file, { throwIfNoEntry: false })?.isFile()) return;
  const bytes = readFileSync(file);
  if (!isUtf8(bytes)) throw new Error(`${file} is not UTF-8 text. Save it as UTF-8.`);
  const text = String(bytes).replaceAll("\r\n", "\n");
  const values: Record<string, string> = {};
  for (const [, name = "", doubleQuoted, singleQuoted, bare] of text.matchAll(ASSIGNMENT)) {
    const unescaped = doubleQuoted?.replace(/\\([\\"'nrt])/g, (_, code) => ESCAPES[code] ?? code);
    values[name] = unescaped ?? singleQuoted ?? bare ?? "";
  }
  for (const [name, value] of Object.entries(values)) process.env[name] ||= value;
}
