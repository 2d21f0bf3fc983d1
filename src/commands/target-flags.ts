// Apart from target.ts, so that `--help` loads nothing that starts a server.

import { Option } from "commander";
import {
  clientFlag,
  envFlag,
  type RegisterFlags,
  type RemoteFlags,
  remoteFlags,
  scopeFlag,
} from "../cli/options.ts";
import { UsageError } from "../util/errors.ts";

export interface TargetFlags extends Pick<RegisterFlags, "client" | "scope">, RemoteFlags {
  /** In milliseconds. */
  timeout?: number;
  wire?: boolean;
}

export const TARGET = "a project's folder or script, a registered name, or a URL";
/** For a start, a little longer than most clients wait, so that slow can be told from hung. */
export const WAIT_SECONDS = { start: 35, call: 60 };
const LONGEST_TIMEOUT_S = 86_400;

export const wireFlag = () => new Option("--wire", "show the JSON-RPC traffic on stderr");

export const targetFlags = (defaultSeconds: number) => [
  clientFlag("only entries in these"),
  scopeFlag("only entries in the user, project or local scope"),
  envFlag(),
  ...remoteFlags(),
  new Option(
    "--timeout <seconds>",
    `how long to wait for a server (default: ${defaultSeconds})`,
  ).argParser(parseSeconds),
];

function parseSeconds(typed: string): number {
  const seconds = Number(typed.replace(/s\s*$/i, ""));
  if (seconds > 0 && seconds <= LONGEST_TIMEOUT_S) return seconds * 1000;
  throw new UsageError(`--timeout takes a number of seconds, up to ${LONGEST_TIMEOUT_S}.`);
}
