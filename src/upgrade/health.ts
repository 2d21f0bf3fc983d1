// What works in a project, to compare before and after an upgrade.

import type { Project } from "../languages/language.ts";
import { verifyServer } from "../mcp/verify.ts";
import { hasHttp } from "../project/http-settings.ts";
import { CliError } from "../util/errors.ts";
import type { Runtime } from "../util/host.ts";
import { runProcess } from "../util/process.ts";
import { listed } from "../util/text.ts";

export interface Health {
  /** Absent where the server does not answer. */
  tools?: string[];
  failures: Partial<Record<"server" | "http" | "types", CliError>>;
}

export async function checkHealth(
  project: Project,
  runtime: Runtime,
  { withTypes }: { withTypes: boolean },
): Promise<Health> {
  const { httpBuild, typeCheck } = project.language.plumbing;
  const health: Health = { failures: {} };
  const failureOf = async ([command = "", ...args]: string[], message: string) => {
    const { ok, output } = await runProcess(command, args, runtime, { cwd: project.dir });
    return ok ? undefined : new CliError("upgrade-failed", message, { output });
  };
  const entry = await project.entry(runtime);
  try {
    health.tools = (await verifyServer(entry, runtime)).tools;
  } catch (error) {
    runtime.signal.throwIfAborted();
    if (!(error instanceof CliError)) throw error;
    health.failures.server = error;
  }
  if (hasHttp(project))
    health.failures.http = await failureOf(
      [entry.command, ...httpBuild(project)],
      "The HTTP server does not build.",
    );
  if (withTypes)
    health.failures.types = await failureOf(
      [entry.command, ...typeCheck(project)],
      "The type check fails.",
    );
  return health;
}

/** The server must answer with all of its tools, and whatever else worked must still work. */
export function regression(before: Health, after: Health): CliError | undefined {
  if (after.failures.server) return after.failures.server;
  const lost = before.tools?.filter((name) => !after.tools?.includes(name)) ?? [];
  if (lost.length > 0)
    return new CliError("upgrade-failed", `The server no longer lists ${listed(lost)}.`);
  const broken = (["http", "types"] as const).find(
    (check) => after.failures[check] && !before.failures[check],
  );
  return broken && after.failures[broken];
}
