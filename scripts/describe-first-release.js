// Writes templates/LANGUAGE/first-release.json from the real output of version 0.1.0 (1efbe6f).
// It imports TypeScript, so bundle it first. uv and Yarn must be on the PATH.
//   npx esbuild scripts/describe-first-release.js --bundle --platform=node --format=esm \
//     --main-fields=module,main --outfile=dist/chunks/describe.mjs \
//     --banner:js='const require = process.getBuiltinModule("module").createRequire(import.meta.url);'
//   node dist/chunks/describe.mjs BUILT_CHECKOUT_OF_THAT_COMMIT

import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { Draft } from "../src/draft/draft.ts";
import { LANGUAGES } from "../src/languages/index.ts";
import { entriesIn, holdsEntries } from "../src/project/entries.ts";
import { asSample, SAMPLE_NAME } from "../src/project/first-release.ts";
import { fingerprintIn, isFingerprinted } from "../src/project/generated-files.ts";
import { openDraft } from "../src/project/open.ts";
import { filesIn } from "../src/util/files.ts";
import { PACKAGE_ROOT } from "../src/util/self.ts";

const release = resolve(process.argv[2]);
const home = mkdtempSync(join(tmpdir(), "first-release-"));
const dir = join(home, SAMPLE_NAME);
const env = { HOME: home, PATH: process.env.PATH };
const host = { platform: process.platform, home, env, cwd: home, execPath: process.execPath };
const TOOLS =
  "ping,weather,add_numbers,word_count,read_file_summary,divide,search_documents,get_github_repo_info";
const operation = { get: { operationId: "list", responses: { 200: { description: "OK" } } } };
const document = {
  openapi: "3.1.0",
  info: { title: "API", version: "1" },
  paths: { "/": operation },
};
writeFileSync(join(home, "api.json"), JSON.stringify(document));

const run = (...args) =>
  execFileSync(process.execPath, [join(release, "bin/create-mcp-server.js"), ...args, "--yes"], {
    cwd: home,
    env,
    stdio: "pipe",
  });

/** The overlay that each path came from. Those of OpenAPI have a record of their own. */
function overlaysOf(language) {
  const overlays = new Map();
  for (const folder of [language.id, "shared"].map((name) => join(release, "templates", name)))
    for (const entry of readdirSync(folder, { withFileTypes: true })) {
      if (!entry.isDirectory() || /^(openapi|starters)/.test(entry.name)) continue;
      for (const file of filesIn(join(folder, entry.name))) {
        const path = file
          .replace(/\.hbs$/, "")
          .replace("__package__", "sample_name")
          .replace("dot-", ".");
        if (!overlays.has(path) && isFingerprinted(path)) overlays.set(path, entry.name);
      }
    }
  return overlays;
}

for (const language of LANGUAGES) {
  const known = { files: {}, entries: {} };
  const overlays = overlaysOf(language);
  const note = (step) => {
    const project = openDraft(language, new Draft(dir), host);
    for (const path of filesIn(dir)) {
      if (step && holdsEntries(path)) {
        known.entries[step] ??= {};
        known.entries[step][path] ??= entriesIn(project.draft, path);
      }
      const overlay = overlays.get(path);
      if (!overlay) continue;
      const hash = fingerprintIn(project, path, asSample(project, project.draft.read(path)));
      known.files[overlay] ??= {};
      known.files[overlay][path] = [...new Set([...(known.files[overlay][path] ?? []), hash])];
    }
  };
  for (const manager of language.packageManagers)
    for (const steps of [
      ["http", "docker", "openapi"],
      ["openapi", "http"],
    ]) {
      rmSync(dir, { recursive: true, force: true });
      mkdirSync(dir);
      const tools = steps[0] === "http" ? TOOLS : "ping";
      run(
        "create",
        dir,
        "--language",
        language.id,
        "--package-manager",
        manager,
        "--tools",
        tools,
        "--no-install",
        "--no-git",
      );
      note("base");
      for (const step of steps) {
        run("add", step, ...(step === "openapi" ? ["api.json"] : []), "--dir", dir);
        note(step === "openapi" ? undefined : step);
      }
    }
  const file = join(PACKAGE_ROOT, "templates", language.id, "first-release.json");
  writeFileSync(file, `${JSON.stringify(known)}\n`);
}
rmSync(home, { recursive: true });
