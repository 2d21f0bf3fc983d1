// Why a Node server ended before it answered.

import { dirname } from "node:path";
import { parsePackageJson } from "../../languages/typescript/manifest.ts";
import { lastingNode } from "../../server/interpreter.ts";
import { NODE } from "../../server/scripts.ts";
import type { LocalTarget } from "../../targets/target.ts";
import { orElse } from "../../util/errors.ts";
import { readText } from "../../util/files.ts";
import { error } from "../finding.ts";
import { withCommand } from "./command.ts";
import { type Crash, nearScript, versionOf } from "./crash-context.ts";
import { mainPathOf } from "./paths.ts";
import { notInstalled } from "./project.ts";

const MISSING_PACKAGE = /Cannot find (?:package|module) '((?!node:)[@\w][^':]*)'/;

const UNKNOWN_TYPESCRIPT_EXTENSION = /ERR_UNKNOWN_FILE_EXTENSION.*"\.[cm]?ts"/;

const OLDEST_NODE = 18;

const stripsTypes = ([major = 0, minor = 0]: number[]) =>
  major > 23 || (major === 23 && minor >= 6) || (major === 22 && minor >= 18);

export async function oldNode(crash: Crash) {
  const { target, output, runtime } = crash;
  const version = await versionOf(crash, NODE);
  const [asked] = version;
  const major = asked ?? Number(output.match(/^Node\.js v(\d+)/m)?.[1]);
  // Outside an ES module package, Node takes the file for JavaScript. A flag may name a loader.
  const metTypeScript =
    UNKNOWN_TYPESCRIPT_EXTENSION.test(output) ||
    (asked &&
      /SyntaxError/.test(output) &&
      /\.[cm]?ts$/.test(mainPathOf(target.entry) ?? "") &&
      !/--import|loader|--require|-r |-types/.test(target.entry.args.join(" ")));
  if (metTypeScript && major && !stripsTypes([major, version[1] ?? 0])) {
    const oursWillDo = asked && stripsTypes(process.versions.node.split(".").map(Number));
    return error(
      "node-too-old",
      `It is started with Node ${version.join(".") || major}, which cannot run TypeScript.`,
      "Build it and give the .js file, or use Node 22.18 or later.",
      { repair: oursWillDo ? withCommand(await lastingNode(runtime)) : undefined },
    );
  }
  const needed = Math.max(OLDEST_NODE, nodeWantedBy(target));
  if (!(major < needed)) return undefined;
  const oursWillDo = asked && Number.parseInt(process.versions.node, 10) >= needed;
  return error(
    "node-too-old",
    `It is started with Node ${major}, and needs ${needed} or later.`,
    "Give the full path of a newer Node as the command, or put one first on the entry's PATH.",
    { repair: oursWillDo ? withCommand(await lastingNode(runtime)) : undefined },
  );
}

function nodeWantedBy(target: LocalTarget): number {
  const file = nearScript(target, "package.json");
  const range = file && orElse(() => parsePackageJson(readText(file), file).engines?.node, "");
  return Number(String(range).match(/^[>=^~v\s]*(\d+)/)?.[1] ?? 0);
}

export function nodePackage({ target, output, runtime }: Crash) {
  const name = output.match(MISSING_PACKAGE)?.[1];
  if (!name) return undefined;
  const { project } = target;
  if (project && !project.isReady()) return notInstalled(project, runtime.host);
  const manifest = nearScript(target, "package.json");
  const roots = manifest ? ` in ${dirname(manifest)}` : "";
  const [packageName] = name.match(/^(@[^/]+\/)?[^/]+/) ?? [];
  const fix =
    manifest && !readText(manifest).includes(`"${packageName}"`)
      ? `package.json does not list it. Add it${roots}, as with npm install ${packageName}.`
      : `Install the project's dependencies${roots}, as with npm install.`;
  return error("dependencies-missing", `The package "${name}" is not installed.`, fix);
}
