// A generated TypeScript project's next server, with esbuild and the SDK loaded ahead of a save.
// It builds what launcher.js would, less the libraries that it has loaded, or else leaves it to that.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { createRequire, isBuiltin } from "node:module";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import type * as Esbuild from "esbuild";
import { attempt } from "./attempt.ts";

const LIBRARIES = ["@modelcontextprotocol/server", "@modelcontextprotocol/server/stdio", "zod"];
const ENTRY_POINT = "./src/stdio.ts";
const OUR_PACKAGES = /^(@modelcontextprotocol\/server|zod|undici)(\/|$)/;
/** So that a process that is killed as it starts leaves no file in the project. */
const REMOVE_SELF = 'process.getBuiltinModule("fs").rmSync(import.meta.filename, { force: true });';

process.argv.splice(1, 1);
const script = process.argv[1] ?? "";
const root = dirname(script);
const projectRequire = createRequire(script);

/** Changes when a library is installed again, or a setting of the build is saved. */
function installation(): string {
  const files = [
    ...LIBRARIES.map((name) => attempt(() => projectRequire.resolve(name), "")),
    ...["launcher.js", "package.json", "tsconfig.json"].map((name) => join(root, name)),
  ];
  return files.map((file) => attempt(() => statSync(file).ctimeMs, 0)).join();
}

const withoutLauncher: Esbuild.Plugin = {
  name: "without-launcher",
  setup(build) {
    build.onResolve({ filter: /^\.\/launcher\.js$/ }, ({ path, resolveDir }) =>
      resolveDir === root ? { path, namespace: "relay" } : undefined,
    );
    build.onLoad({ filter: /./, namespace: "relay" }, () => ({
      contents: `export const load = () => import(${JSON.stringify(ENTRY_POINT)});`,
      resolveDir: root,
    }));
  },
};

const OPTIONS = {
  absWorkingDir: root,
  entryPoints: [script],
  outfile: join(root, "dist", "stdio.js"),
  plugins: [withoutLauncher],
  bundle: true,
  packages: "external",
  platform: "node",
  target: "node20.19",
  format: "esm",
  banner: {
    js: 'const require = process.getBuiltinModule("module").createRequire(import.meta.url);',
  },
  sourcemap: "inline",
  sourcesContent: false,
  metafile: true,
  write: false,
  logLevel: "silent",
} satisfies Esbuild.BuildOptions;

/** From dist/, where the server expects to be and where the project's packages are found. */
async function run(code: string, name: string): Promise<void> {
  const file = join(root, "dist", `${name}-${process.pid}.mjs`);
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, REMOVE_SELF + code.replace(/^#!.*/, ""));
  try {
    await import(pathToFileURL(file).href);
  } finally {
    rmSync(file, { force: true });
  }
}

/** Gives nothing where the build fails or needs other packages. The launcher deals with both. */
async function bundle(esbuild: typeof Esbuild): Promise<string | undefined> {
  const result = await esbuild.build(OPTIONS).catch(() => undefined);
  const imports = Object.values(result?.metafile.outputs ?? {}).flatMap((file) => file.imports);
  const isPlain = imports.every(({ path }) => isBuiltin(path) || OUR_PACKAGES.test(path));
  return isPlain ? result?.outputFiles[0]?.text : undefined;
}

async function prepare() {
  const esbuild: typeof Esbuild = projectRequire("esbuild");
  await bundle(esbuild);
  const imports = LIBRARIES.map((name) => `await import(${JSON.stringify(name)});`);
  await run(imports.join("\n"), "libraries");
  return async () => {
    const code = await bundle(esbuild);
    await esbuild.stop();
    return code;
  };
}

async function main(): Promise<void> {
  const before = installation();
  const build = await prepare().catch(() => undefined);
  // One byte from the relay says that it is time. What follows is for the server.
  await once(process.stdin, "readable");
  if (!process.stdin.read(1)) process.exit();
  const code = await build?.();
  if (code && installation() === before) {
    process.setSourceMapsEnabled(true);
    return run(code, "reload");
  }
  const server = spawn(process.execPath, process.argv.slice(1), {
    stdio: ["pipe", "inherit", "inherit"],
    windowsHide: true,
  });
  process.stdin.pipe(server.stdin.on("error", () => {}));
  // The relay signals the whole group, and takes the end of this process for the server's.
  process.on("SIGTERM", () => {});
  server.on("exit", (status) => process.exit(status ?? 1));
}

// As an uncaught exception, which a server treats as a crash.
main().catch((error: unknown) =>
  setImmediate(() => {
    throw error;
  }),
);
