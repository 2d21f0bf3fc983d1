import { existsSync } from "node:fs";
import { isAbsolute } from "node:path";
import type { Server } from "../../../clients/shape.ts";
import type { InstallFlags } from "../../../commands/install.ts";
import type { Project } from "../../../languages/project.ts";
import type { ServerEntry } from "../../../server/entry.ts";
import { refuseRemoteFlags, remoteServer } from "../../../targets/remote.ts";
import type { Context } from "../../../util/context.ts";
import { CliError, UsageError } from "../../../util/errors.ts";
import { refuseMask } from "../../options.ts";

/** What is being registered: a project, a command line or a URL. */
export interface Source {
  /** The project's name, where there is a project. */
  name?: string;
  references?: Server["references"];
  /** Those of `--env` that its project declares as secrets. */
  secretNames?: string[];
  entry(): Promise<ServerEntry>;
  /** Installs what is missing, and says whether anything was. */
  prepare?(): Promise<boolean>;
}

async function secretNamesIn(context: Context, project: Project, flags: InstallFlags) {
  const [{ targetOf }, { secretsAmongVariables }] = await Promise.all([
    import("../../../generate/open.ts"),
    import("../../../addons/secret-values.ts"),
  ]);
  return secretsAmongVariables(context, targetOf(project, context.host), flags);
}

export async function sourceOf(
  context: Context,
  dir: string | undefined,
  flags: InstallFlags,
): Promise<Source> {
  const { host, commandLine } = context;
  if ([dir, flags.url, commandLine[0]].filter((given) => given !== undefined).length > 1) {
    throw new UsageError("Give only one of a folder, --url and -- COMMAND.");
  }
  if (flags.url !== undefined) {
    const { entry, references } = remoteServer(flags.url, flags);
    return { references, entry: async () => entry };
  }
  refuseRemoteFlags(flags);
  refuseMask("The command line", commandLine.join(" "));
  const env = Object.fromEntries(flags.env ?? []);
  if (commandLine.length > 0) {
    const { commandEntry } = await import("../../../server/command-line.ts");
    const entry = await commandEntry(context, env);
    return { entry: async () => entry };
  }

  const { openProject } = await import("../../../project/open.ts");
  const project = openProject(dir ?? ".", host);
  return {
    secretNames: project.record && flags.env && (await secretNamesIn(context, project, flags)),
    name: project.name,
    async entry() {
      const entry = await project.entry(context);
      return { ...entry, env: { ...entry.env, ...env } };
    },
    async prepare() {
      const wasReady = project.isReady();
      await (await import("../../steps.ts")).ensurePrepared(context, project);
      if (project.record) {
        await (await import("../../../addons/secret-values.ts")).askForMissingSecrets(
          context,
          project,
          Object.keys(env),
        );
      }
      const { command, args } = await project.entry(context);
      const missing = [command, ...args].find((path) => isAbsolute(path) && !existsSync(path));
      if (!missing) return !wasReady;
      throw new CliError("not-found", `There is no file ${missing}.`, {
        hint: "Build the project, or give the path of the server's script in place of the folder.",
      });
    },
  };
}
