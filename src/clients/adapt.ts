import { isAbsolute } from "node:path";
import { isHttp, type ServerEntry, type StdioEntry } from "../server/entry.ts";
import { CliError } from "../util/errors.ts";
import type { Fields } from "../util/json.ts";
import { type GivenServer, withoutSecrets } from "./committed.ts";
import { unsafeTextIn } from "./expansion.ts";
import type { ConfigLocation, SharedLocation } from "./locations.ts";
import { portableEntry } from "./portable.ts";
import type { ConfigRoots } from "./roots.ts";
import { inlined, toFields, valuesOf } from "./shape.ts";

const GIVE_VALUE = "Use --scope user, and give the value with --env or --header.";
const GIVE_TOKEN =
  'To store the token there, pass --header "Authorization=Bearer TOKEN" in place of --token-env.';

/** A server in one client's form. */
interface Adapted {
  fields: Fields;
  /** Variables that must be set where the client runs. */
  variables: string[];
}

/** Throws where a client cannot take the server, or would not start it as given. */
export function adapt(
  name: string,
  given: GivenServer,
  locations: SharedLocation,
  roots: ConfigRoots,
): Adapted {
  const [location] = locations;
  const { shape, expansion, wslDistro } = location;
  const server = withoutSecrets(name, given, location, roots);
  if (given.portable && !isHttp(server.entry)) {
    server.entry = portableEntry(server.entry, given.portable, location, roots);
  }
  const root = given.portable && location.client.portableRoot;
  const ownVariable = typeof root === "object" ? root.variable : "";
  for (const reader of locations) {
    refuseUnsupported(server.entry, reader);
    refuseExpandable(server.entry, reader, roots.host.platform, ownVariable);
  }
  const variables = Object.values(server.references).map(({ variable }) => variable);
  if (shape.namesVariables) return { fields: toFields(server, shape), variables };

  const entry = inlined(server, (variable) => {
    if (expansion.reference) return expansion.reference(variable);
    throw new CliError(
      "no-variable-reference",
      `${expansion.skippedBy ?? location.client.label} cannot take ${variable} from the environment, so the secret itself would have to be in ${location.path}.`,
      { hint: location.scope === "user" && isHttp(server.entry) ? GIVE_TOKEN : GIVE_VALUE },
    );
  });
  const launched = wslDistro && !isHttp(entry) ? throughWsl(entry, wslDistro) : entry;
  return { fields: toFields({ entry: launched, references: {} }, shape), variables };
}

function refuseUnsupported(entry: ServerEntry, { client, shape }: ConfigLocation): void {
  if (isHttp(entry) && !shape.http) {
    throw new CliError("unsupported", `${client.label}'s config file cannot hold a URL.`, {
      hint: "Add the URL in the app, under Settings, Connectors, and leave this client out.",
    });
  }
  if (!isHttp(entry) && entry.cwd && !shape.honoursCwd) {
    throw new CliError("unsupported", `${client.label} cannot start a server in a given folder.`);
  }
}

function refuseExpandable(
  entry: ServerEntry,
  location: ConfigLocation,
  platform: NodeJS.Platform,
  ownVariable: string,
): void {
  const line = isHttp(entry)
    ? [["The URL", entry.url]]
    : [
        ["The command's path", entry.command],
        ["The working folder", entry.cwd],
        ...entry.args.map((arg, index) => [`Argument ${index + 1}`, arg]),
      ];
  const values = Object.entries(valuesOf(entry)).map(([key, text]) => [
    `The value of ${key}`,
    text,
  ]);
  for (const [part, text = ""] of [...line, ...values]) {
    const found = unsafeTextIn(text.replace(ownVariable, ""), location.expansion, platform);
    if (!found) continue;
    throw new CliError(
      "would-expand",
      `${part} holds "${found}", which ${location.client.label} would expand as a variable. It has no way to escape that.`,
      {
        hint: expansionHint(entry, text),
      },
    );
  }
}

function expansionHint(entry: ServerEntry, text: string): string {
  if (isHttp(entry)) return "Percent-encode it in a URL. Give a token with --token-env.";
  if (isAbsolute(text)) return "Rename the folder.";
  return "Keep the value in a file that the server reads, such as .env.";
}

/** WSLENV names the variables that cross over, which keeps their values off the command line. */
function throughWsl({ command, args, env }: StdioEntry, distro: string): StdioEntry {
  const names = Object.keys(env).sort().join(":");
  return {
    command: "wsl.exe",
    args: ["-d", distro, "-e", command, ...args],
    env: names ? { ...env, WSLENV: names } : env,
  };
}
