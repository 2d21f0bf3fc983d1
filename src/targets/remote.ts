// A server at a URL, as `install`, `doctor`, `inspect` and `call` are given one.

import { inlined, type Server } from "../clients/shape.ts";
import { isSecret } from "../secrets/patterns.ts";
import { refuseMask } from "../secrets/redact.ts";
import { type ServerEntry, VARIABLE_NAME } from "../server/entry.ts";
import { CliError, UsageError } from "../util/errors.ts";
import type { Host } from "../util/host.ts";
import type { Pair } from "../util/options.ts";

export interface RemoteFlags {
  env?: Pair[];
  header?: Pair[];
  tokenEnv?: string;
}

export const isUrl = (typed = "") => /^\s*https?:\/\//i.test(typed);

export function refuseRemoteFlags({ header, tokenEnv }: RemoteFlags): void {
  if (!header && !tokenEnv) return;
  throw new UsageError("--header and --token-env go with a URL.", "A local server takes --env.");
}

/** No error repeats the URL, which may hold a key. */
export function remoteServer(typed: string, { env, header = [], tokenEnv }: RemoteFlags): Server {
  refuseMask("The URL", typed);
  const url = typed.trim().replace(/^https?:/i, (scheme) => scheme.toLowerCase());
  if (!/^https?:\/\/\S+$/.test(url) || !URL.canParse(url)) {
    throw new UsageError("That is not a whole URL that starts with https:// or http://.");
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
    entry: { url, headers: Object.fromEntries(header) },
    references: tokenEnv ? { Authorization: { variable: tokenEnv, bearer: true } } : {},
  };
}

/** The entry with this shell's value in place of each variable that it refers to. */
export function withVariableValues(server: Server, { env }: Host, hint?: string): ServerEntry {
  return inlined(server, (variable) => {
    const value = env[variable]?.trim();
    if (value) return value;
    throw new CliError("token-unset", `${variable} is not set, so the server cannot be tried.`, {
      hint,
    });
  });
}
