import { readdirSync, readFileSync, statSync } from "node:fs";
import { CliError } from "../errors.ts";

/** From a path in the bundle, with forward slashes, to the file that goes there. */
export type Contents = Map<string, string>;

/** The bundle is made in memory, and the official tools read no zip with more entries. */
const MAX_BYTES = 512 * 2 ** 20;
const MAX_FILES = 65_000;

/** A shorter value may well be an ordinary word. */
const SHORTEST_SOUGHT = 8;

/** Hidden files are where tools keep settings and keys. */
export function isPrivate(path: string): boolean {
  return /(^|\/)\.|\.env$/i.test(path);
}

const NOT_FOR_RUNNING =
  /^(src|tests?|launcher|scripts|node_modules|dist|build|coverage|venv|__pycache__)$/;

export function foldersLeftOut(dir: string, contents: Contents): string[] {
  const included = new Set([...contents.keys()].map((path) => path.split("/")[0]));
  return readdirSync(dir, { withFileTypes: true })
    .filter((entry) => entry.isDirectory())
    .map(({ name }) => name)
    .filter((name) => !included.has(name) && !isPrivate(name) && !NOT_FOR_RUNNING.test(name));
}

export function checkSize(contents: Contents): void {
  const sizes = [...contents].map(([path, file]) => ({ path, size: statSync(file).size }));
  const total = sizes.reduce((sum, { size }) => sum + size, 0);
  if (total <= MAX_BYTES && contents.size <= MAX_FILES) return;
  const megabytes = (size: number) => `${Math.ceil(size / 2 ** 20)} MB`;
  const largest = sizes.sort((a, b) => b.size - a.size).slice(0, 5);
  throw new CliError(
    "bundle-too-large",
    `The bundle would hold ${megabytes(total)} in ${contents.size} files. The limits are ${megabytes(MAX_BYTES)} and ${MAX_FILES} files.`,
    { evidence: largest.map(({ path, size }) => `${megabytes(size)}  ${path}`).join("\n") },
  );
}

/** Leaving out `.env` is not enough where a value was pasted into a source or a document. */
export function checkForSecrets(contents: Contents, secrets: [string, string][]): void {
  const sought = secrets.filter(([, value]) => value.length >= SHORTEST_SOUGHT);
  if (sought.length === 0) return;
  const leaks = [...contents].flatMap(([path, file]) => {
    const bytes = readFileSync(file);
    return sought.flatMap(([name, value]) =>
      bytes.includes(value) || bytes.includes(JSON.stringify(value).slice(1, -1))
        ? `${path} holds the value of ${name}`
        : [],
    );
  });
  if (leaks.length === 0) return;
  throw new CliError("secret-in-bundle", "The bundle would give away a secret, so none was made.", {
    evidence: leaks.join("\n"),
    hint: "Take the value out of that file, or out of the source that it is built from.",
  });
}
