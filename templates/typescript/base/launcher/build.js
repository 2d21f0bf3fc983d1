// Builds dist/stdio.js from src/. The SDK and zod go in a file of their own, which outlasts your
// edits and loads from V8's code cache. Every other package loads from node_modules as usual.
import { existsSync, mkdirSync, readdirSync, rmSync, statSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join, relative } from "node:path";
import { replaceFile } from "./cache.js";

const require = createRequire(import.meta.url);
/** @type {typeof import("esbuild")} */
const esbuild = require("esbuild");

const PREBUILT = ["@modelcontextprotocol/server", "@modelcontextprotocol/server/stdio", "zod"];

/**
 * @param {string} root
 * @param {string} outfile
 */
export async function build(root, outfile) {
  const started = Date.now();
  /** @param {string} file */
  const modified = (file) => statSync(join(root, file)).mtimeMs;
  const shared = /** @type {const} */ ({
    absWorkingDir: root,
    bundle: true,
    write: false,
    platform: "node",
    target: "node20.19",
  });
  const dist = dirname(outfile);
  mkdirSync(dist, { recursive: true });

  const packageFiles = PREBUILT.map((name) => relative(root, require.resolve(name)));
  const sdk = `sdk-${packageFiles.map((file) => Math.round(modified(file)).toString(36)).join("")}.cjs`;
  if (!existsSync(join(dist, sdk))) {
    const contents = PREBUILT.map((name) => `export * as "${name}" from "${name}";`).join("");
    const stdin = { contents, resolveDir: root };
    const { outputFiles } = await esbuild.build({
      ...shared,
      stdin,
      format: "cjs",
      minify: true,
      lineLimit: 200,
    });
    replaceFile(join(dist, sdk), outputFiles[0]?.text ?? "");
    for (const file of readdirSync(dist)) {
      if (file.startsWith("sdk-") && !file.startsWith(sdk))
        rmSync(join(dist, file), { force: true });
    }
  }

  const { outputFiles, metafile } = await esbuild
    .build({
      ...shared,
      entryPoints: ["src/stdio.ts"],
      outfile,
      format: "esm",
      packages: "external",
      sourcemap: "inline",
      sourcesContent: false,
      metafile: true,
      plugins: [prebuiltPackages(root, sdk)],
    })
    // esbuild has already shown the file and line on stderr.
    .catch(() => process.exit(1));

  // The last line tells launch.js what to watch. A file saved during the build counts as changed.
  const sources = [...Object.keys(metafile.inputs), ...packageFiles, "package.json"]
    .filter((file) => !file.startsWith("prebuilt:"))
    .map((file) => [file, modified(file) <= started + 1 ? modified(file) : 0]);
  replaceFile(outfile, `${outputFiles[0]?.text}//${JSON.stringify(sources)}`);
  await esbuild.stop();
}

/**
 * Points imports of the SDK and zod at the prebuilt file.
 * @param {string} root
 * @param {string} sdk
 * @returns {import("esbuild").Plugin}
 */
function prebuiltPackages(root, sdk) {
  return {
    name: "prebuilt",
    setup({ onResolve, onLoad }) {
      onResolve({ filter: new RegExp(`^(${PREBUILT.join("|")})(#exports)?$`) }, ({ path }) => ({
        path,
        namespace: "prebuilt",
      }));
      onLoad({ filter: /./, namespace: "prebuilt" }, ({ path }) => {
        const [name, isExports] = path.split("#");
        // Two steps, so that the exports are copied once and not for each file that imports them.
        const contents = isExports
          ? `module.exports = require("./launcher/cache.js").loadCached("${sdk}")["${name}"];`
          : `export * from "${name}#exports"; export { default } from "${name}#exports";`;
        return { contents, resolveDir: root };
      });
    },
  };
}
