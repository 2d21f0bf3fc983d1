// Whether the paths of an entry lead anywhere, from where its client starts it.
import { existsSync } from "node:fs";
import { dirname, isAbsolute, join, resolve } from "node:path";
import { own } from "../config/format.ts";
import type { StdioEntry } from "../entry.ts";
import { findUp, resolveTyped } from "../files.ts";
import type { Host } from "../host.ts";
import { scriptIndex } from "../languages/interpreter.ts";
import { hasFolder, movedFault } from "./command-rules.ts";
import { error, type Fault, warning } from "./finding.ts";
import { notBuilt } from "./project-rules.ts";
import { type LocalSubject, runsInTerminal, starterOf } from "./subject.ts";

const TILDE = /^~($|[\\/])/;
const DOTTED = /^\.\.?[\\/]/;

/** Which word of the command line, the command being 0, is the script or the project. Else -1. */
function mainWord({ command, args }: StdioEntry): number {
  if (!/(^|[\\/])uv(\.exe)?$/i.test(command)) return scriptIndex(command, args) + 1 || -1;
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
    if (TILDE.test(word)) {
      const path = resolveTyped(word, host);
      // A server may expand it in its own arguments.
      return (isVital ? error : warning)(
        "path-tilde",
        `No client expands the ~ in ${word}.`,
        `Write it as ${path}.`,
        { repair: withWord(index, path) },
      );
    }
    if (isAbsolute(word))
      return index === main && !existsSync(word) ? missingFault(word, entry, host) : [];
    if (!isVital && !DOTTED.test(word)) return [];
    return relativeFault(word, index, isVital, subject, host) ?? [];
  });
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
  if (!isVital && runsInTerminal(registered.place.client)) return undefined;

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
      : "Write the full path, or run create-mcp-server doctor . --fix in the folder that it is in.",
    { repair: meant ? withWord(index, meant) : undefined },
  );
}
