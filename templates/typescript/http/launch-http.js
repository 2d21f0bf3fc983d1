// Builds dist/http.js from the sources and runs it, so that an edit is live at the next start.
import { existsSync, mkdirSync, renameSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

const root = import.meta.dirname;
const outfile = join(root, "dist", "http.js");

// A published package has the build and no sources.
if (existsSync(join(root, "src"))) {
  const esbuild = await import("esbuild");
  const { outputFiles } = await esbuild
    .build({
      absWorkingDir: root,
      entryPoints: ["src/http/main.ts"],
      outfile,
      bundle: true,
      packages: "external",
      platform: "node",
      target: "node20.19",
      format: "esm",
      sourcemap: "inline",
      sourcesContent: false,
      write: false,
    })
    // esbuild has already shown the file and line on stderr.
    .catch(() => process.exit(1));
  await esbuild.stop();
  // Written by renaming, since another replica may be starting at the same moment.
  mkdirSync(dirname(outfile), { recursive: true });
  writeFileSync(`${outfile}.${process.pid}`, outputFiles[0]?.text ?? "");
  renameSync(`${outfile}.${process.pid}`, outfile);
}

if (!process.argv.includes("--build")) {
  process.setSourceMapsEnabled(true);
  await import(new URL("dist/http.js", import.meta.url).href);
}
