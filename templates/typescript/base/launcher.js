// Bundles the server into dist/ when a source has changed, so there is no build to remember.
const fs = process.getBuiltinModule("node:fs"); // An `import` would load much more.
const { dirname, join, relative, resolve, sep } = process.getBuiltinModule("node:path");
const modules = process.getBuiltinModule("node:module");
const { crc32 } = process.getBuiltinModule("node:zlib");

const root = import.meta.dirname;
const BUILD_SETTINGS = ["package.json", "tsconfig.json", "node_modules"];
const NEEDS_COMPILING = /\.([cm]?ts|tsx|json)$/;
const OUR_PACKAGES = /^(@modelcontextprotocol\/server|zod|undici)(\/|$)/;

/** Unlike the modification time, the change time cannot be set back. @param {string} file */
const changedAt = (file) => fs.statSync(resolve(root, file), { throwIfNoEntry: false })?.ctimeMs;

/** Imports `source` by way of its bundle. @param {string} source @param {string} bundle */
export async function load(source, bundle) {
  const outfile = join(root, bundle);
  if (process.argv.includes("--build")) {
    await build(source, outfile);
    process.exit();
  }
  process.setSourceMapsEnabled(true);
  // @ts-expect-error: Node 20 has no compile cache.
  modules.enableCompileCache?.();
  try {
    // A published package has the bundle and no sources.
    if (fs.existsSync(join(root, "src")) && !isCurrent(outfile)) await build(source, outfile);
  } catch (error) {
    if (!(error instanceof Error && "syscall" in error)) throw error;
    // dist/ is read-only, or Windows will not replace a file that another start has open.
    (await import("tsx/esm/api")).register({ tsconfig: join(root, "tsconfig.json") });
    return import(new URL(source, import.meta.url).href);
  }
  return import(new URL(bundle, import.meta.url).href);
}

/** @param {string} outfile */
function isCurrent(outfile) {
  try {
    const { checksum, files, times } = JSON.parse(fs.readFileSync(`${outfile}.json`, "utf8"));
    // esbuild does not say which files a tsconfig.json extends, so they cannot be watched.
    if (fs.readFileSync(join(root, "tsconfig.json"), "utf8").includes('"extends"')) return false;
    return `${files.map(changedAt)}` === `${times}` && crc32(fs.readFileSync(outfile)) === checksum;
  } catch {
    return false;
  }
}

/** @param {string} source @param {string} outfile */
async function build(source, outfile) {
  const started = Date.now();
  const esbuild = await import("esbuild");
  /** @param {import("esbuild").Plugin[]} plugins */
  const bundleWith = (plugins) =>
    esbuild
      .build({
        absWorkingDir: root,
        entryPoints: [source],
        outfile,
        plugins,
        bundle: true,
        external: ["undici"], // Only a server behind a proxy loads it.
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
      })
      .catch(() => process.exit(1)); // esbuild has shown the file and line.
  let result = await bundleWith([{ name: "packages", setup: leavePackagesToNode }]);
  // Bundled, the SDK and zod load faster. But any other package might need the same copy of them.
  const imports = Object.values(result.metafile.outputs).flatMap((output) => output.imports);
  if (imports.every(({ path }) => modules.isBuiltin(path) || OUR_PACKAGES.test(path)))
    result = await bundleWith([]);
  await esbuild.stop();

  const code = result.outputFiles[0]?.text ?? "";
  const inputs = ["launcher.js", ...Object.keys(result.metafile.inputs)];
  const files = [...new Set([...inputs, ...inputs.flatMap(settingsAbove)])];
  // A file that was saved during the build counts as changed.
  const times = files.map(changedAt).map((time) => (time && time >= started ? 0 : time));
  fs.mkdirSync(dirname(outfile), { recursive: true });
  const temporary = `${outfile}.${crypto.randomUUID()}`;
  try {
    fs.writeFileSync(temporary, code);
    fs.renameSync(temporary, outfile);
  } finally {
    fs.rmSync(temporary, { force: true });
  }
  fs.writeFileSync(`${outfile}.json`, JSON.stringify({ checksum: crc32(code), files, times }));
}

/** @param {string} file @returns {string[]} */
function settingsAbove(file) {
  const folder = dirname(resolve(root, file));
  const here = BUILD_SETTINGS.map((name) => relative(root, join(folder, name)));
  return folder === dirname(folder) ? here : [...here, ...settingsAbove(folder)];
}

/** Bundles only what Node could not load from dist/. @param {import("esbuild").PluginBuild} build */
function leavePackagesToNode(build) {
  build.onResolve({ filter: /^[^.]/ }, async ({ path, kind, resolveDir, pluginData }) => {
    if (pluginData) return; // One of the two calls below.
    const wanted = await build.resolve(path, { kind, resolveDir, pluginData: true });
    const fromRoot = await build.resolve(path, { kind, resolveDir: root, pluginData: true });
    const isOwn =
      NEEDS_COMPILING.test(wanted.path) || wanted.path.startsWith(join(root, "src", sep));
    const isAlias = wanted.path !== "" && !nodeCanFind(path);
    return { external: !isOwn && !isAlias && wanted.path === fromRoot.path };
  });
}

/** @param {string} specifier */
function nodeCanFind(specifier) {
  try {
    return Boolean(import.meta.resolve(specifier));
  } catch {
    return false;
  }
}
