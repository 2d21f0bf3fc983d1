// Loads the bundle's chunks with what V8 compiled of them on an earlier run, since compiling is
// nearly half of a short command. Node's own compile cache needs version 22.

import { mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Script } from "node:vm";
import { crc32 } from "node:zlib";

/** Set by the build. Each chunk's name holds a hash of its content, so a cache is never stale. */
declare const MAIN_CHUNK: string;

// Beside the code, so that it is exactly as trusted, and goes when the package does.
const CACHE = join(__dirname, "cache", process.version);
const CHECKSUM_BYTES = 4;
const chunks = new Map<string, { script: Script; exports: unknown }>();
let isCacheComplete = true;

function load(name: string): unknown {
  if (!name.startsWith("./")) return require(name);
  const loaded = chunks.get(name);
  if (loaded) return loaded.exports;

  const filename = join(__dirname, name);
  const source = `(function (module, require, __filename) {${readFileSync(filename, "utf8")}\n})`;
  const script = new Script(source, { filename, cachedData: cacheOf(name) });
  isCacheComplete &&= script.cachedDataRejected === false;
  const chunk = { script, exports: {} };
  chunks.set(name, chunk);
  script.runInThisContext()(chunk, load, filename);
  return chunk.exports;
}

/** A checksum ends the file, since V8 checks only the start, and crashes on damage after that. */
function cacheOf(name: string): Buffer | undefined {
  try {
    const file = readFileSync(join(CACHE, name));
    const data = file.subarray(0, -CHECKSUM_BYTES);
    return file.readUInt32LE(data.length) === crc32(data) ? data : undefined;
  } catch {
    return undefined;
  }
}

/** Saves every chunk, since a command that needed a new one has also run more of the others. */
function saveCache(): void {
  if (isCacheComplete) return;
  try {
    mkdirSync(CACHE, { recursive: true });
    for (const [name, { script }] of chunks) {
      const temporary = join(CACHE, `${name}.${process.pid}`);
      const [data, checksum] = [script.createCachedData(), Buffer.alloc(CHECKSUM_BYTES)];
      checksum.writeUInt32LE(crc32(data));
      writeFileSync(temporary, Buffer.concat([data, checksum]), { mode: 0o644 });
      renameSync(temporary, join(CACHE, name));
    }
  } catch {
    // In a read-only folder the program only starts more slowly.
  }
}

load(MAIN_CHUNK);
process.once("exit", saveCache);
