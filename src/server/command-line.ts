// A client starts a server in another folder and with another PATH than the person's shell.

import { type Stats, statSync } from "node:fs";
import { isAbsolute, resolve } from "node:path";
import type { Context } from "../util/context.ts";
import { CliError } from "../util/errors.ts";
import { resolveTyped } from "../util/files.ts";
import { withoutBatchFile } from "./batch-file.ts";
import type { StdioEntry } from "./entry.ts";
import { lastingExecutable } from "./interpreter.ts";
import { INTERPRETER, pathForShebang, SCRIPT, scriptIndex, UV } from "./scripts.ts";

/** What follows these is a module's name, or code for an interpreter, whatever the folder holds. */
const MODULE_AFTER = /^(-m|--module)$/;
const CODE_AFTER = /^(-c|-e|--eval)$/;
const UV_TAKES_VALUE =
  /^(-p|--(directory|project|python|package|extra|group|env-file|with[\w-]*))$/;
const PATH_AFTER = /^--?[\w-]*(dir|directory|folder|path|root|project|cwd|file|config)$/i;

/** The words after `--`, as an entry that works from anywhere. */
export async function commandEntry(
  context: Context,
  env: Record<string, string>,
): Promise<StdioEntry> {
  const { host, commandLine } = context;
  const [typed = "", ...words] = commandLine;
  const command = await lastingExecutable(typed, context);
  const args = absoluteArguments(command, words, context);
  const script = args[scriptIndex(command, args)];
  if (script && !statsOf(resolve(host.cwd, script))) {
    throw new CliError("not-found", `There is no file ${resolve(host.cwd, script)}.`);
  }
  const line = await withoutBatchFile({ command, args }, context);
  return { ...line, env: { ...(await pathForShebang(command, context)), ...env } };
}

function statsOf(path: string): Stats | undefined {
  try {
    return statSync(path);
  } catch {
    // Most arguments are not paths at all.
    return undefined;
  }
}

/** Where the program that `uv run` starts is named. Flags after that are not uv's. */
function uvProgramAt(words: string[]): number {
  const run = words.indexOf("run");
  const at = words.findIndex(
    (word, index) =>
      index > run && !word.startsWith("-") && !UV_TAKES_VALUE.test(words[index - 1] ?? ""),
  );
  return at === -1 ? words.length : at;
}

function absoluteArguments(command: string, words: string[], context: Context): string[] {
  const uvEnd = UV.test(command) ? uvProgramAt(words) : 0;
  let isForInterpreter = INTERPRETER.test(command);
  let { cwd } = context.host;
  return words.map((word, index) => {
    const previous = words[index - 1] ?? "";
    const isLine = /\s/.test(word) && !statsOf(resolve(cwd, word));
    if (CODE_AFTER.test(previous) && (isForInterpreter || isLine)) return word;
    // After a script or a module, the flags are its own.
    const isModule = MODULE_AFTER.test(previous);
    if (isModule || SCRIPT.test(word)) isForInterpreter = false;
    else isForInterpreter ||= INTERPRETER.test(word);
    if (isModule) return word;

    const absolute = absoluteArgument(word, previous, {
      ...context,
      host: { ...context.host, cwd },
    });
    // uv goes to that folder before it reads the other paths.
    const assigned = previous === "--directory" ? `${previous}=${absolute}` : absolute;
    if (index < uvEnd) cwd = assigned.match(/^--directory=(.+)$/s)?.[1] ?? cwd;
    return absolute;
  });
}

function absoluteArgument(word: string, previous: string, context: Context): string {
  const { host, ui } = context;
  const [, flag, value] = word.match(/^(--?[\w-]+)=(.+)$/s) ?? [];
  if (flag && value) return `${flag}=${absoluteArgument(value, flag, context)}`;
  if (!word || word.startsWith("-") || isAbsolute(word)) return word;
  const path = resolveTyped(word, host);
  if (/^(\.\.?|~)([\\/]|$)/.test(word)) return path;
  const stats = statsOf(path);
  if (!stats) return word;
  if (stats.isFile() || /[\\/]/.test(word) || PATH_AFTER.test(previous)) return path;
  // It may as well be a subcommand or a package.
  ui.warn(`"${word}" was left as it is. If it means the folder here, write it as ./${word}`);
  return word;
}
