// A server that ended before it answered, and ways to look around it.

import { dirname, isAbsolute, resolve } from "node:path";
import { findUp, isFile } from "../files.ts";
import type { Runtime } from "../host.ts";
import type { Surroundings } from "../probe/environment.ts";
import { run } from "../processes.ts";
import { mainPathOf } from "./path-rules.ts";
import type { LocalSubject } from "./subject.ts";

export interface Crash {
  subject: LocalSubject;
  /** The end of its stderr, and its stray lines. */
  said: string;
  runtime: Runtime;
  /** Starts it again, and says whether it answers. */
  worksWith(change: Partial<Surroundings>): Promise<boolean>;
}

const VERSION_TIMEOUT_MS = 5000;

export function scriptOf({ entry, surroundings }: LocalSubject): string | undefined {
  const path = mainPathOf(entry) ?? entry.args.find((arg) => isAbsolute(arg) && isFile(arg));
  return path && resolve(entry.cwd ?? surroundings.cwd, path);
}

/** The nearest `name` beside or above the server's script. */
export function nearScript(subject: LocalSubject, name: string): string | undefined {
  const script = scriptOf(subject);
  return script && findUp(isFile(script) ? dirname(script) : script, name);
}

export async function versionOf({ subject, runtime }: Crash, program: RegExp): Promise<number[]> {
  const { command, env } = subject.entry;
  if (!program.test(command)) return [];
  const { cwd, env: inherited } = subject.surroundings;
  const host = { ...runtime.host, cwd, env: { ...inherited, ...env } };
  const signal = AbortSignal.any([runtime.signal, AbortSignal.timeout(VERSION_TIMEOUT_MS)]);
  const { output = "" } = await run(command, ["--version"], { host, signal }).catch(() => {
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
