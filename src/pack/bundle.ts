// Copies a bundle's files to a scratch folder, proves that they answer there, and zips them.

import {
  copyFileSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  rmSync,
  statSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { type Zippable, zipSync } from "fflate";
import type { PackageMetadata, Project } from "../languages/language.ts";
import type { BundleFiles } from "../languages/published-files.ts";
import { verifyServer } from "../mcp/verify.ts";
import { valuesSetIn } from "../project/env-file.ts";
import { declaredSecrets } from "../project/settings.ts";
import { isSecretSetting } from "../secrets/names.ts";
import { CliError } from "../util/errors.ts";
import type { Runtime } from "../util/host.ts";
import { checkSize, foldersLeftOut } from "./contents.ts";
import { checkForSecrets } from "./leaks.ts";
import type { UserSetting } from "./settings.ts";

export interface BundleSource {
  project: Project;
  metadata: PackageMetadata;
  settings: UserSetting[];
}

export interface Bundle {
  bytes: Buffer;
  tools: string[];
  /** Compiled code, which runs only on a machine like this one. */
  addons: string[];
  /** Folders of the project that the server may read, and that are not in it. */
  leftOut: string[];
}

const UNIX = 3;
/** One date for every file, so that the same files give the same hash. A zip's dates are local. */
const FIXED_DATE = new Date(2000, 0, 1);

export async function makeBundle(source: BundleSource, runtime: Runtime): Promise<Bundle> {
  const { project } = source;
  const { packer } = project.language;
  const own = await packer.ownFiles(project, runtime, { build: true });
  own.delete("manifest.json");
  const contents = new Map([...own, ...(await packer.dependencies(project, runtime))]);
  checkSize(contents);
  checkForSecrets(own, storedSecrets(project));

  const copy = realpathSync(mkdtempSync(join(tmpdir(), "mcpb-")));
  try {
    copyInto(copy, contents);
    const tools = await tryOut(copy, source, runtime);
    const files = [...contents.keys()].sort();
    const addons = files.filter((path) => path.endsWith(".node"));
    const platforms = addons.length > 0 ? [runtime.host.platform] : undefined;
    const manifest = `${JSON.stringify(manifestOf(source, tools, platforms), null, 2)}\n`;
    return {
      bytes: zip(copy, files, manifest),
      tools,
      addons,
      leftOut: foldersLeftOut(project.draft.dir, own),
    };
  } finally {
    rmSync(copy, { recursive: true, force: true, maxRetries: 3 });
  }
}

export function storedSecrets(project: Project): [string, string][] {
  const names = declaredSecrets(project);
  return [...valuesSetIn(project.draft)].filter(
    ([name, value]) => names.includes(name) || isSecretSetting(name, value),
  );
}

function copyInto(folder: string, contents: BundleFiles): void {
  for (const inner of new Set([...contents.keys()].map((path) => dirname(path))))
    mkdirSync(join(folder, inner), { recursive: true });
  for (const [path, file] of contents) copyFileSync(file, join(folder, path));
}

/** The project's .env stands in for what a user would type into the bundle's settings. */
async function tryOut(copy: string, { project, settings }: BundleSource, runtime: Runtime) {
  const values = valuesSetIn(project.draft);
  const env = Object.fromEntries(settings.map(({ name }) => [name, values.get(name) ?? ""]));
  const entry = await project.language.packer.entryIn(copy, project, runtime);
  try {
    return (await verifyServer({ ...entry, env }, runtime)).tools;
  } catch (error) {
    if (!(error instanceof CliError && error.code === "server-failed")) throw error;
    throw new CliError("bundle-failed", error.message, {
      output: error.output,
      hint: "No bundle was made. It would hold only the published files and the production dependencies.",
    });
  }
}

function manifestOf(
  { project, metadata, settings }: BundleSource,
  tools: string[],
  platforms?: string[],
) {
  const { packer } = project.language;
  const env = settings.map(({ name }) => [name, `\${user_config.${name}}`]);
  const fields = settings.map(({ name, description, secret }) => [
    name,
    // Without a default, a field left blank reaches the server as the text `${user_config.NAME}`.
    { type: "string", title: name, description, sensitive: secret, required: false, default: "" },
  ]);
  return {
    manifest_version: packer.manifestVersion,
    name: project.name,
    version: metadata.version,
    description: metadata.description,
    author: { name: metadata.author ?? project.name },
    license: metadata.license,
    server: {
      ...packer.server,
      mcp_config: { ...packer.server.mcp_config, env: Object.fromEntries(env) },
    },
    tools: tools.map((name) => ({ name })),
    user_config: Object.fromEntries(fields),
    compatibility: { platforms, runtimes: metadata.node && { node: metadata.node } },
  };
}

function zip(folder: string, files: string[], manifest: string): Buffer {
  const withMode = (mode: number) => ({ os: UNIX, attrs: ((0o100000 | mode) << 16) >>> 0 });
  const entries: Zippable = { "manifest.json": [Buffer.from(manifest), withMode(0o644)] };
  for (const path of files) {
    const file = join(folder, path);
    entries[path] = [readFileSync(file), withMode(statSync(file).mode & 0o100 ? 0o755 : 0o644)];
  }
  const { buffer, byteOffset, length } = zipSync(entries, { mtime: FIXED_DATE });
  return Buffer.from(buffer, byteOffset, length);
}
