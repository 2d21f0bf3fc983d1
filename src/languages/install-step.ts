import { CliError } from "../util/errors.ts";
import type { Runtime, Variables } from "../util/host.ts";
import { findOnPath } from "../util/path-lookup.ts";
import { runProcess } from "../util/process.ts";

const UNREACHABLE =
  /ENOTFOUND|ECONNREFUSED|ECONNRESET|ETIMEDOUT|EAI_AGAIN|ENETUNREACH|Connection ?refused|failed to fetch|NewConnectionError|dns error|network connection/i;
const NO_ANSWER = /network timeout|E(IDLE|CONNECTION|RESPONSE)TIMEOUT|(operation|read) timed out/i;
const UNTRUSTED =
  /SELF_SIGNED_CERT|UNABLE_TO_(GET_ISSUER|VERIFY_LEAF)|invalid peer certificate|CERTIFICATE_VERIFY_FAILED/;
const TOO_NEW = /with a date before|minimum-?release-?age|exclude-newer|quarantined/i;

/** How long a registry may stay silent. With one retry, an install gives up in twice that. */
export const SILENCE_SECONDS = 15;

const AGE_VARIABLES: Record<string, string> = {
  npm: "npm_config_min_release_age=14",
  pnpm: "pnpm_config_minimum_release_age=20160 (before pnpm 11, npm_config_minimum_release_age)",
  uv: 'UV_EXCLUDE_NEWER="14 days"',
};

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
  const { code, cause, hint } = explain(command, output);
  throw new CliError(code, `${label} ${cause}.`, { output, hint });
}

function explain(command: string, output: string): { code: string; cause: string; hint?: string } {
  if (UNTRUSTED.test(output)) {
    return {
      code: "registry-unreachable",
      cause: "does not trust its package registry's certificate",
      hint: "Name a PEM file with your company's or proxy's authority in NODE_EXTRA_CA_CERTS for Node, SSL_CERT_FILE for uv, or PIP_CERT for pip.",
    };
  }
  if (NO_ANSWER.test(output)) {
    return {
      code: "registry-unreachable",
      cause: "got no answer from its package registry",
      hint: "Check the registry's address and HTTPS_PROXY. If it is only slow, raise npm's fetch-timeout, UV_HTTP_TIMEOUT or PIP_TIMEOUT.",
    };
  }
  if (UNREACHABLE.test(output))
    return { code: "registry-unreachable", cause: "could not reach its package registry" };
  if (!TOO_NEW.test(output)) return { code: "install-failed", cause: "failed" };
  const variable = AGE_VARIABLES[command];
  const how = variable ? `: set ${variable} in this shell first` : "";
  return {
    code: "release-too-new",
    cause: "refused a version that is newer than your release-age policy allows",
    hint: `Generated projects pin versions that are at least 14 days old. Wait until they meet the policy, or lower it to 14 days if you may${how}.`,
  };
}
