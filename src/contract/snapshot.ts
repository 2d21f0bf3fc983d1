// The stored record of what a server offers. docs/contracts.md describes the format.

import { readFileSync } from "node:fs";
import type { Era } from "../mcp/era.ts";
import { CliError, causeOf, systemCodeOf } from "../util/errors.ts";
import { type Fields, isFields, own } from "../util/json.ts";

export const FORMAT = "mcp-contract";
const VERSION = 1;

/** Each list, with the field that identifies an item. */
export const KEYS = {
  tools: "name",
  resources: "uri",
  resourceTemplates: "uriTemplate",
  prompts: "name",
} as const;
export type ListName = keyof typeof KEYS;
export const LIST_NAMES = Object.keys(KEYS) as ListName[];

export type Offer = Record<ListName, Fields[]> & { instructions?: string };
export type Snapshot = Offer & { format: typeof FORMAT; version: number; era: Era };

export function snapshotOf(offer: Offer, era: Era): Snapshot {
  const list = (name: ListName) =>
    offer[name]
      // A resource's size and date change with its content.
      .map(({ size, annotations, ...rest }) => (name === "tools" ? { ...rest, annotations } : rest))
      .map((item) => ordered(JSON.parse(JSON.stringify(item))) as Fields)
      .sort((a, b) => byCodeUnit(String(a[KEYS[name]]), String(b[KEYS[name]])));
  return {
    format: FORMAT,
    version: VERSION,
    era,
    instructions: offer.instructions,
    tools: list("tools"),
    resources: list("resources"),
    resourceTemplates: list("resourceTemplates"),
    prompts: list("prompts"),
  };
}

/** Unlike `localeCompare`, it is the same on every machine. */
const byCodeUnit = (a: string, b: string) => Number(a > b) - Number(a < b);

/** Sorts keys, with what identifies an item first, and lists of required names. */
function ordered(value: unknown, key?: string): unknown {
  if (Array.isArray(value)) {
    const items = value.map((item) => ordered(item));
    return key === "required" ? items.sort() : items;
  }
  if (!isFields(value)) return value;
  const rank = (name: string) => Number(!Object.values<string>(KEYS).includes(name));
  const names = Object.keys(value).sort((a, b) => rank(a) - rank(b) || byCodeUnit(a, b));
  return Object.fromEntries(names.map((name) => [name, ordered(value[name], name)]));
}

export function readSnapshot(path: string): Snapshot {
  const invalid = (problem: string, hint = "Write one with inspect --snapshot FILE.") =>
    new CliError("snapshot-invalid", `${path} ${problem}.`, { hint });
  let data: unknown;
  try {
    data = JSON.parse(readFileSync(path, "utf8").replace(/^\ufeff/, ""));
  } catch (error) {
    if (error instanceof SyntaxError) throw invalid("is not valid JSON");
    throw invalid(
      systemCodeOf(error) === "ENOENT" ? "does not exist" : `cannot be read: ${causeOf(error)}`,
    );
  }
  if (!isFields(data) || data.format !== FORMAT) throw invalid("is not a snapshot");
  if (data.version !== VERSION) {
    throw invalid(
      `has format version ${JSON.stringify(data.version)}, and this program reads version ${VERSION}`,
      "Update create-mcp-server, and run add ci again if the project has a workflow.",
    );
  }
  if (data.era !== "legacy" && data.era !== "modern") throw invalid('has no valid "era"');
  for (const name of LIST_NAMES) {
    const items = own(data, name);
    if (!Array.isArray(items) || !items.every(isFields))
      throw invalid(`has no list of objects under "${name}"`);
  }
  return data as Snapshot;
}
