import { readdirSync, rmSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { attempt } from "./attempt.ts";

/** Python trusts its cache if a file has the same size and was saved in the same second. */
export function removeBytecode(changed: Iterable<string>): void {
  for (const file of changed) {
    if (!file.endsWith(".py")) continue;
    const cache = join(dirname(file), "__pycache__");
    const prefix = basename(file).slice(0, -"py".length);
    for (const name of attempt(() => readdirSync(cache), []))
      if (name.startsWith(prefix)) attempt(() => rmSync(join(cache, name)), undefined);
  }
}
