// Whether the program of an entry is there, found without starting it.

import { existsSync, lstatSync } from "node:fs";
import { dirname, isAbsolute, join, relative, resolve, win32 } from "node:path";
import { behindShim, isBatchFile } from "../../server/batch-file.ts";
import type { StdioEntry } from "../../server/entry.ts";
import { desktopEnvironment } from "../../server/environment.ts";
import { lastingExecutable, lastingNode } from "../../server/interpreter.ts";
import { NODE, PYTHON, pathForShebang, shebangProgram, UV } from "../../server/scripts.ts";
import { clientLabelOf, type LocalTarget } from "../../targets/target.ts";
import { CliError } from "../../util/errors.ts";
import { isFile } from "../../util/files.ts";
import type { Runtime } from "../../util/host.ts";
import { findOnPath } from "../../util/path-lookup.ts";
import { mergeVariables } from "../../util/variables.ts";
import { error, type Finding, warning } from "../finding.ts";

const VERSIONED = /[\\/](\.?nvm|\.?fnm\w*|\.volta|\.asdf|mise|\.pyenv|Cellar|nix[\\/]store)[\\/]/i;
const LAUNCHER = /^(npx|npm|pnpm|yarn|bunx?|deno|uvx?|pipx|docker)(\.\w+)?$/i;

export const hasFolder = (word: string) => /[\\/]/.test(word);

export const withCommand =
  (command: string, env: { PATH?: string } = {}) =>
  (written: StdioEntry): StdioEntry => ({ ...written, command, env: { ...env, ...written.env } });

/** A quoted part counts as one word. */
const wordsIn = (line: string) =>
  (line.match(/(?:"[^"]*"|'[^']*'|\S)+/g) ?? []).map((word) =>
    word.replace(/"([^"]*)"|'([^']*)'/g, "$1$2"),
  );

export function commandWithArguments(
  { entry }: LocalTarget,
  { host }: Runtime,
): Finding | undefined {
  const { command } = entry;
  const [program = "", ...rest] = wordsIn(command);
  const isProgram = hasFolder(program) ? isFile(program) : /^[\w.-]+$/.test(program);
  if (program === command || !isProgram || findOnPath(command, host)) return undefined;
  // Only a shell knows what its syntax means, and an unquoted path may hold a space.
  const isPlain =
    !/[|&;<>`*$]|\\\s/.test(command) &&
    rest.every((word, index) => !isAbsolute(word) || existsSync(word) || !rest[index + 1]);
  const repair = (written: StdioEntry) => {
    const [first = "", ...others] = wordsIn(written.command);
    return { ...written, command: first, args: [...others, ...written.args] };
  };
  return error(
    "command-has-arguments",
    "The command holds arguments or quotes, and a client takes all of it for one program's name.",
    `Make "${program}" the command, and each other word an item of "args". A path with spaces is one item.`,
    { evidence: command, repair: isPlain ? repair : undefined },
  );
}

/** Flags such as `-c`, whose one argument is code or a shell line and may hold spaces. */
export const TAKES_A_LINE = /^(-\w*[ce]|--eval|\/[ck])$/i;

/** An argument written as for a shell. Some servers want that, so `isSuspect` must agree. */
export function argumentFinding(
  { args }: StdioEntry,
  isSuspect: (arg: string, index: number) => boolean,
): Finding | undefined {
  return args
    .map((arg, index) => {
      const isRightAsItIs = TAKES_A_LINE.test(args[index - 1] ?? "") || existsSync(arg);
      return isSuspect(arg, index) && !isRightAsItIs ? shellStyleArgument(arg, index) : undefined;
    })
    .find(Boolean);
}

function shellStyleArgument(arg: string, index: number): Finding | undefined {
  const [, flags = "", path = ""] = arg.match(/^((?:-\S+\s+)*)(.*)$/s) ?? [];
  const words = existsSync(path) ? [...wordsIn(flags), path] : wordsIn(arg);
  const [first = ""] = words;
  const isQuoted = words.length === 1 && /^(["']).*\1$/.test(arg);
  const isSeveral = words.length > 1 && (/^--?[\w-]+$/.test(first) || isFile(first));
  if (!isQuoted && !isSeveral) return undefined;
  const repair = (written: StdioEntry) => ({
    ...written,
    args: written.args.flatMap((other) => (other === arg ? words : other)),
  });
  const isPlain = words.every((word) => !isAbsolute(word) || existsSync(word));
  return error(
    "command-has-arguments",
    `Argument ${index + 1} holds ${isQuoted ? "quotes" : "several words"}, and with no shell between, the program gets it as it stands.`,
    isQuoted
      ? "Remove the inner quotes. A path with spaces needs none."
      : 'Split it, so that each word is an item of "args".',
    { repair: isPlain ? repair : undefined },
  );
}

/** For a command that is a bare name or an absolute path. */
export async function programFinding(
  target: LocalTarget,
  runtime: Runtime,
): Promise<Finding | undefined> {
  const { command, cwd = target.environment.cwd } = target.entry;
  if (!hasFolder(command)) return lookupFinding(command, target, runtime);
  const path = resolve(cwd, command);
  if (findOnPath(path, runtime.host)) {
    if (isBatchFile(path, runtime)) return batchFileFinding(path, runtime);
    const interpreter = runtime.host.platform !== "win32" && shebangProgram(path);
    return interpreter ? lookupFinding(interpreter, target, runtime) : undefined;
  }
  if (!existsSync(path)) return missingProgram(path, runtime);
  const fix = "Put its interpreter before it as the command, or run chmod +x on it.";
  return error("command-not-found", `${path} is not an executable file.`, fix);
}

async function batchFileFinding(path: string, runtime: Runtime): Promise<Finding> {
  return warning(
    "command-batch-file",
    `${path} is a batch file, which some clients cannot start.`,
    "Make the program that it runs the command, or start it with cmd.exe /d /c call.",
    { repair: await withoutShim(path, runtime) },
  );
}

/** The repair that names what a package manager's batch file runs. */
async function withoutShim(path: string, runtime: Runtime): Promise<Finding["repair"]> {
  const line = await behindShim(path, runtime);
  return line && ((written) => ({ ...written, ...line, args: [...line.args, ...written.args] }));
}

async function lookupFinding(program: string, target: LocalTarget, runtime: Runtime) {
  const { host } = runtime;
  const { entry, environment, registered } = target;
  const isOn = (PATH = "") => findOnPath(program, { ...host, env: { PATH } });
  const ownPath = mergeVariables(host.platform, entry.env).PATH;
  const reached = isOn(ownPath ?? mergeVariables(host.platform, environment.env).PATH);
  // A full path would be wrong in a project's file, which other machines read too.
  const { scope, client } = registered?.location ?? {};
  const isSure = ownPath || !client || client.runsInTerminal || scope === "project";
  if (reached && (isSure || isOn(desktopEnvironment(host).env.PATH))) return undefined;

  const named =
    program === entry.command ? `"${program}"` : `"${program}", which the command needs,`;
  const found = findOnPath(program, host);
  if (!found) {
    const fix = "Install it, or give its full path.";
    return reached ? undefined : error("command-not-found", `${named} is not on the PATH.`, fix);
  }
  const repair =
    ownPath && program !== entry.command ? undefined : await pinned(entry.command, runtime);
  return (reached ? warning : error)(
    "command-shell-only",
    `${named} is on your shell's PATH, which ${clientLabelOf(target)} ${reached ? "may lack when it is not opened from a shell" : "does not use"}.`,
    program === entry.command
      ? `Give its full path, ${found}.`
      : `Put ${dirname(found)} in the entry's PATH variable.`,
    { repair },
  );
}

