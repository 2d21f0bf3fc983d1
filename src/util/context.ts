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
