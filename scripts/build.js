import { copyFileSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "rolldown";

/**
 * Libraries that most commands import and few runs use. Each gets a file of its own, which is
 * loaded when one of these functions is first called.
 */
const ON_FIRST_CALL = {
  diff: ["diffLines", "structuredPatch"],
  execa: ["execa"],
  handlebars: ["create"],
  "js-yaml": ["load"],
  "toml-eslint-parser": ["getStaticTOMLValue", "parseTOML"],
};
const STUB = "\0on-first-call:";

const loadOnFirstCall = {
  name: "load-on-first-call",
  resolveId(name, importer) {
    if (importer?.startsWith(STUB)) return { id: `./${name}.cjs`, external: true };
    // The OpenAPI reader is loaded on demand already, and needs more of js-yaml than its functions.
    if (importer?.endsWith(join("openapi", "read", "yaml.ts"))) return undefined;
    return Object.hasOwn(ON_FIRST_CALL, name) ? STUB + name : undefined;
  },
  load(id) {
    if (!id.startsWith(STUB)) return undefined;
    const library = id.slice(STUB.length);
    return ON_FIRST_CALL[library]
      .map((name) => `export const ${name} = (...args) => require("${library}").${name}(...args);`)
      .join("\n");
  },
};

/** Each lazy import becomes a chunk, so a run parses only what it uses. */
async function bundle(input, plugins = [], dir = "dist/chunks") {
  const { output } = await build({
    input,
    plugins,
    platform: "node",
    resolve: {
      // jsonc-parser's `main` is a UMD file whose requires a bundler cannot follow.
      mainFields: ["module", "main"],
      alias: {
        // Its `main` registers a require hook and reads files that a bundle does not have.
        handlebars: "handlebars/dist/cjs/handlebars.js",
        // proper-lockfile needs none of what it adds, and it patches node:fs for the whole process.
        "graceful-fs": "node:fs",
      },
    },
    transform: { target: "node20.19" },
    output: {
      dir,
      // Node loads many small files far sooner as CommonJS.
      format: "cjs",
      dynamicImportInCjs: false,
      entryFileNames: "[name].cjs",
      chunkFileNames: "[name]-[hash].cjs",
      minify: true,
      comments: false,
    },
  });
  return output.flatMap(({ moduleIds }) => moduleIds);
}

process.chdir(fileURLToPath(new URL("..", import.meta.url)));
rmSync("dist", { recursive: true, force: true });

const modules = [
  ...(await bundle({ main: "src/main.ts" }, [loadOnFirstCall])),
  ...(await bundle(Object.fromEntries(Object.keys(ON_FIRST_CALL).map((name) => [name, name])))),
  // One file, which is copied out of the package.
  ...(await bundle({ "mcp-relay": "src/relay/main.ts" }, [], "dist/relay")),
];
copyFileSync("src/relay/spare.py", "dist/relay/spare.py");

// `add ci` copies this one into projects, so it stays readable.
await build({
  input: "src/contract/standalone.ts",
  platform: "node",
  transform: { target: "node20.19" },
  output: {
    file: "dist/check-contract.mjs",
    banner: `// Checks an MCP server against a snapshot. Do not edit: "create-mcp-server add ci" replaces this file.
// Usage: node check-contract.mjs SNAPSHOT COMMAND [ARG...]`,
  },
});

const bundledPackages = new Set(
  modules.flatMap(
    (id) => id.replaceAll("\\", "/").match(/^.*node_modules\/(?:@[^/]+\/)?[^/]+/) ?? [],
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
