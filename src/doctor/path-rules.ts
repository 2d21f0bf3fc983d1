// Whether the paths of an entry lead anywhere, from where its client starts it.
import { existsSync } from "node:fs";
import { dirname, isAbsolute, join, resolve } from "node:path";
import { own } from "../config/format.ts";
import type { StdioEntry } from "../entry.ts";
import { findUp } from "../files.ts";
import type { Host } from "../host.ts";
import { INTERPRETER, scriptIndex, UV } from "../languages/scripts.ts";
import { hasFolder, movedFault, TAKES_A_LINE } from "./command-rules.ts";
import { error, type Fault, warning } from "./finding.ts";
import { notBuilt } from "./project-rules.ts";
import { type LocalSubject, starterOf } from "./subject.ts";

const TILDE = /^~($|[\\/])/;
/** Their arguments go to a shell with another home. */
const RUNS_ELSEWHERE = /(^|[\\/])(ssh|wsl)(\.exe)?$/i;
const DOTTED = /^\.\.?[\\/]/;

/** Which word of the command line, the command being 0, is the script or the project. Else -1. */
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

/** The folder that an entry asks for, even where its client pays no heed. */
export function wantedFolder({ registered }: LocalSubject): string | undefined {
  const cwd = own(registered?.raw, "cwd");
  return typeof cwd === "string" && isAbsolute(cwd) ? cwd : undefined;
}

const withWord = (index: number, word: string) => (written: StdioEntry) =>
  index === 0
    ? { ...written, command: word }
    : { ...written, args: written.args.with(index - 1, word) };

export function pathFaults(subject: LocalSubject, host: Host): Fault[] {
  const { entry } = subject;
  if (entry.cwd && !existsSync(entry.cwd)) return [movedFault(entry.cwd, entry.command)];
  const main = mainWord(entry);
  return [entry.command, ...entry.args].flatMap((word, index) => {
    const isVital = index === main || (index === 0 && hasFolder(word));
    if (TILDE.test(word)) return tildeFault(word, index, isVital, entry, host) ?? [];
    if (isAbsolute(word))
      return index === main && !existsSync(word) ? missingFault(word, entry, host) : [];
    if (!isVital && !DOTTED.test(word)) return [];
    return relativeFault(word, index, isVital, subject, host) ?? [];
  });
}

function tildeFault(word: string, index: number, isVital: boolean, entry: StdioEntry, host: Host) {
  const isForShell =
    TAKES_A_LINE.test(entry.args[index - 2] ?? "") && INTERPRETER.test(entry.command);
  if (!isVital && (isForShell || RUNS_ELSEWHERE.test(entry.command))) return undefined;
  const path = host.home + word.slice(1);
  // A server may expand it in its own arguments, or mean something else by it.
  return (isVital ? error : warning)(
    "path-tilde",
    `No client expands the ~ in ${word}.`,
    `Write it as ${path}.`,
    {
      repair: isVital || existsSync(path) ? withWord(index, path) : undefined,
    },
  );
}

function missingFault(path: string, { command }: StdioEntry, host: Host): Fault {
  const manifest =
    /[\\/](dist|build|out|lib)[\\/]/.test(path) && findUp(dirname(path), "package.json");
  if (!manifest || !/^[\\/](dist|build|out|lib)[\\/]/.test(path.slice(dirname(manifest).length))) {
    return movedFault(path, command);
  }
  return notBuilt(path, dirname(manifest), host);
}

function relativeFault(
  word: string,
  index: number,
  isVital: boolean,
  subject: LocalSubject,
  host: Host,
): Fault | undefined {
  const { entry, surroundings, registered, namedDir } = subject;
  // With uv's --directory, the other words are relative to that folder.
  if (!isVital && entry.args.includes("--directory")) return undefined;
  if (entry.cwd || registered?.place.scope !== "user") {
    const path = resolve(entry.cwd ?? surroundings.cwd, word);
    return isVital && !existsSync(path) ? missingFault(path, entry, host) : undefined;
  }
  // In a terminal, it can well mean whichever project the person is in.
  if (!isVital && registered.place.client.runsInTerminal) return undefined;

  const wanted = wantedFolder(subject);
  const folders = wanted ? [wanted] : [namedDir ?? host.home, host.home];
  const [path, other] = new Set(folders.map((dir) => join(dir, word)).filter(existsSync));
  const meant = other ? undefined : path;
  const why = wanted ? 'ignores "cwd"' : "starts servers in a folder of its own choosing";
  return (isVital ? error : warning)(
    "path-relative",
    `${word} is a relative path, and ${starterOf(subject)} ${why}.`,
    meant
      ? `Write it as ${meant}.`
      : "Write the full path, or run this again as doctor . --fix in the folder that it is in.",
    { repair: meant ? withWord(index, meant) : undefined },
  );
}
