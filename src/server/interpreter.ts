import { existsSync, realpathSync } from "node:fs";
import { basename, dirname, join, parse } from "node:path";
import { maskedWords } from "../secrets/masked-words.ts";
import { MASK } from "../secrets/redact.ts";
import { CliError } from "../util/errors.ts";
import { resolveTyped } from "../util/files.ts";
import type { Runtime } from "../util/host.ts";
import { findAllOnPath, findOnPath } from "../util/path-lookup.ts";
import { runProcess } from "../util/process.ts";

/** A shim picks its version from the working folder and the shell, and a client has neither. */
const SHIM =
  /(asdf|mise|rtx|pyenv|nodenv|rbenv|proto|volta)(?:-win)?[\\/]shims[\\/]|(volta)[\\/]bin[\\/]/i;

/** The Node that runs us, by a path that outlives this shell and the next upgrade. */
export async function lastingNode(runtime: Runtime): Promise<string> {
  const { host } = runtime;
  if (!/^node(js)?(-?\d+)?$/i.test(parse(host.execPath).name))
    return lastingExecutable("node", runtime);
  // A Nix store path is collected after an upgrade; the profile's link to it is not.
  const link =
    host.execPath.startsWith("/nix/store/") &&
    findAllOnPath("node", host).find(
      (path) => !path.startsWith("/nix/store/") && realpathSync(path) === host.execPath,
    );
  return link || withoutTemporaryParts(host.execPath);
}

/** A command as typed, as an absolute path that outlives this shell and the next upgrade. */
export async function lastingExecutable(command: string, runtime: Runtime): Promise<string> {
  const isPath = /[\\/]/.test(command);
  const path = findOnPath(isPath ? resolveTyped(command, runtime.host) : command, runtime.host);
  if (!path) throw notFound(command, isPath);
  const absolute = resolveTyped(path, runtime.host);
  // A venv's interpreter is a link, and finds its packages only under the link's own path.
  if (existsSync(join(absolute, "../../pyvenv.cfg"))) return absolute;
  return withoutTemporaryParts(await behindShim(absolute, runtime));
}

/** What was typed may be a whole shell line, with a secret in it. */
function notFound(command: string, isPath: boolean): CliError {
  const where = isPath ? "is not an executable file" : "was not found on the PATH";
  const variable = command.match(/^\w+(?==)/)?.[0];
  const shown = variable ? `${variable}=${MASK}` : maskedWords(command.split(" ")).join(" ");
  return new CliError("command-not-found", `The command "${shown}" ${where}.`, {
    hint: notFoundHint(command, variable),
  });
}

function notFoundHint(command: string, variable: string | undefined): string {
  if (variable)
    return `No shell runs it. Give the variable before the --, as --env ${variable}=VALUE.`;
  if (/\s/.test(command)) return "Give the command and each argument as separate words.";
  return "Install it, or give its full path.";
}

/** A command line that prints the path of the program behind a shim. */
function shimQuery(shim: string, manager: string): [command: string, ...args: string[]] {
  const { name } = parse(shim);
  if (name === "node") return [shim, "-p", "process.execPath"];
  if (name.startsWith("python")) return [shim, "-c", "import sys; print(sys.executable)"];
  return [manager, manager === "proto" ? "bin" : "which", name];
}

async function behindShim(path: string, runtime: Runtime): Promise<string> {
  const [, shimmed, volta] = path.match(SHIM) ?? [];
  const manager = (shimmed ?? volta)?.toLowerCase();
  if (!manager) return path;
  const [command, ...args] = shimQuery(path, manager);
  const { ok, stdout, output } = await runProcess(command, args, runtime);
  if (ok && existsSync(stdout.trim())) return stdout.trim();
  throw new CliError("shim-unresolved", `${path} is a ${manager} shim that leads to no program.`, {
    output,
    hint: `Select a version with ${manager}, or give the program's full path.`,
  });
}

function withoutTemporaryParts(path: string): string {
  // fnm makes this folder for each shell.
  if (path.includes("fnm_multishells")) return join(realpathSync(dirname(path)), basename(path));
  const unversioned = path
    .replace(/\/Cellar\/([^/]+)\/[^/]+\//, "/opt/$1/")
    .replace(/^\/snap\/([^/]+)\/x?\d+\//, "/snap/$1/current/");
  return existsSync(unversioned) ? unversioned : path;
}
