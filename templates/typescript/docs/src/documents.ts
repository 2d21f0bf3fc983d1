import { createReadStream, existsSync } from "node:fs";
import { readdir, readlink, realpath, stat } from "node:fs/promises";
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { ToolError } from "./errors.ts";
import { PROJECT_ROOT } from "./settings.ts";

const DOCS = join(PROJECT_ROOT, "docs");
const DOCS_PREFIX = /^(\.[\\/])?docs([\\/]|$)/i;
const MAX_LINK_HOPS = 40;
/** A hidden file or folder, or a file of settings such as prod.env or prod.env.bak. */
const PRIVATE = /(^|[\\/])\.|\.env($|[\\/.~])/i;

/** The real path of a file under docs/. Nothing private or outside can be read or detected. */
export async function findDocument(path: string): Promise<string> {
  const root = await followLinks(DOCS);
  const inside = (file: string) => {
    const fromRoot = relative(root, file);
    if (fromRoot.split(sep)[0] === ".." || isAbsolute(fromRoot))
      throw new ToolError("Path escapes allowed root");
    if (PRIVATE.test(fromRoot)) throw new ToolError("File not found");
    return file;
  };
  // People write both example.txt and docs/example.txt.
  const name = path.replace(DOCS_PREFIX, (typed) => (existsSync(join(root, typed)) ? typed : "./"));
  const file = inside(await followLinks(inside(resolve(root, name))));
  const stats = await stat(file).catch(() => undefined);
  if (!stats) throw new ToolError("File not found");
  if (!stats.isFile()) throw new ToolError("Not a file");
  return file;
}

/** Like `realpath`, but also for a path or a link whose target does not exist. */
async function followLinks(path: string, hops = 0): Promise<string> {
  const real = await realpath(path).catch(() => undefined);
  if (real || hops > MAX_LINK_HOPS) return real ?? path;
  const folder = await followLinks(dirname(path), hops);
  const file = join(folder, basename(path));
  const target = await readlink(file).catch(() => undefined);
  return target ? followLinks(resolve(folder, target), hops + 1) : file;
}

/** The files under docs/, as relative paths. Links, private files and closed folders are left out. */
export async function listDocuments(folder = ""): Promise<string[]> {
  const entries = await readdir(join(DOCS, folder), { withFileTypes: true }).catch(() => []);
  const found: string[][] = [];
  for (const entry of entries) {
    const path = folder + entry.name;
    if (PRIVATE.test(path)) continue;
    if (entry.isDirectory()) found.push(await listDocuments(`${path}/`));
    else if (entry.isFile()) found.push([path]);
  }
  return found.flat().sort();
}

/** A file's text in pieces, so that memory stays flat however large it is. */
export async function* readPieces(file: string): AsyncGenerator<string> {
  const decoder = new TextDecoder("utf-8", { fatal: true });
  try {
    for await (const bytes of createReadStream(file)) yield decoder.decode(bytes, { stream: true });
    yield decoder.decode();
  } catch (error) {
    throw new ToolError(error instanceof TypeError ? "Not UTF-8 text" : "File cannot be read");
  }
}
