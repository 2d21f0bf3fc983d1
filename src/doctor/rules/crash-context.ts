// A server that ended before it answered, and ways to look around it.

import { dirname, isAbsolute, resolve } from "node:path";
import type { LaunchEnvironment } from "../../server/environment.ts";
import type { LocalTarget } from "../../targets/target.ts";
import { findUp, isFile } from "../../util/files.ts";
import type { Runtime } from "../../util/host.ts";
import { runProcess } from "../../util/process.ts";
import { mainPathOf } from "./paths.ts";

export interface Crash {
  target: LocalTarget;
  /** The end of its stderr, and its stray lines. */
  output: string;
  runtime: Runtime;
  /** Starts it again, and says whether it answers. */
  worksWith(change: Partial<LaunchEnvironment>): Promise<boolean>;
}

const VERSION_TIMEOUT_MS = 5000;

export function scriptOf({ entry, environment }: LocalTarget): string | undefined {
  const path = mainPathOf(entry) ?? entry.args.find((arg) => isAbsolute(arg) && isFile(arg));
  return path && resolve(entry.cwd ?? environment.cwd, path);
}

/** The nearest `name` beside or above the server's script. */
export function nearScript(target: LocalTarget, name: string): string | undefined {
  const script = scriptOf(target);
  return script && findUp(isFile(script) ? dirname(script) : script, name);
}

export async function versionOf({ target, runtime }: Crash, program: RegExp): Promise<number[]> {
  const { command, env } = target.entry;
  if (!program.test(command)) return [];
  const { cwd, env: inherited } = target.environment;
  const host = { ...runtime.host, cwd, env: { ...inherited, ...env } };
  const signal = AbortSignal.any([runtime.signal, AbortSignal.timeout(VERSION_TIMEOUT_MS)]);
  const { output = "" } = await runProcess(command, ["--version"], { host, signal }).catch(() => {
    runtime.signal.throwIfAborted();
    return { output: undefined };
  });
  return (
    output
      .match(/^(?:v|Python )(\d+)\.(\d+)/)
      ?.slice(1)
      .map(Number) ?? []
  );
}
