import { readdirSync, statSync } from "node:fs";
import { type BundleFiles, isPrivateFile } from "../languages/published-files.ts";
import { CliError } from "../util/errors.ts";

/** The bundle is made in memory, and the official tools read no zip with more entries. */
const MAX_BYTES = 512 * 2 ** 20;
const MAX_FILES = 65_000;

const NOT_FOR_RUNNING =
  /^(src|tests?|launcher|scripts|node_modules|dist|build|coverage|venv|__pycache__)$/;

export function foldersLeftOut(dir: string, contents: BundleFiles): string[] {
  const included = new Set([...contents.keys()].map((path) => path.split("/")[0]));
  return readdirSync(dir, { withFileTypes: true })
    .filter((entry) => entry.isDirectory())
    .map(({ name }) => name)
    .filter((name) => !included.has(name) && !isPrivateFile(name) && !NOT_FOR_RUNNING.test(name));
}

export function checkSize(contents: BundleFiles): void {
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
