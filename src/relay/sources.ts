// Which of a project's files are its code and settings. Any other may be the server's own data.

import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { basename, dirname, join, relative, resolve, sep } from "node:path";
import { crc32 } from "node:zlib";
import ignore from "ignore";
import { attempt } from "./attempt.ts";

const CODE = /^[^.].*\.([cm]?[jt]s|[jt]sx|py)$/i;
const TEST = /\.(test|spec)\.\w+$|^test_.*\.py$/i;
const VIEW = /^src\/(.*\/)?[^./][^/]*\.(html|css)$/i;
const SETTINGS =
  /^(\.env(\.(local|development))?|\.gitignore|package(-lock)?\.json|tsconfig.*\.json|pnpm-lock\.yaml|(yarn|bun|uv)\.lock|pyproject\.toml|requirements\.txt)$/i;
const NEVER_SOURCES = /(^|\/)(\.[^/]*|node_modules|__pycache__)(\/|$)/;
const OUTPUT_OR_TESTS = ["/dist/", "/build/", "/out/", "/coverage/", "/test/", "/tests/"];
const JSON_IMPORT = /\b(?:from|import|require)[ (]*["'](\.[^"'\n]*\.json)["']/g;

interface Source {
  /** Changes with every save. */
  stamp: string;
  savedAt: number;
  checksum: number;
  importedJson: string[];
}

export interface SourceOptions {
  /** Whether a build runs after a save. It may write a source again with the same text. */
  build?: boolean;
  /** The server's command line. */
  args?: string[];
}

export class Sources {
  folders = new Set<string>();
  #files = new Map<string, Source>();
  #ignored = ignore();
  readonly #dir: string;
  readonly #options: SourceOptions;

  constructor(dir: string, options: SourceOptions) {
    this.#dir = dir;
    this.#options = options;
  }

  get lastSavedAt(): number {
    return [...this.#files.values()].reduce((last, { savedAt }) => Math.max(last, savedAt), 0);
  }

  /** Gives the files that have changed. `onFolder` is called before each folder is read. */
  scan(onFolder: (folder: string) => void): string[] {
    const before = this.#files;
    this.#files = new Map();
    this.folders = new Set();
    this.#readIgnored();
    const add = (path: string) => {
      const source = attempt(() => readSource(path, before.get(path)), undefined);
      if (source) this.#files.set(path, source);
      for (const json of source?.importedJson ?? []) if (!this.#files.has(json)) add(json);
    };
    const visit = (folder: string) => {
      this.folders.add(folder);
      onFolder(folder);
      for (const entry of attempt(() => readdirSync(folder, { withFileTypes: true }), [])) {
        const path = join(folder, entry.name);
        if (entry.isDirectory() && this.#isSourceFolder(path)) visit(path);
        else if (this.#isSource(path)) add(path);
      }
    };
    visit(this.#dir);
    const key = this.#options.build ? "checksum" : "stamp";
    return [...new Set([...before.keys(), ...this.#files.keys()])].filter(
      (path) => before.get(path)?.[key] !== this.#files.get(path)?.[key],
    );
  }

  /** Whether an event at this path calls for a scan. */
  concerns(path: string): boolean {
    if (this.#files.has(path) || this.folders.has(path)) return true;
    if (!this.folders.has(dirname(path))) return false;
    if (this.#isSource(path) || (this.#awaitsJson(path) && existsSync(path))) return true;
    return attempt(() => statSync(path).isDirectory(), false) && this.#isSourceFolder(path);
  }

  #awaitsJson(path: string): boolean {
    if (!path.endsWith(".json")) return false;
    return [...this.#files.values()].some(({ importedJson }) => importedJson.includes(path));
  }

  #nameOf(path: string): string {
    return relative(this.#dir, path).replaceAll(sep, "/");
  }

  #readIgnored(): void {
    const { build, args = [] } = this.#options;
    const own = attempt(() => readFileSync(join(this.#dir, ".gitignore"), "utf8"), "");
    this.#ignored = ignore().add(OUTPUT_OR_TESTS).add(own);
    if (build) return;
    // With no build to run, the folder of the server's script counts, whatever its name.
    for (const script of args.filter((arg) => arg.startsWith(this.#dir + sep)))
      this.#ignored.add(`!/${this.#nameOf(script).split("/")[0]}`);
  }

  #isSourceFolder(path: string): boolean {
    const name = this.#nameOf(path);
    if (NEVER_SOURCES.test(name) || this.#ignored.ignores(`${name}/`)) return false;
    return !existsSync(join(path, "pyvenv.cfg"));
  }

  #isSource(path: string): boolean {
    const file = basename(path);
    if (SETTINGS.test(file)) return true;
    const name = this.#nameOf(path);
    return (CODE.test(file) || VIEW.test(name)) && !TEST.test(file) && !this.#ignored.ignores(name);
  }
}

function readSource(path: string, known: Source | undefined): Source | undefined {
  const stats = statSync(path);
  // A .env may be a pipe from a password manager.
  if (!stats.isFile()) return undefined;
  const stamp = `${stats.ino} ${stats.size} ${stats.mtimeMs}`;
  if (known?.stamp === stamp) return known;
  const text = readFileSync(path, "utf8");
  const imports = CODE.test(basename(path)) ? [...text.matchAll(JSON_IMPORT)] : [];
  const importedJson = imports.map(([, name = ""]) => resolve(dirname(path), name));
  return { stamp, savedAt: stats.mtimeMs, checksum: crc32(text), importedJson };
}
