import { basename } from "node:path";
import { entriesOf } from "../../clients/entries.ts";
import type { ConfigReading } from "../../clients/inventory.ts";
import { type ConfigLocation, knownLocationsOf, labelsOf } from "../../clients/locations.ts";
import { flattened, URL_KEYS } from "../../clients/shape.ts";
import type { Config } from "../../config/config.ts";
import { type Inventory, settingsAt } from "../../targets/inventory.ts";
import { isFields, own } from "../../util/json.ts";
import { listed, shownPath } from "../../util/text.ts";
import { error, type Finding, warning } from "../finding.ts";

/** A fault of a whole file, or of an entry in it that the client never sees. */
export interface FileFinding extends Finding {
  server?: string;
  /** Set where writing the file again, as it is, cures it. */
  rewrite?: Config;
}

const SERVER_TABLE = /^(mcp[_-]?servers?|context_servers|servers|mcp)$/i;

export async function fileFindings(
  reading: ConfigReading,
  inventory: Inventory,
): Promise<FileFinding[]> {
  const { locations, config } = reading;
  const [location] = locations;
  if (location.status === "ignored")
    return config ? unreadEntries(location, config, inventory) : [];
  if (!config) {
    const { code, message } = reading.error;
    const fix =
      code !== "config-invalid"
        ? "Make it a file that you can read."
        : /backslash/.test(message)
          ? "In a Windows path, double each backslash or use forward slashes."
          : "Correct that line. Until then the client loads no server from this file.";
    return [error("config-invalid", message, fix)];
  }
  return [...rejectedSyntax(config), ...(await misplacedEntries(reading, config))];
}

function rejectedSyntax(config: Config): FileFinding[] {
  const { file, rejection, hasByteOrderMark, servers } = config;
  const findings: FileFinding[] = [];
  if (rejection)
    findings.push(
      error(
        "config-rejected",
        rejection.message,
        "Remove every comment and trailing comma that the client cannot read.",
      ),
    );
  const client = hasByteOrderMark && file.rejectedBy?.["a byte-order mark"];
  if (client) {
    const message = `${file.path} begins with a byte-order mark, which ${client} cannot read.`;
    const rewrite = Object.values(servers).some(isFields) ? config : undefined;
    const fix = 'Save it as UTF-8 without a byte-order mark ("BOM").';
    findings.push({ ...error("config-rejected", message, fix), rewrite });
  }
  return findings;
}

function looksLikeEntry(value: unknown): boolean {
  if (!isFields(value)) return false;
  const fields = flattened(value);
  return (
    Array.isArray(fields.command) ||
    ["command", ...URL_KEYS].some((key) => typeof fields[key] === "string")
  );
}

async function misplacedEntries(
  { locations }: ConfigReading,
  config: Config,
): Promise<FileFinding[]> {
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
  // Cline copies its old file once and leaves it, so what is only there may have been removed since.
  const found = client.id === "cline" ? warning : error;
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
