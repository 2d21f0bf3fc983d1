// Checks that an entry's paths exist, relative to the folder in which its client starts it.

import { existsSync } from "node:fs";
import { dirname, isAbsolute, join, resolve } from "node:path";
import type { StdioEntry } from "../../server/entry.ts";
import { INTERPRETER, scriptIndex, UV } from "../../server/scripts.ts";
import { clientLabelOf, type LocalTarget } from "../../targets/target.ts";
import { findUp } from "../../util/files.ts";
import type { Host } from "../../util/host.ts";
import { own } from "../../util/json.ts";
import { error, type Finding, warning } from "../finding.ts";
import { hasFolder, movedFinding, TAKES_A_LINE } from "./command.ts";
import { notBuilt } from "./project.ts";

const TILDE = /^~($|[\\/])/;
/** These pass their arguments to a shell on another system, which expands a ~ itself. */
const RUNS_ELSEWHERE = /(^|[\\/])(ssh|wsl)(\.exe)?$/i;
const DOTTED = /^\.\.?[\\/]/;

/** The index of the script or project folder in `[command, ...args]`, or -1. */
function mainWord({ command, args }: StdioEntry): number {
  if (!UV.test(command)) return scriptIndex(command, args) + 1 || -1;
  const folder = args.findIndex((arg) => arg === "--directory" || arg === "--project");
  if (folder !== -1) return folder + 2;
  const moves = args.some((arg) => arg.startsWith("--directory="));
  return (!moves && args.findIndex((arg) => /^[^-:]+\.py$/.test(arg)) + 1) || -1;
}

/** The script or project that an entry runs, as it is written. */
export function mainPathOf(entry: StdioEntry): string | undefined {
  return entry.args[mainWord(entry) - 1];
}

/** The folder that an entry asks for, even if its client ignores that. */
export function wantedFolder({ registered }: LocalTarget): string | undefined {
  const cwd = own(registered?.raw, "cwd");
  return typeof cwd === "string" && isAbsolute(cwd) ? cwd : undefined;
}

const withWord = (index: number, word: string) => (written: StdioEntry) =>
  index === 0
    ? { ...written, command: word }
    : { ...written, args: written.args.with(index - 1, word) };

export function pathFindings(target: LocalTarget, host: Host): Finding[] {
  const { entry } = target;
  if (entry.cwd && !existsSync(entry.cwd)) return [movedFinding(entry.cwd, entry.command)];
  const main = mainWord(entry);
  return [entry.command, ...entry.args].flatMap((word, index) => {
    const isEssential = index === main || (index === 0 && hasFolder(word));
    if (TILDE.test(word)) return tildeFinding(word, index, isEssential, entry, host) ?? [];
    if (isAbsolute(word))
      return index === main && !existsSync(word) ? missingFinding(word, entry, host) : [];
    if (!isEssential && !DOTTED.test(word)) return [];
    return relativeFinding(word, index, isEssential, target, host) ?? [];
  });
}

function tildeFinding(
  word: string,
  index: number,
  isEssential: boolean,
  entry: StdioEntry,
  host: Host,
) {
  const isForShell =
    TAKES_A_LINE.test(entry.args[index - 2] ?? "") && INTERPRETER.test(entry.command);
  if (!isEssential && (isForShell || RUNS_ELSEWHERE.test(entry.command))) return undefined;
  const path = host.home + word.slice(1);
  // A server may expand it in its own arguments, or mean something else by it.
  return (isEssential ? error : warning)(
    "path-tilde",
    `No client expands the ~ in ${word}.`,
    `Write it as ${path}.`,
    {
      repair: isEssential || existsSync(path) ? withWord(index, path) : undefined,
    },
  );
}

function missingFinding(path: string, { command }: StdioEntry, host: Host): Finding {
  const manifest =
    /[\\/](dist|build|out|lib)[\\/]/.test(path) && findUp(dirname(path), "package.json");
  if (!manifest || !/^[\\/](dist|build|out|lib)[\\/]/.test(path.slice(dirname(manifest).length))) {
    return movedFinding(path, command);
  }
  return notBuilt(path, dirname(manifest), host);
}

function relativeFinding(
  word: string,
  index: number,
  isEssential: boolean,
  target: LocalTarget,
  host: Host,
): Finding | undefined {
  const { entry, environment, registered } = target;
  // With uv's --directory, the other words are relative to that folder.
  if (!isEssential && entry.args.includes("--directory")) return undefined;
  if (entry.cwd || registered?.location.scope !== "user") {
    const path = resolve(entry.cwd ?? environment.cwd, word);
    return isEssential && !existsSync(path) ? missingFinding(path, entry, host) : undefined;
  }
  // A terminal client starts servers in the current project, which the path may well mean.
  if (!isEssential && registered.location.client.runsInTerminal) return undefined;

  const wanted = wantedFolder(target);
  const meant = onlyExisting(word, likelyFolders(target, host));
  const why = wanted ? 'ignores "cwd"' : "starts servers in a folder of its own choosing";
  return (isEssential ? error : warning)(
    "path-relative",
    `${word} is a relative path, and ${clientLabelOf(target)} ${why}.`,
    meant
      ? `Write it as ${meant}.`
      : "Write the full path, or run this again as doctor . --fix in the folder that it is in.",
    { repair: meant ? withWord(index, meant) : undefined },
  );
}

/** The relative path's meaning, if it exists in exactly one of these folders. */
function onlyExisting(word: string, folders: string[]): string | undefined {
  const [path, other] = new Set(folders.map((dir) => join(dir, word)).filter(existsSync));
  return other ? undefined : path;
}

function likelyFolders(target: LocalTarget, { home }: Host): string[] {
  const wanted = wantedFolder(target);
  return wanted ? [wanted] : [target.namedDir ?? home, home];
}
