#!/usr/bin/env node
// What clients start. It rebuilds the server if a source has changed, so there is no build to remember.
// `getBuiltinModule` because an `import` of node:fs loads much that a start does not need.
const { existsSync, readFileSync, statSync } = process.getBuiltinModule("node:fs");
const { join } = process.getBuiltinModule("node:path");

const root = import.meta.dirname;
const bundle = join(root, "dist", "stdio.js");
const buildOnly = process.argv.includes("--build");

function isStale() {
  // A published package has the bundle and no sources.
  if (!existsSync(join(root, "src"))) return false;
  const code = existsSync(bundle) ? readFileSync(bundle, "utf8") : "";
  if (!code.endsWith("]]")) return true;
  /** @type {[file: string, modified: number][]} */
  const sources = JSON.parse(code.slice(code.lastIndexOf("\n//") + 3));
  return sources.some(
    ([file, modified]) =>
      statSync(join(root, file), { throwIfNoEntry: false })?.mtimeMs !== modified,
  );
}

if (buildOnly || isStale()) {
  const { build } = await import("./launcher/build.js");
  await build(root, bundle);
}
if (!buildOnly) {
  // stdout carries the protocol, so a stray console.log, yours or a library's, goes to stderr.
  const { stdout } = process;
  Object.defineProperty(process, "stdout", { get: () => process.stderr });
  process.setSourceMapsEnabled(true);
  const { serve } = await import(new URL("dist/stdio.js", import.meta.url).href);
  serve(stdout);
}
