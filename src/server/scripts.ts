// How a command line runs a script: through an interpreter, or by its first line.
import { closeSync, openSync, readSync } from "node:fs";
import { dirname } from "node:path";
import type { Runtime } from "../util/host.ts";
import { desktopEnvironment } from "./environment.ts";
import { lastingExecutable } from "./interpreter.ts";

const ENV_SHEBANG = /^#! ?\/usr\/bin\/env +(?:-S +)?([\w.-]+)/;

const program = (name: string) => new RegExp(`(^|[\\\\/])(${name})(\\.exe)?$`, "i");

export const NODE = program("node|nodejs");
export const PYTHON = program("python[\\d.]*");
export const UV = program("uv");
export const INTERPRETER = program("node|bun|deno|tsx|python[\\d.]*|ruby|php|bash|zsh|sh");

/** The program that a script's `#!/usr/bin/env` line looks for on the PATH. */
export function shebangProgram(script: string): string | undefined {
  const head = Buffer.alloc(128);
  const fd = openSync(script, "r");
  readSync(fd, head);
  closeSync(fd);
  return head.toString().match(ENV_SHEBANG)?.[1];
}

/** `npx` and its like start with `#!/usr/bin/env node`, and a desktop app's PATH may have none. */
export async function pathForShebang(
  command: string,
  runtime: Runtime,
): Promise<{ PATH?: string }> {
  const interpreter = runtime.host.platform !== "win32" && shebangProgram(command);
  if (!interpreter) return {};
  const folder = dirname(await lastingExecutable(interpreter, runtime));
  const usual = desktopEnvironment(runtime.host).env.PATH ?? "";
  return usual.split(":").includes(folder) ? {} : { PATH: `${folder}:${usual}` };
}

export const SCRIPT = /^(?!\w{2,}:)[^-\s][^\n]*\.([cm]?[jt]s|py|rb|php|sh)$/i;
/** Flags that are known to take no value. */
const SWITCH = /^(run|-[uBIOA]|--(no-|enable-|experimental-|allow-)[\w-]+|--[\w-]+=.*)$/;

/** Which argument is the script that an interpreter runs, or -1. */
export function scriptIndex(command: string, args: string[]): number {
  const index = INTERPRETER.test(command) ? args.findIndex((arg) => !SWITCH.test(arg)) : -1;
  return SCRIPT.test(args[index] ?? "") ? index : -1;
}
