// What a project lacks, and the command that supplies it.

import { existsSync } from "node:fs";
import { join } from "node:path";
import { Draft } from "../../draft/draft.ts";
import type { Project } from "../../languages/language.ts";
import { typescript } from "../../languages/typescript/index.ts";
import { PACKAGE_JSON } from "../../languages/typescript/manifest.ts";
import { openDraft } from "../../project/open.ts";
import { neededSecrets } from "../../project/settings.ts";
import { ENV_FILE, envFileText, readEnv } from "../../secrets/env-file.ts";
import { CliError, orElse } from "../../util/errors.ts";
import type { Host } from "../../util/host.ts";
import { listed } from "../../util/text.ts";
import { error, type Finding, warning } from "../finding.ts";

export function notInstalled(project: Project, host: Host): Finding {
  const { dir, language, packageManager, record, hasBuild } = project;
  if (hasBuild && !record) return notBuilt("The project", dir, host);
  const { install } = language.commands(packageManager, host.platform);
  const how = packageManager === "pip" ? "Install them into a .venv" : `Run ${install}`;
  const message = "The project's dependencies are not installed.";
  return error("dependencies-missing", message, `${how} in ${dir}.`);
}

/** A generated server starts without its secrets, and only some of its tools then fail. */
export function secretsFinding(project: Project, given: string[]): Finding | undefined {
  if (!project.record) return undefined;
  const file = join(project.dir, ENV_FILE);
  const stored = readEnv(envFileText(file));
  // A file that we cannot read must not hold up the rest.
  const needed = orElse(() => neededSecrets(project), []);
  const unset = needed.filter((name) => !stored.has(name) && !given.includes(name));
  if (unset.length === 0) return undefined;
  const message = `Tools that need ${listed(unset, "or")} fail until there is a value.`;
  return warning("variable-missing", message, `Use the add secret command, or edit ${file}.`);
}

export function notBuilt(what: string, dir: string, host: Host): Finding {
  try {
    // Given a file that is there as its script, only its dependencies can be lacking.
    const { isReady, packageManager } = openDraft(typescript, new Draft(dir), host, {
      script: join(dir, PACKAGE_JSON),
    });
    const [lack, first] = isReady()
      ? ["has not been built", ""]
      : ["needs its dependencies installed, and a build", `${packageManager} install and `];
    const fix = `Run ${first}${packageManager} run build in ${dir}.`;
    return error("dependencies-missing", `${what} ${lack}.`, fix);
  } catch (thrown) {
    if (!(thrown instanceof CliError)) throw thrown;
    return error("config-invalid", thrown.message, "Correct the project's manifest.");
  }
}

/** Common modules whose package has another name. */
const PACKAGES = new Map(
  Object.entries({
    bs4: "beautifulsoup4",
    cv2: "opencv-python",
    dateutil: "python-dateutil",
    docx: "python-docx",
    dotenv: "python-dotenv",
    git: "gitpython",
    jwt: "pyjwt",
    PIL: "pillow",
    sklearn: "scikit-learn",
    yaml: "pyyaml",
  }),
);

/** The `uv add` command for a missing module, unless it is the project's own or a submodule. */
export function uvAddAdvice(module: string, dir: string): string | undefined {
  const isOwn = [dir, join(dir, "src")].some((folder) => existsSync(join(folder, module)));
  if (isOwn || module.includes(".")) return undefined;
  const known = PACKAGES.get(module);
  return `Run uv add ${known ?? module} in ${dir}${known ? "" : ", if that is its package's name"}.`;
}
