// A Node bundle is the package as npm would publish it, with its production dependencies.

import { join } from "node:path";
import { readPackageJson } from "../../generate/manifest.ts";
import { type BundleFiles, isPrivateFile } from "../../pack/contents.ts";
import type { Packer } from "../../pack/packer.ts";
import { CliError } from "../../util/errors.ts";
import type { Runtime } from "../../util/host.ts";
import { runProcess } from "../../util/process.ts";
import { lastLines } from "../../util/text.ts";
import { installStep, requireTool } from "../install-step.ts";
import { NODE_LAUNCHER } from "../project.ts";
import { unignoredFiles } from "../published-files.ts";
import { addInstalledFiles, isLinked, productionPackages } from "./node-modules.ts";
import { openNodeProject } from "./open.ts";

export const nodePacker: Packer = {
  manifestVersion: "0.3",
  server: {
    type: "node",
    entry_point: NODE_LAUNCHER,
    mcp_config: { command: "node", args: [`\${__dirname}/${NODE_LAUNCHER}`] },
  },
  needsInstall: () => true,

  async ownFiles(target, runtime, { build }) {
    const { dir } = target.draft;
    const { files, scripts } = readPackageJson(target);
    if (!files) {
      throw new CliError("files-missing", `${join(dir, "package.json")} has no "files" list.`, {
        hint: `It says what is published and bundled. Add "files": ["${NODE_LAUNCHER}", "dist", "docs"].`,
      });
    }
    if (build && !scripts?.prepack?.includes(NODE_LAUNCHER)) {
      const command = [runtime.host.execPath, NODE_LAUNCHER, "--build"];
      await installStep(command, runtime, { cwd: dir, label: "The build" });
    }
    const published = await publishedFiles(dir, runtime, build);
    // npm takes all that lies in a listed folder, even a key that Git ignores.
    const roots = [...published.map((path) => path.replace(/\/.*/, "")), ...files];
    const unignored = new Set([...new Set(roots)].flatMap((root) => unignoredFiles(dir, root)));
    // With src/ beside it, the launcher would try to build.
    const paths = published.filter(
      (path) => (unignored.has(path) || path.startsWith("dist/")) && !path.startsWith("src/"),
    );
    return new Map(paths.map((path) => [path, join(dir, path)]));
  },

  async dependencies({ draft }, runtime) {
    const contents: BundleFiles = new Map();
    for (const [path, folder] of productionPackages(draft.dir)) {
      if (!isLinked(folder)) addInstalledFiles(contents, path, folder);
      else
        for (const file of await publishedFiles(folder, runtime, false))
          contents.set(`${path}/${file}`, join(folder, file));
    }
    return contents;
  },

  entryIn: (copy, _, runtime) =>
    openNodeProject(copy, runtime.host, join(copy, NODE_LAUNCHER)).entry(runtime),
};

async function publishedFiles(cwd: string, runtime: Runtime, build: boolean): Promise<string[]> {
  requireTool("npm", runtime);
  // The project's own prepack script builds it, so that must run whatever npm's settings say.
  const flags = [
    `--ignore-scripts=${!build}`,
    "--foreground-scripts=false",
    "--no-update-notifier",
  ];
  const listing = await runProcess("npm", ["pack", "--dry-run", "--json", ...flags], runtime, {
    cwd,
  });
  if (!listing.ok) {
    throw new CliError("build-failed", `npm pack failed in ${cwd}.`, {
      evidence: lastLines(listing.output.replace(listing.stdout, ""), 20),
    });
  }
  const [{ files }] = Object.values(JSON.parse(listing.stdout)) as [{ files: { path: string }[] }];
  return files
    .map(({ path }) => path)
    .filter((path) => !isPrivateFile(path) && !/\.mcpb$/.test(path));
}
