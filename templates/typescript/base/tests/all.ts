// Runs the *.test.ts files below this folder, which Node 20's runner cannot find itself.
// Usage: npm test -- [FILE...] [-t NAME], where FILE is a path or a part of one.
import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { join, normalize, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { parseArgs } from "node:util";

// Keeps .env from the modules that tests import.
process.env.MCP_SKIP_ENV_FILE ??= "1";

const { values, positionals } = parseArgs({
  options: { "test-name-pattern": { type: "string", short: "t" } },
  allowPositionals: true,
});

if (values["test-name-pattern"]) {
  // Node takes this filter only on its own command line.
  const filter = `--test-name-pattern=${values["test-name-pattern"]}`;
  const args = [...process.execArgv, filter, import.meta.filename, ...positionals];
  process.exit(spawnSync(process.execPath, args, { stdio: "inherit" }).status ?? 1);
}

const files = readdirSync(import.meta.dirname, { recursive: true, encoding: "utf8" })
  .filter((file) => file.endsWith(".test.ts"))
  .sort();

function filesMatching(part: string): string[] {
  const found = files.filter(
    (file) =>
      join("tests", file).includes(normalize(part)) ||
      join(import.meta.dirname, file) === resolve(part),
  );
  if (found.length > 0) return found;
  console.error(`No test file matches ${part}.`);
  process.exit(1);
}

for (const file of positionals.length > 0 ? positionals.flatMap(filesMatching) : files)
  await import(pathToFileURL(join(import.meta.dirname, file)).href);
