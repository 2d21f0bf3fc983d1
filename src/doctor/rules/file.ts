import { basename } from "node:path";
import { entriesOf } from "../../clients/entries.ts";
import type { ConfigReading } from "../../clients/inventory.ts";
import { type ConfigLocation, knownLocationsOf, labelsOf } from "../../clients/locations.ts";
import { settingsAt } from "../../clients/settings.ts";
import { flattened, URL_KEYS } from "../../clients/shape.ts";
import type { Config } from "../../config/config.ts";
import type { Inventory } from "../../targets/inventory.ts";
import type { CliError } from "../../util/errors.ts";
import { isFields, own } from "../../util/json.ts";
import { listed, shownPath } from "../../util/text.ts";
import { error, type Finding, warning } from "../finding.ts";
import { allFindings, type Rule } from "../rule.ts";

/** A finding about a whole file, or an entry in it that the client never sees. */
interface FileFinding extends Finding {
  server?: string;
  /** Set where rewriting the file with the same content fixes the problem. */
  rewrite?: Config;
}

const SERVER_TABLE = /^(mcp[_-]?servers?|context_servers|servers|mcp)$/i;

interface FileInput {
  reading: ConfigReading;
  config: Config;
}

/** For a file that its client reads, and that parses. */
const FILE_RULES: Rule<FileInput, FileFinding>[] = [
  rejectedSyntax,
  byteOrderMark,
  misplacedEntries,
];

export async function fileFindings(
  reading: ConfigReading,
  inventory: Inventory,
): Promise<FileFinding[]> {
  const { config } = reading;
  const [location] = reading.locations;
  if (location.status === "ignored")
    return config ? unreadEntries(location, config, inventory) : [];
  if (!config) return [error("config-invalid", reading.error.message, fixFor(reading.error))];
  return allFindings(FILE_RULES, { reading, config });
}

function fixFor({ code, message }: CliError): string {
  if (code !== "config-invalid") return "Make it a file that you can read.";
  if (/backslash/.test(message))
    return "In a Windows path, double each backslash or use forward slashes.";
  return "Correct that line. Until then the client loads no server from this file.";
}

function rejectedSyntax({ config: { rejection } }: FileInput) {
  const fix = "Remove every comment and trailing comma that the client cannot read.";
  return rejection && error("config-rejected", rejection.message, fix);
}

function byteOrderMark({ config }: FileInput): FileFinding | undefined {
  const { file, hasByteOrderMark, servers } = config;
  const client = hasByteOrderMark && file.rejectedBy?.["a byte-order mark"];
  if (!client) return undefined;
  const message = `${file.path} begins with a byte-order mark, which ${client} cannot read.`;
  const rewrite = Object.values(servers).some(isFields) ? config : undefined;
  const fix = 'Save it as UTF-8 without a byte-order mark ("BOM").';
  return { ...error("config-rejected", message, fix), rewrite };
}

function looksLikeEntry(value: unknown): boolean {
  if (!isFields(value)) return false;
  const fields = flattened(value);
  return (
    Array.isArray(fields.command) ||
    ["command", ...URL_KEYS].some((key) => typeof fields[key] === "string")
  );
}

async function misplacedEntries({
  reading: { locations },
  config,
}: FileInput): Promise<FileFinding[]> {
  const [{ path, table, innerTable }] = locations;
  const [wanted = "", inner] = table;
  if (inner !== undefined) return [];
  const top = await settingsAt(path);
  const tables = Object.entries(top).filter(([key]) => key !== wanted && SERVER_TABLE.test(key));
  const candidates: [string, unknown][] = [
    ...tables.map(([key, value]): [string, unknown] => [`under "${key}"`, value]),
    ['under "mcp.servers"', !innerTable && own(top.mcp, "servers")],
    // Other files hold all sorts of settings, some of them with a command.
    ["at the top level", /mcp|claude_desktop/.test(basename(path)) && top],
  ];
  return candidates.flatMap(([position, entries]) =>
    Object.entries(isFields(entries) ? entries : {})
      .filter(([name, raw]) => looksLikeEntry(raw) && own(config.servers, name) === undefined)
      .map(([server]) => ({
        server,
        ...error(
          "config-wrong-key",
          `The entry is ${position}, and for ${listed(labelsOf(locations))} only "${wanted}" counts.`,
          `Move it under "${wanted}".`,
        ),
      })),
  );
}

function unreadEntries(
  location: ConfigLocation,
  config: Config,
  { roots, entries }: Inventory,
): FileFinding[] {
  const { client, scope } = location;
  const read = knownLocationsOf(client, scope, roots).find(({ status }) => !status)?.path ?? "";
  const isAlsoRead = (name: string) =>
    entries.some((other) => other.name === name && other.location.client.id === client.id);
  const found = client.leavesMigratedFile ? warning : error;
  return Object.keys(entriesOf(config, location))
    .filter((name) => !isAlsoRead(name))
    .map((server) => ({
      server,
      ...found(
        "file-not-read",
        `${client.label} does not read servers from ${shownPath(location.path, roots.host)}.`,
        `Move the entry to ${shownPath(read, roots.host)}, or delete it.`,
      ),
    }));
}
