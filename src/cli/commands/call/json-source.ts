import { readFileSync } from "node:fs";
import { buffer } from "node:stream/consumers";
import { UsageError } from "../../../util/errors.ts";
import { isFile, resolveTyped } from "../../../util/files.ts";
import type { Host } from "../../../util/host.ts";

/** The JSON that a flag gives: its own value, a file's text, or stdin for `-`. */
export async function jsonText(typed: string, flag: string, host: Host): Promise<string> {
  if (typed === "-") {
    if (process.stdin.isTTY)
      throw new UsageError(`${flag} - reads stdin, and nothing is piped in.`);
    return decoded(await buffer(process.stdin));
  }
  if (/^\s*'?[{["]/.test(typed)) return typed;
  const path = resolveTyped(typed, host);
  if (isFile(path)) return decoded(readFileSync(path));
  if (/^[^{]*\.json$/i.test(typed)) throw new UsageError(`There is no file ${path}.`);
  return typed;
}

/** PowerShell 5.1 saves UTF-16 with `>`. */
function decoded(bytes: Buffer): string {
  return new TextDecoder(bytes[0] === 0xff && bytes[1] === 0xfe ? "utf-16le" : "utf-8").decode(
    bytes,
  );
}
