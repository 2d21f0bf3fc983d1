import { existsSync } from "node:fs";
import { isAbsolute } from "node:path";
import { isSecret } from "../clients/secrets.ts";
import type { Server } from "../clients/shape.ts";
import type { ServerEntry } from "../entry.ts";
import { CliError, UsageError } from "../errors.ts";
import type { Context } from "./command.ts";
import type { InstallFlags } from "./install.ts";
import { refuseMask, VARIABLE_NAME } from "./register-flags.ts";

/** What is being registered: a project, a command line or a URL. */
export interface Source {
  /** The project's name, where there is a project. */
  name?: string;
  references?: Server["references"];
  entry(): Promise<ServerEntry>;
  /** Installs what is missing, and says whether anything was. */
  prepare?(): Promise<boolean>;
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
  refuseMask("The command line", [flags.url, ...commandLine].join(" "));
  if (flags.url !== undefined) return remoteSource(flags.url, flags);
  if (flags.header || flags.tokenEnv) {
    throw new UsageError("--header and --token-env go with --url.", "A local server takes --env.");
  }
  const env = Object.fromEntries(flags.env ?? []);
  if (commandLine.length > 0) {
    const { commandEntry } = await import("./install-command.ts");
    const entry = await commandEntry(context, env);
    return { entry: async () => entry };
  }

  const { openProject } = await import("../languages/open.ts");
  const project = openProject(dir ?? ".", host);
  if (project.record && flags.env && flags.scope === "project") {
    (await import("./secrets.ts")).refuseDeclaredSecrets(context, project, Object.keys(env));
  }
  return {
    name: project.name,
    async entry() {
      const entry = await project.entry(context);
      return { ...entry, env: { ...entry.env, ...env } };
    },
    async prepare() {
      const wasReady = project.isReady();
      await (await import("./steps.ts")).ensurePrepared(context, project);
      if (project.record) {
        await (await import("./secrets.ts")).askForMissingSecrets(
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

function remoteSource(typed: string, { env, header = [], tokenEnv }: InstallFlags): Source {
  const url = typed.trim().replace(/^https?:/i, (scheme) => scheme.toLowerCase());
  if (!/^https?:\/\/\S+$/.test(url) || !URL.canParse(url)) {
    throw new UsageError("--url takes a whole address that starts with https:// or http://.");
  }
  const { username, password } = new URL(url);
  if (username || password) {
    throw new UsageError(
      "Clients do not accept a user name or password in a URL.",
      "Pass --header or --token-env instead.",
    );
  }
  if (env) {
    throw new UsageError("--env does not reach a remote server.", "Pass --header or --token-env.");
  }
  if (tokenEnv !== undefined && (!VARIABLE_NAME.test(tokenEnv) || isSecret("", tokenEnv))) {
    throw new UsageError("--token-env takes a variable's name, such as API_TOKEN, not its value.");
  }
  const names = [...header.map(([name]) => name), ...(tokenEnv ? ["Authorization"] : [])];
  const twice = names.find(
    (name, index) => names.findIndex((other) => other.toLowerCase() === name.toLowerCase()) < index,
  );
  if (twice) throw new UsageError(`The header ${twice} is given twice.`);
  return {
    references: tokenEnv ? { Authorization: { variable: tokenEnv, bearer: true } } : {},
    entry: async () => ({ url, headers: Object.fromEntries(header) }),
  };
}
