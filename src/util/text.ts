import { sep } from "node:path";
import { stripVTControlCharacters } from "node:util";
import type { Host } from "./host.ts";

const CONTROL_CHARACTER_IN_JSON = /[\u007f-\u009f\u202a-\u202e\u2066-\u2069]/g;

const CONTROL_CHARACTER = /(?![\n\t])[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu;

/** Text from a server or a file, with nothing left in it that could drive the terminal. */
export function printable(text: string): string {
  return stripVTControlCharacters(text.replaceAll("\r\n", "\n")).replace(
    CONTROL_CHARACTER,
    "\ufffd",
  );
}

/** JSON escapes most control characters by itself. This escapes the rest too. */
export function printableJson(data: unknown, indent?: number): string {
  return JSON.stringify(data, null, indent).replace(
    CONTROL_CHARACTER_IN_JSON,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

export function indent(text: string, spaces: number): string {
  return text.replace(/^(?=.)/gm, " ".repeat(spaces));
}

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

export const seconds = (ms: number) => `${Math.round(ms / 100) / 10} s`;

/** "a, b and c", or with "or". */
export function listed(items: readonly string[], conjunction = "and"): string {
  return items.length < 2
    ? items.join("")
    : `${items.slice(0, -1).join(", ")} ${conjunction} ${items.at(-1)}`;
}

/** A path for reading, not for pasting: the home folder becomes `~`. */
export function shownPath(path: string, host: Host): string {
  return printable(path.startsWith(host.home + sep) ? `~${path.slice(host.home.length)}` : path);
}

export const wordSet = (text: string) => new Set(text.trim().split(/\s+/));
