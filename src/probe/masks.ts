import { dirname, isAbsolute, join } from "node:path";
import { parseEnv } from "node:util";
import { isSecret, maskedWords, secretsOf } from "../clients/secrets.ts";
import { isFields } from "../config/format.ts";
import { isHttp, type ServerEntry } from "../entry.ts";
import { isFile, readText } from "../files.ts";
import type { Host } from "../host.ts";
import { isSecretName, redact } from "../redact.ts";
import { printable } from "../ui/text.ts";

/** Every secret that a server could repeat: its entry's, our variables', and its .env file's. */
export function secretsAround(entry: ServerEntry, host: Host): string[] {
  const named = Object.entries(host.env).flatMap(([name, value = ""]) =>
    !name.endsWith("PWD") && isSecretName(name) && isSecret(name, value) ? value : [],
  );
  if (isHttp(entry)) return [...named, ...secretsOf(entry)];
  const words = [entry.command, ...entry.args];
  const folders = words.filter(isAbsolute).flatMap((path) => [dirname(path), join(path, "../..")]);
  const stored = [...new Set(folders)]
    .map((folder) => variablesIn(join(folder, ".env")))
    .flatMap((env) => secretsOf({ ...entry, env }));
  // A whole command line may stand in one word.
  const split = secretsOf({ ...entry, args: words.flatMap((word) => word.split(/\s+/)) });
  return [...named, ...secretsOf(entry), ...split, ...stored];
}

export function variablesIn(envFile: string): Record<string, string> {
  try {
    return isFile(envFile) ? (parseEnv(readText(envFile)) as Record<string, string>) : {};
  } catch {
    // A server that runs as us cannot read it either.
    return {};
  }
}

/** The same data, with `change` made to each string in it. */
function withStrings<Data>(data: Data, change: (text: string) => string): Data {
  if (typeof data === "string") return change(data) as Data;
  if (Array.isArray(data)) return data.map((item) => withStrings(item, change)) as Data;
  if (!isFields(data)) return data;
  const pairs = Object.entries(data).map(([key, value]) => [key, withStrings(value, change)]);
  return Object.fromEntries(pairs);
}

/** Masking a shorter one, such as `test`, would spoil ordinary results. */
const SHORTEST_IN_RESULTS = 8;

export function maskedData<Data>(data: Data, secrets: string[]): Data {
  const long = secrets.filter((secret) => secret.length >= SHORTEST_IN_RESULTS);
  return long.length > 0 ? withStrings(data, (text) => redact(text, long)) : data;
}

const SHOWN_LINES = 15;
const SHOWN_LINE_LENGTH = 300;

/** The end of what a server wrote, fit to show. It is cut after masking, so no secret is split. */
export function shownOutput(output: string | undefined, secrets: string[]): string | undefined {
  const lines = printable(redact(output ?? "", secrets))
    .split("\n")
    // Frames inside Node would push the error itself out of sight.
    .filter((line) => line.trim() && !/^\s+at (.* \()?node:/.test(line))
    .slice(-SHOWN_LINES);
  const cut = (line: string) =>
    line.length > SHOWN_LINE_LENGTH ? `${line.slice(0, SHOWN_LINE_LENGTH)}...` : line;
  return lines.map((line) => cut(line.replace(/\S+/g, maskedWord))).join("\n") || undefined;
}

/** Word by word, so that "API_KEY: missing" stays readable while a known kind of token does not. */
const maskedWord = (word: string) => maskedWords([word]).join();
