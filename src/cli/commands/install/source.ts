import { existsSync } from "node:fs";
import { isAbsolute } from "node:path";
import type { Server } from "../../../clients/shape.ts";
import { openProject } from "../../../project/open.ts";
import type { Watch } from "../../../relay/command.ts";
import { refuseMask } from "../../../secrets/redact.ts";
import { commandEntry } from "../../../server/command-line.ts";
import type { ServerEntry, StdioEntry } from "../../../server/entry.ts";
import { refuseRemoteFlags, remoteServer } from "../../../targets/remote.ts";
import { CliError, UsageError } from "../../../util/errors.ts";
import type { CliContext } from "../../command.ts";
import { portableCommandEntry, portableProjectEntry } from "../../portable.ts";
import { askForMissingSecrets, secretsAmongVariables } from "../../project-secrets.ts";
import { ensurePrepared } from "../../steps.ts";
import { watchOfCommand, watchOfProject } from "../../watch.ts";
import type { InstallFlags } from "./options.ts";

/** What is being registered: a project, a command line or a URL. */
export interface Source {
  /** The project's name, where there is a project. */
  name?: string;
  references?: Server["references"];
  /** Those of `--env` that its project declares as secrets. */
  secretNames?: string[];
  entry(): Promise<ServerEntry>;
  /** For a local server: that entry, with a program that any machine finds on its PATH. */
  portable?(entry: StdioEntry): StdioEntry;
  /** For a local server: what `--watch` watches. */
  watch?(entry: StdioEntry): Watch;
  /** Installs what is missing, and says whether anything was. */
  prepare?(): Promise<boolean>;
}

export async function sourceOf(
  context: CliContext,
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
    const entry = await commandEntry(context, env);
    return {
      entry: async () => entry,
      watch: () => watchOfCommand(entry, host),
      portable: () => portableCommandEntry(commandLine[0] ?? "", entry, env),
    };
  }

  const project = openProject(dir ?? ".", host);
  return {
    secretNames: project.record && flags.env && secretsAmongVariables(context, project, flags),
    name: project.name,
    async entry() {
      const entry = await project.entry(context);
      return { ...entry, env: { ...entry.env, ...env } };
    },
    watch: (entry) => watchOfProject(project, entry),
    portable: (entry) => portableProjectEntry(project, entry),
    async prepare() {
      const wasReady = project.isReady();
      await ensurePrepared(context, project);
      if (project.record) {
        await askForMissingSecrets(context, project, Object.keys(env));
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
