import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { build, transform } from "esbuild";

const IMPORT_META_URL = 'const importMetaUrl=require("node:url").pathToFileURL(__filename).href;';

process.chdir(fileURLToPath(new URL("..", import.meta.url)));
rmSync("dist", { recursive: true, force: true });

const { metafile, outputFiles } = await build({
  entryPoints: ["src/main.ts"],
  outdir: "dist/chunks",
  bundle: true,
  // Each command is a chunk of its own, so a run parses only what it uses.
  splitting: true,
  minify: true,
  format: "esm",
  platform: "node",
  target: "node20.19",
  // jsonc-parser's `main` is a UMD file whose requires a bundler cannot follow.
  mainFields: ["module", "main"],
  alias: {
    // Its `main` registers a require hook and reads files that a bundle does not have.
    handlebars: "handlebars/dist/cjs/handlebars.js",
    // proper-lockfile needs none of what it adds, and it patches node:fs for the whole process.
    "graceful-fs": "node:fs",
  },
  outExtension: { ".js": ".cjs" },
  write: false,
  legalComments: "none",
  metafile: true,
  logLevel: "warning",
});

// esbuild splits only ES modules, but Node loads these many small chunks far sooner as CommonJS.
mkdirSync("dist/chunks", { recursive: true });
for (const { path, text } of outputFiles) {
  const { code } = await transform(text, {
    format: "cjs",
    minify: true,
    supported: { "dynamic-import": false },
    define: { "import.meta.url": "importMetaUrl" },
    banner: `"use strict";${text.includes("import.meta.url") ? IMPORT_META_URL : ""}`,
    logLevel: "warning",
  });
  writeFileSync(path, code);
}

const bundledPackages = new Set(
  Object.keys(metafile.inputs).flatMap(
    (input) => input.match(/^.*node_modules\/(?:@[^/]+\/)?[^/]+/) ?? [],
  ),
);
const notices = [...bundledPackages].sort().map((folder) => {
  const { name, version, license } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  const texts = readdirSync(folder)
    .filter((file) => /^(licen[cs]e|notice)/i.test(file))
    .map((file) => readFileSync(join(folder, file), "utf8").trim());
  return [`## ${name} ${version} (${license})`, ...texts].join("\n\n");
});
writeFileSync("dist/THIRD-PARTY-LICENSES.md", `# Bundled packages\n\n${notices.join("\n\n")}\n`);
