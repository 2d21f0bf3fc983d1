import type { Command } from "commander";
import type { Runtime } from "./host.ts";
import type { Ui } from "./ui.ts";

export interface Context extends Runtime {
  ui: Ui;
  /** The words after `--`, for commands that take a server's command line. */
  commandLine: string[];
}

/** What `--json` prints. `ok: false` exits 1. */
export interface Report {
  ok: boolean;
  [field: string]: unknown;
}

/** Makes a commander action of a function that takes the arguments, then the flags. */
export type Act = <Args extends unknown[]>(
  run: (context: Context, ...args: Args) => Promise<Report>,
) => (...args: unknown[]) => Promise<void>;

/** What each file in this folder that is a command exports as `define`. */
export type Define = (command: Command, act: Act) => void;
