// Splits a value that holds others: JSON, a header, NAME=VALUE pairs or a list.

import { isSecretSetting } from "./names.ts";
import { matchesIn, type Part, slice, unquoted } from "./part.ts";
import { isReadable } from "./public-values.ts";

const JSON_SCALAR = /("(?:[^"\\]|\\.)*")(\s*:)?|-?\d[\d.eE+-]*/g;

function isJson(text: string): boolean {
  try {
    return typeof JSON.parse(text) === "object";
  } catch {
    return false;
  }
}

export function jsonParts(json: Part): Part[] | undefined {
  if (!/^\s*[[{]/.test(json.text) || !isJson(json.text)) return undefined;
  let name = json.name;
  return [...json.text.matchAll(JSON_SCALAR)].flatMap(
    ({ 0: whole, 1: string, 2: colon, index }): Part[] => {
      const part = unquoted(slice(json, index, index + (string ?? whole).length));
      if (!colon) return [{ ...part, name }];
      name = isReadable(part.text) ? part.text : undefined;
      return name === undefined ? [{ ...part, role: "secret" }] : [];
    },
  );
}

const HEADER = /^([A-Za-z][\w-]{0,63}): */;
const HEADER_FLAG = /^-H$|headers?$/i;

/** Only where a header is expected, since `user:password` has the same form. */
export function headerParts(header: Part): Part[] | undefined {
  const [prefix, name] = header.text.match(HEADER) ?? [];
  if (!prefix || !name || !isReadable(name)) return undefined;
  const isHeader = HEADER_FLAG.test(header.name ?? "") || /^(x-|authorization$)/i.test(name);
  return isHeader ? [slice(header, prefix.length, undefined, { name })] : undefined;
}

/** A name may be two words, as in a connection string's `User Id`. */
const PAIR_START = /(?:^|[;,&] ?| )([A-Za-z_][\w.-]{0,63}(?: [A-Za-z]{1,16})?)=(?!=)/g;

export function pairParts(pairs: Part): Part[] | undefined {
  const starts = [...pairs.text.matchAll(PAIR_START)];
  // Base64 with its padding would pass for a name with no value.
  const isPadded = /^[^=_]*[^A-Z=_][^=_]*=$/.test(pairs.text.slice(0, 66));
  if (starts[0]?.index !== 0 || isPadded) return undefined;
  if (!starts.every(([, name = ""]) => isReadable(name))) return undefined;
  const end = pairs.text.endsWith(";") ? -1 : undefined;
  const values: Part[] = [];
  for (const [at, { 0: prefix, 1: name = "", index }] of starts.entries()) {
    const from = index + prefix.length;
    const value = unquoted(slice(pairs, from, starts[at + 1]?.index ?? end, { name }));
    values.push(value);
    // What looks like the next pair may be the rest of the password.
    if (isSecretSetting(name, value.text) && starts[at + 1]) {
      return [...values, slice(pairs, from, undefined, { name, role: "secret" })];
    }
  }
  return values;
}

export function listParts(list: Part): Part[] | undefined {
  if (!list.text.includes(",")) return undefined;
  return matchesIn(list, /[^, ][^,]*/g).map((item) => ({ ...list, ...item }));
}
