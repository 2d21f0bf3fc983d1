import { basename } from "node:path";
import { entriesOf } from "../clients/entries.ts";
import type { Reading } from "../clients/inventory.ts";
import { knownPlacesOf, labelsOf, type Place } from "../clients/places.ts";
import { flattened, URL_KEYS } from "../clients/shape.ts";
import type { Config } from "../config/config.ts";
import { isFields, own } from "../config/format.ts";
import { listed, shownPath } from "../ui/text.ts";
import { error, type Fault, warning } from "./finding.ts";
import type { Inventory } from "./registered.ts";
import { settingsAt } from "./registered.ts";

/** A fault of a whole file, or of an entry in it that the client never sees. */
export interface FileFault extends Fault {
  server?: string;
  /** Set where writing the file again, as it is, cures it. */
  rewrite?: Config;
}

const SERVER_TABLE = /^(mcp[_-]?servers?|context_servers|servers|mcp)$/i;

export async function fileFaults(reading: Reading, inventory: Inventory): Promise<FileFault[]> {
  const { places, config } = reading;
  const [place] = places;
  if (place.status === "ignored") return config ? unreadEntries(place, config, inventory) : [];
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

function rejectedSyntax(config: Config): FileFault[] {
  const { file, rejection, hasByteOrderMark, servers } = config;
  const faults: FileFault[] = [];
  if (rejection)
    faults.push(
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
    faults.push({ ...error("config-rejected", message, fix), rewrite });
  }
  return faults;
}

function looksLikeEntry(value: unknown): boolean {
  if (!isFields(value)) return false;
  const fields = flattened(value);
  return (
    Array.isArray(fields.command) ||
    ["command", ...URL_KEYS].some((key) => typeof fields[key] === "string")
  );
}

async function misplacedEntries({ places }: Reading, config: Config): Promise<FileFault[]> {
  const [{ path, table, innerTable }] = places;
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
          `The entry is ${position}, and for ${listed(labelsOf(places))} only "${wanted}" counts.`,
          `Move it under "${wanted}".`,
        ),
      })),
  );
}

function unreadEntries(place: Place, config: Config, { where, entries }: Inventory): FileFault[] {
  const { client, scope } = place;
  const read = knownPlacesOf(client, scope, where).find(({ status }) => !status)?.path ?? "";
  const isAlsoRead = (name: string) =>
    entries.some((other) => other.name === name && other.place.client.id === client.id);
  // Cline copies its old file once and leaves it, so what is only there may have been removed since.
  const found = client.id === "cline" ? warning : error;
  return Object.keys(entriesOf(config, place))
    .filter((name) => !isAlsoRead(name))
    .map((server) => ({
      server,
      ...found(
        "file-not-read",
        `${client.label} does not read servers from ${shownPath(place.path, where.host)}.`,
        `Move the entry to ${shownPath(read, where.host)}, or delete it.`,
      ),
    }));
}
