// A Node bundle is the package as npm would publish it, with its production dependencies.

import { readdirSync } from "node:fs";
import { join } from "node:path";
import { setInJson } from "../../config/draft-json.ts";
import { lastingNode } from "../../server/interpreter.ts";
import { CliError } from "../../util/errors.ts";
import { readText } from "../../util/files.ts";
import type { Runtime } from "../../util/host.ts";
import { runProcess } from "../../util/process.ts";
import { installStep, requireTool } from "../install-step.ts";
import type { Packer, Project } from "../language.ts";
import { firstText, type LooseFields } from "../manifest-fields.ts";
import { type BundleFiles, isPrivateFile, unignoredFiles } from "../published-files.ts";
import { NODE_LAUNCHER, PACKAGE_JSON, readPackageJson } from "./manifest.ts";
import { addInstalledFiles, isLinked, productionPackages } from "./node-modules.ts";

export const nodePacker: Packer = {
  manifestVersion: "0.3",
  server: {
    type: "node",
    entry_point: NODE_LAUNCHER,
    mcp_config: { command: "node", args: [`\${__dirname}/${NODE_LAUNCHER}`] },
  },
  publishCommands: ["npm publish"],
  publishedList: '"files"',
  metadata: fromPackageJson,
  registryName: (project) => readPackageJson(project).mcpName,
  setRegistryName: ({ draft }, name) => setInJson(draft, PACKAGE_JSON, ["mcpName"], name),
  needsInstall: () => true,

  async ownFiles(project, runtime, { build }) {
    const { dir } = project.draft;
    const { files, scripts } = readPackageJson(project);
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
        for (const file of await linkedFiles(folder, runtime))
          contents.set(`${path}/${file}`, join(folder, file));
    }
    return contents;
  },

  async entryIn(copy, _, runtime) {
    return { command: await lastingNode(runtime), args: [join(copy, NODE_LAUNCHER)], env: {} };
  },
};

/** npm cannot list a package that has no version, as a workspace's private ones may not. */
async function linkedFiles(folder: string, runtime: Runtime): Promise<string[]> {
  const { version, files = [] } = JSON.parse(readText(join(folder, PACKAGE_JSON)));
  if (version) return publishedFiles(folder, runtime, false);
  const roots: string[] = files.length > 0 ? [PACKAGE_JSON, ...files] : readdirSync(folder);
  return roots
    .filter((root) => root !== "node_modules" && !root.startsWith("."))
    .flatMap((root) => unignoredFiles(folder, root))
    .filter((path) => !isPrivateFile(path));
}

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
      output: listing.output.replace(listing.stdout, ""),
    });
  }
  const [{ files }] = Object.values(JSON.parse(listing.stdout)) as [{ files: { path: string }[] }];
  return files
    .map(({ path }) => path)
    .filter((path) => !isPrivateFile(path) && !/\.mcpb$/.test(path));
}

function fromPackageJson(project: Project) {
  const { name, version, description, author, license, repository, engines }: LooseFields =
    readPackageJson(project);
  return {
    registry: "npm" as const,
    identifier: firstText(name),
    version: firstText(version),
    description: firstText(description),
    author: firstText(author, author?.name)?.replace(/\s*[<(].*/, ""),
    license: firstText(license),
    repository: firstText(repository, repository?.url)?.replace(
      /^(github:)?(?=[\w-]+\/[\w.-]+$)/,
      "github.com/",
    ),
    node: firstText(engines?.node),
  };
}
