import { CliError } from "../util/errors.ts";
import type { Runtime, Variables } from "../util/host.ts";
import { findOnPath } from "../util/path-lookup.ts";
import { runProcess } from "../util/process.ts";

const UNREACHABLE =
  /ENOTFOUND|ECONNREFUSED|ECONNRESET|ETIMEDOUT|EAI_AGAIN|ENETUNREACH|Connection ?refused|failed to fetch|NewConnectionError|dns error|network connection/i;

export function requireTool(name: string, { host }: Runtime): void {
  if (findOnPath(name, host)) return;
  throw new CliError("package-manager-missing", `${name} was not found on the PATH.`, {
    hint: `Install ${name}, then run this again.`,
  });
}

/** Runs one step of a dependency install, and throws with the end of its output if it fails. */
export async function installStep(
  [command = "", ...args]: string[],
  runtime: Runtime,
  options: { cwd: string; env?: Variables; label?: string },
): Promise<void> {
  const { ok, output } = await runProcess(command, args, runtime, options);
  if (ok) return;
  const label = options.label ?? `${command} ${args[0]}`;
  const [code, cause] = UNREACHABLE.test(output)
    ? ["registry-unreachable", "could not reach its package registry"]
    : ["install-failed", "failed"];
  throw new CliError(code, `${label} ${cause}.`, {
    output,
  });
}
