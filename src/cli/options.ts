import { CLIENT_IDS, SCOPES } from "../clients/ids.ts";
import { refuseMask } from "../secrets/redact.ts";
import { VARIABLE_NAME } from "../server/entry.ts";
import { UsageError } from "../util/errors.ts";
import {
  type FlagsOf,
  listOf,
  type OptionTable,
  oneOf,
  type Pair,
  repeated,
} from "../util/options.ts";

// The options that several commands share.
export const yesOption = { short: "-y", description: "ask nothing, and take the defaults" };
export const jsonOption = { description: "print the result as one JSON document" };
export const dryRunOption = { description: "show what would change, and write nothing" };
export const wireOption = { description: "show the JSON-RPC traffic on stderr" };
export const configOption = {
  value: "<file>",
  description: "use this file instead of the client's own",
};

export const clientOption = (purpose: string) => ({
  value: "<list>",
  description: `${purpose}: ${CLIENT_IDS.join(", ")}`,
  parse: listOf(oneOf("--client", CLIENT_IDS)),
});

export const scopeOption = (description: string) => ({
  value: "<scope>",
  description,
  parse: oneOf("--scope", SCOPES),
});

const envOption = {
  value: "<KEY=VALUE>",
  description: "a variable for the server; may be repeated",
  parse: repeated(parseVariable),
  format: (pairs: Pair[]) => pairs.map((pair) => pair.join("=")),
};

/** For the commands that register a server. */
export const REGISTER_OPTIONS = {
  client: clientOption("register it in these"),
  scope: scopeOption("user (the default), project or local"),
  portable: { description: "write a project entry that works in any clone" },
  watch: { description: "reload the server in the client each time a file is saved" },
  env: envOption,
  public: {
    value: "<name>",
    description: "a variable, header, flag or value that is not secret; may be repeated",
    parse: repeated(String),
    format: (names: string[]) => names,
  },
  force: { description: "replace a different entry of the same name" },
} satisfies OptionTable;

export type RegisterFlags = FlagsOf<typeof REGISTER_OPTIONS>;

export const REMOTE_OPTIONS = {
  header: {
    value: "<NAME=VALUE>",
    description: "for a URL, a header; may be repeated",
    parse: repeated(parseHeader),
  },
  tokenEnv: {
    value: "<VARIABLE>",
    description: "for a URL, the variable that holds a bearer token",
    parse: (typed: string) => typed.trim(),
  },
} satisfies OptionTable;

/** For the commands that start a server. */
export const targetOptions = (defaultSeconds: number) => ({
  client: clientOption("only entries in these"),
  scope: scopeOption("only entries in the user, project or local scope"),
  env: envOption,
  ...REMOTE_OPTIONS,
  timeout: {
    value: "<seconds>",
    description: `how long to wait for a server (default: ${defaultSeconds})`,
    parse: parseMilliseconds,
  },
});

const HEADER = /^([\w!#$%&'*+.^`|~-]+) *[=:] *([ -~]*)$/;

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

export const TARGET_HELP = "a project's folder or script, a registered name, or a URL";
/** Default timeouts. `start` is a little over most clients', to tell a slow server from a hung one. */
export const WAIT_SECONDS = { start: 35, call: 60 };
const LONGEST_TIMEOUT_S = 86_400;

function parseMilliseconds(typed: string): number {
  const seconds = Number(typed.replace(/s\s*$/i, ""));
  if (seconds > 0 && seconds <= LONGEST_TIMEOUT_S) return seconds * 1000;
  throw new UsageError(`--timeout takes a number of seconds, up to ${LONGEST_TIMEOUT_S}.`);
}
