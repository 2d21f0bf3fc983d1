import { rmSync } from "node:fs";
import { applyAddon } from "../../src/addons/addon.ts";
import { applyChanges } from "../../src/draft/transaction.ts";
import { languageOf } from "../../src/languages/index.ts";
import { draftProject } from "../../src/project/new-project.ts";
import { openGenerated } from "../../src/project/open.ts";
import { filesIn } from "../../src/util/files.ts";
import { sandbox } from "./sandbox.ts";

/** A new project that exists only in its draft. */
export function drafted(language, { dir = "/nowhere", ...answers } = {}) {
  const usual = { name: "demo-app", description: "Demo", tools: [] };
  const packageManager = language === "python" ? "uv" : "npm";
  const host = { platform: "linux", home: "/nowhere", env: {}, cwd: "/", execPath: "node" };
  return draftProject(
    { dir, language: languageOf(language), packageManager, ...usual, ...answers },
    host,
  );
}

/** A project on disk, with nothing installed, that add-ons can be applied to without the CLI. */
export function writtenProject(language, packageManager = language === "python" ? "uv" : "npm") {
  const box = sandbox();
  const { draft } = drafted(language, { dir: box.work, packageManager, tools: ["ping"] });
  applyChanges(box.work, draft.changes());
  return {
    ...box,
    edit: (file, change) => box.write(file, change(box.read(file))),
    remove: (file) => rmSync(box.path(file), { recursive: true }),
    snapshot: () => Object.fromEntries(filesIn(box.work).map((file) => [file, box.read(file)])),
    async add(addon) {
      const project = openGenerated(".", box.host);
      const context = { host: box.host, signal: new AbortController().signal, ui: {} };
      await applyAddon(context, project, { addon, args: [], flags: {} });
      const changes = project.draft.changes();
      applyChanges(box.work, changes);
      return changes.map(({ path }) => path);
    },
  };
}
