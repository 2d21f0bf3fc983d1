// On Windows, only cmd.exe runs a batch file such as npx.cmd, and a plain spawn refuses one.

import { dirname, join, parse } from "node:path";
import { CliError } from "../util/errors.ts";
import { isFile, readText } from "../util/files.ts";
import type { Runtime } from "../util/host.ts";
import { systemProgram } from "../util/path-lookup.ts";
import type { StdioEntry } from "./entry.ts";
import { lastingNode } from "./interpreter.ts";

type CommandLine = Pick<StdioEntry, "command" | "args">;

/** The line of a shim by npm, Yarn or Corepack that runs a file, named from the shim's folder. */
const RUNS_SCRIPT = /(?:"%_prog%"|node(?:\.exe")?) +((?:-\S+ +)*)"%(?:dp0%|~dp0)\\([^"%]+)" +%\*/;
const RUNS_PROGRAM = /^@?"%(?:dp0%|~dp0)\\([^"%]+\.exe)" +%\*/m;
const NAMES_NODE = /dp0%?\\node\.exe"/;
/** A shim that sets a variable for its script, as pnpm's do, cannot be left out. */
const SETS_VARIABLE = /^\s*@?SET "?(?!(?:dp0|_prog|PATHEXT)=)\w+=/im;
const CMD_SYNTAX = /["%&<>^|\r\n]/;

export function isBatchFile(command: string, { host }: Runtime): boolean {
  return host.platform === "win32" && /\.(cmd|bat)$/i.test(command);
}

/** The same command line, in a form that starts without a shell's help. */
export async function withoutBatchFile(line: CommandLine, runtime: Runtime): Promise<CommandLine> {
  if (!isBatchFile(line.command, runtime)) return line;
  const behind = await behindShim(line.command, runtime);
  return behind ? { ...behind, args: [...behind.args, ...line.args] } : throughCmd(line);
}

/** What a package manager's shim runs, or nothing for any other batch file. */
export async function behindShim(shim: string, runtime: Runtime): Promise<CommandLine | undefined> {
  const folder = dirname(shim);
  const ownNode = join(folder, "node.exe");
  const withNode = async (...args: string[]) => ({
    command: isFile(ownNode) ? ownNode : await lastingNode(runtime),
    args,
  });
  // The two shims that come with Node have a form of their own.
  const npmScript = join(folder, `node_modules/npm/bin/${parse(shim).name.toLowerCase()}-cli.js`);
  if (isFile(npmScript)) return withNode(npmScript);

  const text = readText(shim);
  if (SETS_VARIABLE.test(text)) return undefined;
  const [, program] = text.match(RUNS_PROGRAM) ?? [];
  if (program && isFile(join(folder, program))) return { command: join(folder, program), args: [] };
  const [, flags = "", script] = text.match(RUNS_SCRIPT) ?? [];
  if (!script || !NAMES_NODE.test(text) || !isFile(join(folder, script))) return undefined;
  return withNode(...flags.split(" ").filter(Boolean), join(folder, script));
}

function throughCmd({ command, args }: CommandLine): CommandLine {
  const words = [command, ...args];
  const index = words.findIndex((word) => CMD_SYNTAX.test(word));
  if (index !== -1) {
    throw new CliError(
      "would-expand",
      `${command} is a batch file, and cmd.exe would not pass on ${index === 0 ? "its path" : `argument ${index}`} as it is.`,
      {
        hint: 'Give the program that the batch file runs, or do without the characters " % & < > ^ |.',
      },
    );
  }
  // Without `call`, cmd.exe would strip the quotes from a path with a space.
  return { command: systemProgram("cmd.exe"), args: ["/d", "/c", "call", ...words] };
}
