const { existsSync, readFileSync, renameSync, writeFileSync } = process.getBuiltinModule("node:fs");
const { join } = process.getBuiltinModule("node:path");
const { Script } = process.getBuiltinModule("node:vm");

/**
 * Writes by renaming, since another client may be starting the server at the same moment.
 * Flushed, since V8 crashes on a cache that a loss of power has left with holes.
 * @param {string} file
 * @param {string | Buffer} content
 */
export function replaceFile(file, content) {
  writeFileSync(`${file}.${process.pid}`, content, { flush: true });
  renameSync(`${file}.${process.pid}`, file);
}

/** @type {{ exports: unknown } | undefined} */
let loaded;

/**
 * Runs a CommonJS file in dist/, reusing what V8 compiled on an earlier start.
 * @param {string} name
 */
export function loadCached(name) {
  if (loaded) return loaded.exports;
  const filename = join(import.meta.dirname, name);
  const cacheFile = `${filename}.${process.version}.cache`;
  const cachedData = existsSync(cacheFile) ? readFileSync(cacheFile) : undefined;
  const source = `(function (module, require) {${readFileSync(filename, "utf8")}\n})`;
  const script = new Script(source, { filename, cachedData });
  loaded = { exports: {} };
  script.runInThisContext()(loaded, process.getBuiltinModule);

  if (!cachedData || script.cachedDataRejected) {
    // Saved a little later, so that it also holds the code that answers the first requests.
    const save = () => {
      process.off("exit", save);
      try {
        replaceFile(cacheFile, script.createCachedData());
      } catch {
        // In a read-only folder the server only starts more slowly.
      }
    };
    process.once("exit", save);
    setTimeout(save, 1000).unref();
  }
  return loaded.exports;
}
