// Files that we and the project's owner both add entries to, read as data and merged entry by entry.

import { parse as parseJson } from "jsonc-parser";
import { parse as parseToml } from "smol-toml";
import type { Draft } from "../draft/draft.ts";
import { type Fields, isFields, sameData } from "../util/json.ts";

const ENTRY_FILE = /^((package|tsconfig|biome)\.json|pyproject\.toml|\.(git|docker)ignore)$/;
/** What a manifest says of this project alone. */
const IDENTITY = ["name", "version", "description", "bin", "createMcpServer", "create-mcp-server"];
/** `1.2.3`, or `name==1.2.3`. */
const PIN = /^(?:[\w.[\]-]+==)?(\d+(?:\.\d+)+)$/;
/** A requirement for some platforms only, such as `name<2; sys_platform == 'darwin'`. */
const CONDITIONAL = /^[\w.-]+[<>=][^;]*;/;
const REQUIREMENT_NAME = /^[\w.-]+/;

export const holdsEntries = (path: string) => ENTRY_FILE.test(path);

/** An ignore file gives its `lines`. A file that is missing or does not parse gives nothing. */
export function entriesIn(draft: Draft, path: string): Fields | undefined {
  const text = draft.peek(path);
  if (text === undefined) return undefined;
  if (path.endsWith("ignore")) return { lines: text.trimEnd().split(/\r?\n/) };
  const data = path.endsWith(".toml") ? tomlIfValid(text) : parseJson(text);
  return isFields(data) ? withoutIdentity(structuredClone(data)) : undefined;
}

function tomlIfValid(text: string): unknown {
  try {
    return parseToml(text);
  } catch {
    return undefined;
  }
}

function withoutIdentity(data: Fields): Fields {
  for (const table of [data, data.project, data.tool].filter(isFields))
    for (const key of IDENTITY) delete table[key];
  return data;
}

/** Makes in `current` the changes from `earlier` to `wanted`, except where `current` has its own. */
export function mergeEntries(earlier: unknown, current: unknown, wanted: unknown): unknown {
  if (isFields(current) && isFields(wanted)) {
    const base = isFields(earlier) ? earlier : {};
    const merged = Object.keys({ ...current, ...wanted }).map((key) => [
      key,
      mergeEntries(base[key], current[key], wanted[key]),
    ]);
    return Object.fromEntries(merged.filter(([, value]) => value !== undefined));
  }
  if (Array.isArray(current) && Array.isArray(wanted))
    return mergeItems(Array.isArray(earlier) ? earlier : [], current, wanted);
  return sameData(earlier, current) && !isLowerPin(wanted, current) ? wanted : current;
}

/** A new item follows the one that it follows in `wanted`, since the order of patterns matters. */
function mergeItems(earlier: unknown[], current: unknown[], wanted: unknown[]): unknown[] {
  const has = (list: unknown[], item: unknown) => list.some((other) => sameData(other, item));
  const merged = current.flatMap((item) => {
    if (!has(earlier, item) || has(wanted, item)) return [item];
    const successor = wanted.find((other) => pinsSame(other, item));
    // The owner's code may have come to use a package that ours no longer does.
    if (isPin(item)) return [successor && !isLowerPin(successor, item) ? successor : item];
    return [];
  });
  let position = 0;
  for (const item of wanted) {
    const isIt = (other: unknown) => sameData(other, item) || pinsSame(item, other);
    const found = merged.findIndex(isIt);
    if (found !== -1) position = found + 1;
    else if (!earlier.some(isIt) && !isOverruled(item, current)) merged.splice(position++, 0, item);
  }
  return merged;
}

const isPin = (value: unknown): value is string => typeof value === "string" && PIN.test(value);

const nameOf = (text: string) => text.match(REQUIREMENT_NAME)?.[0].toLowerCase();

/** The owner's own requirement for a package could contradict ours for a platform. */
function isOverruled(item: unknown, current: unknown[]): boolean {
  if (typeof item !== "string" || !CONDITIONAL.test(item)) return false;
  return current.some((other) => typeof other === "string" && nameOf(other) === nameOf(item));
}

function pinsSame(pin: unknown, requirement: unknown): boolean {
  return isPin(pin) && typeof requirement === "string" && nameOf(pin) === nameOf(requirement);
}

/** Dropping a pin counts too, since the owner's code may have come to use the package. */
function isLowerPin(next: unknown, current: unknown): boolean {
  if (!isPin(current)) return false;
  if (!isPin(next)) return next === undefined;
  const versionOf = (pin: string) => pin.replace(PIN, "$1");
  return versionOf(next).localeCompare(versionOf(current), "en", { numeric: true }) < 0;
}
