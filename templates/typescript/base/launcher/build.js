// Builds dist/stdio.js from src/. Packages other than the prebuilt ones load from node_modules.
import { mkdirSync, statSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join, relative } from "node:path";
import { replaceFile } from "./cache.js";
import { buildSdk, PREBUILT, prebuiltPlugin } from "./sdk.js";

// `require` loads esbuild sooner than `import` does.
const require = createRequire(import.meta.url);
/** @type {typeof import("esbuild")} */
const esbuild = require("esbuild");

/**
 * @param {string} root
 * @param {string} outfile
 */
export async function build(root, outfile) {
  const started = Date.now();
  /** @param {string} file */
  const modified = (file) => statSync(join(root, file)).mtimeMs;
  /** @param {import("esbuild").BuildOptions} options */
  const bundle = async (options) => {
    const { outputFiles, metafile } = await esbuild
      .build({
        ...options,
        absWorkingDir: root,
        bundle: true,
        platform: "node",
        target: "node20.19",
        write: false,
        metafile: true,
      })
      // esbuild has already shown the file and line on stderr.
      .catch(() => process.exit(1));
    return { code: outputFiles[0]?.text ?? "", inputs: Object.keys(metafile.inputs) };
  };

  const { code, inputs } = await bundle({
    entryPoints: ["src/stdio.ts"],
    outfile,
    format: "esm",
    packages: "external",
    sourcemap: "inline",
    sourcesContent: false,
    plugins: [prebuiltPlugin(root)],
  });
  mkdirSync(dirname(outfile), { recursive: true });
  const packageFiles = PREBUILT.map((name) => relative(root, require.resolve(name)));
  const sdk = await buildSdk(code, dirname(outfile), packageFiles.map(modified), bundle);

  // The last line tells launch.js what to watch. A file saved during the build counts as changed.
  const sources = [...inputs, ...packageFiles, "package.json"]
    .filter((file) => !file.startsWith("prebuilt:"))
    .map((file) => [file, modified(file) <= started + 1 ? modified(file) : 0]);
  sources.push([`dist/${sdk.file}`, modified(`dist/${sdk.file}`)]);
  replaceFile(outfile, `${sdk.linked}//${JSON.stringify(sources)}`);
  await esbuild.stop();
}