/** The repair that names a program by a lasting, absolute path. */
async function pinned(command: string, runtime: Runtime): Promise<Finding["repair"]> {
  // A version manager's shim would obey files in the working folder.
  const atHome = { ...runtime, host: { ...runtime.host, cwd: runtime.host.home } };
  try {
    const path = await lastingExecutable(command, atHome);
    if (isBatchFile(path, runtime)) return await withoutShim(path, atHome);
    return withCommand(path, await pathForShebang(path, atHome));
  } catch (thrown) {
    if (thrown instanceof CliError) return undefined;
    throw thrown;
  }
}

async function missingProgram(path: string, runtime: Runtime): Promise<Finding> {
  const name = win32.basename(path);
  const venv = join(path, "../..");
  if (existsSync(join(venv, "pyvenv.cfg"))) {
    return lstatSync(path, { throwIfNoEntry: false })
      ? error(
          "interpreter-gone",
          `The Python that ${venv} was made with is gone.`,
          "Delete that folder, then install the project's dependencies again.",
        )
      : error("dependencies-missing", `${name} is not installed in ${venv}.`, "Install it there.");
  }
  if (/[\\/]\.?venv$/.test(venv)) return missingVenv(venv, path);
  if (!(NODE.test(name) || LAUNCHER.test(name) || VERSIONED.test(path))) {
    const fix = "Install it again, or correct the path.";
    return error("command-not-found", `There is no program ${path}.`, fix);
  }
  const repair = await replacementFor(path, runtime);
  return error(
    "interpreter-gone",
    `${path} is gone, as happens when a version is upgraded or removed.`,
    `Point the entry at a ${name} that is installed.`,
    { repair },
  );
}

function missingVenv(venv: string, path: string): Finding {
  const beside = [".venv", "venv"]
    .map((folder) => join(venv, "..", folder, relative(venv, path)))
    .find(existsSync);
  if (beside) {
    const message = `There is no ${venv}, but the project has another environment.`;
    return error("python-wrong", message, `Use ${beside} as the command.`, {
      repair: withCommand(beside),
    });
  }
  return existsSync(dirname(venv))
    ? error("dependencies-missing", `There is no ${venv}.`, `Run uv sync in ${dirname(venv)}.`)
    : movedFinding(dirname(venv), path);
}

async function replacementFor(gone: string, runtime: Runtime): Promise<Finding["repair"]> {
  const name = win32.basename(gone);
  const unversioned = gone.replace(/\/Cellar\/([^/]+)\/[^/]+\//, "/opt/$1/");
  if (existsSync(unversioned)) return pinned(unversioned, runtime);
  if (NODE.test(name)) return withCommand(await lastingNode(runtime));
  // Another Python would lack the packages of the one that is gone.
  return LAUNCHER.test(name) ? pinned(name, runtime) : undefined;
}

export function movedFinding(path: string, command: string): Finding {
  const venv = [PYTHON, UV, /venv[\\/]/].some((sign) => sign.test(command))
    ? " If it was moved, first delete its .venv and make it again, as with uv sync: the scripts in it hold the old path."
    : "";
  return error(
    "path-missing",
    `${path} does not exist. The project may have been moved, renamed or deleted.`,
    `Correct the path, or run the install command with --force in the project's new folder.${venv}`,
  );
}
