import { existsSync, readdirSync } from "node:fs";
import { join, posix } from "node:path";
import ignore, { type Ignore } from "ignore";
import { isFile, readText } from "../util/files.ts";

/** The files at or under a listed path, less links and what Git ignores, unless it is that path. */
export function unignoredFiles(dir: string, listed: string): string[] {
  const root = posix.join(".", listed).replace(/\/$/, "");
  if (isFile(join(dir, root))) return [root];
  if (!existsSync(join(dir, root))) return [];
  type Rules = { base: string; patterns: Ignore }[];
  const rulesIn = (base: string): Rules => {
    const file = join(dir, base, ".gitignore");
    return isFile(file) ? [{ base, patterns: ignore().add(readText(file)) }] : [];
  };
  // As in Git, the deepest file that has a rule for the path decides.
  const ignores = (rules: Rules, path: string) =>
    rules
      .map(({ base, patterns }) => patterns.test(path.slice(base.length)))
      .findLast(({ ignored, unignored }) => ignored || unignored)?.ignored;
  const walk = (folder: string, outer: Rules): string[] => {
    const rules = [...outer, ...rulesIn(folder)];
    return readdirSync(join(dir, folder), { withFileTypes: true }).flatMap((entry) => {
      const path = folder + entry.name + (entry.isDirectory() ? "/" : "");
      if (entry.name === "__pycache__" || isPrivateFile(path) || ignores(rules, path)) return [];
      if (entry.isDirectory()) return walk(path, rules);
      return entry.isFile() ? path : [];
    });
  };
  if (isPrivateFile(root)) return [];
  const top = rulesIn("");
  return walk(`${root}/`, ignores(top, `${root}/`) ? [] : top);
}

/** From a path in the bundle, with forward slashes, to the file that goes there. */
export type BundleFiles = Map<string, string>;

/** Hidden files are where tools keep settings and keys. */
const HIDDEN = /(^|\/)\./;
/** Such as prod.env and prod.env.bak, but not the module process.env.js. */
const ENV_FILE_NAME = /\.env($|[/~]|\.(?![cm]?js$))/i;

export function isPrivateFile(path: string): boolean {
  return HIDDEN.test(path) || ENV_FILE_NAME.test(path);
}
