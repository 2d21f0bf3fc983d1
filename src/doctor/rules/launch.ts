// What keeps a server from starting, found without starting anything.

import { existsSync } from "node:fs";
import { isAbsolute } from "node:path";
import { protectedFolderAdvice } from "../../clients/protected-folders.ts";
import type { HttpEntry } from "../../server/entry.ts";
import { isLocal, type LocalTarget, type Target } from "../../targets/target.ts";
import type { Runtime } from "../../util/host.ts";
import { error, type Finding, isError, warning } from "../finding.ts";
import { allFindings, firstFinding, type Rule } from "../rule.ts";
import { argumentFinding, commandWithArguments, hasFolder, programFinding } from "./command.ts";
import { mainPathOf, pathFindings } from "./paths.ts";
import { notInstalled } from "./project.ts";
import { relayFinding } from "./relay.ts";

interface Launch {
  target: LocalTarget;
  runtime: Runtime;
}

/** After one of these, the entry's program and paths cannot be judged. */
const BLOCKING_RULES: Rule<Launch>[] = [
  projectNotInstalled,
  ({ target, runtime }) => commandWithArguments(target, runtime),
  ({ target: { entry } }) => argumentFinding(entry, (arg) => arg === mainPathOf(entry)),
];

const LAUNCH_RULES: Rule<Launch>[] = [
  ({ target }) => relayFinding(target),
  programAndPaths,
  protectedFolder,
];

export async function launchFindings(target: Target, runtime: Runtime): Promise<Finding[]> {
  if (!isLocal(target)) return invalidUrl(target.entry as HttpEntry);
  const blocking = await firstFinding(BLOCKING_RULES, { target, runtime });
  return blocking ? [blocking] : allFindings(LAUNCH_RULES, { target, runtime });
}

function invalidUrl({ url }: HttpEntry): Finding[] {
  if (URL.canParse(url) && /^https?:/i.test(url)) return [];
  return [error("entry-invalid", `${url} is not a URL.`, "Begin it with https:// or http://.")];
}

function projectNotInstalled({ target: { entry, project }, runtime }: Launch) {
  const isMissing = (word: string) => isAbsolute(word) && !existsSync(word);
  if (!project || project.isReady() || ![entry.command, ...entry.args].some(isMissing))
    return undefined;
  return notInstalled(project, runtime.host);
}

/** One rule, since a wrong path and a missing program are often the same problem. */
async function programAndPaths({ target, runtime }: Launch): Promise<Finding[]> {
  const { command } = target.entry;
  const paths = pathFindings(target, runtime.host);
  const hasWrongPath = paths.some(isError);
  if (hasWrongPath && !isAbsolute(command) && hasFolder(command)) return paths;
  const program = await programFinding(target, runtime);
  const isRepeat = hasWrongPath && program?.code === "path-missing";
  return program && !isRepeat ? [program, ...paths] : paths;
}

function protectedFolder({ target: { entry, registered }, runtime }: Launch) {
  const advice =
    registered && protectedFolderAdvice(entry, registered.location.client, runtime.host);
  return advice && warning("path-protected", advice.message, advice.fix);
}
