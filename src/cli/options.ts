// Apart from register.ts, so that `--help` loads nothing that reads a config.

import { Option } from "commander";
import { CLIENT_IDS, type ClientId, SCOPES, type Scope } from "../clients/ids.ts";
import { MASK } from "../secrets/redact.ts";
import { UsageError } from "../util/errors.ts";
import { listOf, oneOf, repeated } from "../util/options.ts";

const HEADER = /^([\w!#$%&'*+.^`|~-]+) *[=:] *([ -~]*)$/;

export type Pair = [name: string, value: string];

/** What the flags below parse to. */
export interface RegisterFlags {
  client?: ClientId[];
  scope?: Scope;
  env?: Pair[];
  public?: string[];
  force?: boolean;
}

export interface RemoteFlags extends Pick<RegisterFlags, "env"> {
  header?: Pair[];
  tokenEnv?: string;
}

export const VARIABLE_NAME = /^[A-Za-z_]\w*$/;

export const clientFlag = (purpose: string) =>
  new Option("--client <list>", `${purpose}: ${CLIENT_IDS.join(", ")}`).argParser(
    listOf(oneOf("--client", CLIENT_IDS)),
  );

export const scopeFlag = (description = "user (the default), project or local") =>
  new Option("--scope <scope>", description).argParser(oneOf("--scope", SCOPES));

export const envFlag = () =>
  new Option("--env <KEY=VALUE>", "a variable for the server; may be repeated").argParser(
    repeated(parseVariable),
  );

const publicFlag = () =>
  new Option(
    "--public <name>",
    "a variable, header, flag or value that is not secret; may be repeated",
  ).argParser(repeated(String));

export const forceFlag = (description = "replace a different entry of the same name") =>
  new Option("--force", description);

export const configFlag = () =>
  new Option("--config <file>", "use this file instead of the client's own");

/** `--header` and `--token-env`. */
export const remoteFlags = () => [
  new Option("--header <NAME=VALUE>", "for a URL, a header; may be repeated").argParser(
    repeated(parseHeader),
  ),
  new Option(
    "--token-env <VARIABLE>",
    "for a URL, the variable that holds a bearer token",
  ).argParser((typed) => typed.trim()),
];

/** `--client`, `--scope`, `--env`, `--public` and `--force`. */
export const registerFlags = () => [
  clientFlag("register it in these"),
  scopeFlag(),
  envFlag(),
  publicFlag(),
  forceFlag(),
];

/** A command that we printed may be pasted back with its mask still in it. */
export function refuseMask(what: string, text: string): void {
  if (!text.includes(MASK)) return;
  throw new UsageError(
    `${what} holds ${MASK}, which only stands for a secret.`,
    "Put the real value in its place.",
  );
}

function unmasked(flag: string, name: string, value: string): Pair {
  refuseMask(`${flag} ${name}`, value);
  return [name, value];
}

function parseVariable(typed: string): Pair {
  const [name = "", ...value] = typed.split("=");
  if (value.length > 0 && VARIABLE_NAME.test(name.trim()))
    return unmasked("--env", name.trim(), value.join("="));
  // What was typed may be the secret itself, so it is not repeated.
  throw new UsageError("--env takes KEY=VALUE, where KEY has only letters, digits and _.");
}

/** Takes curl's `NAME: VALUE` too. */
function parseHeader(typed: string): Pair {
  const [, name, value] = typed.trim().match(HEADER) ?? [];
  if (name && value !== undefined) return unmasked("--header", name, value);
  // What was typed may be the secret itself, so it is not repeated.
  throw new UsageError("--header takes NAME=VALUE, in ASCII and on one line.");
}
