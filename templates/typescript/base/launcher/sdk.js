// Loading the SDK and zod is most of a start. So what the server uses of them goes into a file of
// its own, which outlasts your edits and loads from V8's code cache.
import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { replaceFile } from "./cache.js";

export const PREBUILT = [
  "@modelcontextprotocol/server",
  "@modelcontextprotocol/server/stdio",
  "zod",
];
const UNNAMED = "sdk-not-yet-built.cjs";
const END = "// end";

/**
 * Points imports of the prebuilt packages at that file.
 * @param {string} root
 * @returns {import("esbuild").Plugin}
 */
export function prebuiltPlugin(root) {
  return {
    name: "prebuilt",
    setup({ onResolve, onLoad }) {
      onResolve({ filter: new RegExp(`^(${PREBUILT.join("|")})$`) }, ({ path }) => ({
        path: `prebuilt${PREBUILT.indexOf(path)}`,
        namespace: "prebuilt",
      }));
      onLoad({ filter: /./, namespace: "prebuilt" }, ({ path }) => ({
        contents: `module.exports = require("./launcher/cache.js").loadCached("${UNNAMED}").${path};`,
        resolveDir: root,
      }));
    },
  };
}

/**
 * Builds the file that `code` needs, unless it is there, and puts that file's name into `code`.
 * @param {string} code
 * @param {string} dist
 * @param {number[]} installedAt
 * @param {(options: import("esbuild").BuildOptions) => Promise<{ code: string }>} bundle
 */
export async function buildSdk(code, dist, installedAt, bundle) {
  const names = usedExports(code);
  const contents = PREBUILT.map((name, index) => {
    const exported = names
      ? `{ ${names.map((used) => `${used}: all${index}.${used}`)} }`
      : `all${index}`;
    return `import * as all${index} from "${name}"; export const prebuilt${index} = ${exported};`;
  }).join("\n");
  const hash = createHash("sha256").update(`${contents}${installedAt}`).digest("hex");
  const file = `sdk-${hash.slice(0, 12)}.cjs`;

  const isWhole =
    existsSync(join(dist, file)) && readFileSync(join(dist, file), "utf8").endsWith(END);
  if (!isWhole) {
    const stdin = { contents, resolveDir: dist };
    const sdk = await bundle({
      stdin,
      format: "cjs",
      minify: true,
      lineLimit: 200,
      logLevel: "error",
      // zod's compiled parsers repay their cost only after more calls than one client makes.
      banner: { js: "globalThis.__zod_globalConfig ??= { jitless: true };" },
    });
    replaceFile(join(dist, file), sdk.code + END);
    for (const other of readdirSync(dist)) {
      if (other.startsWith("sdk-") && !other.startsWith(file))
        rmSync(join(dist, other), { force: true });
    }
  }
  // esbuild would copy the exports again for each file, only to add a `default` that none uses.
  const copying = /(?<=^var [\w$]+ = )__toESM\((require_prebuilt\w*\(\)).*/gm;
  const linked = (names ? code.replace(copying, "$1;") : code).replaceAll(UNNAMED, file);
  return { file, linked };
}

/**
 * The names that bundled code takes from the prebuilt packages. Nothing, which means all of them,
 * unless each use plainly has the form `z.name`.
 * @param {string} bundled
 */
function usedExports(bundled) {
  const code = bundled.slice(0, bundled.lastIndexOf("//# sourceMappingURL"));
  const variables = new Set(code.match(/(?<=^var )[\w$]+(?= = __toESM\(require_prebuilt)/gm));
  if (variables.size !== code.match(/require_prebuilt\w*\(/g)?.length) return undefined;
  const names = [...code.matchAll(/(?<![\w$-]|^var |[^.]\.)([\w$]+)(?:\.([\w$]+))?/gm)]
    .filter(([, variable = ""]) => variables.has(variable))
    .map(([, , name = "default"]) => name);
  return names.includes("default") ? undefined : [...new Set(names)].sort();
}
