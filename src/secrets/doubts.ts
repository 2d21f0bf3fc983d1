// Finds the parts of an argument or a value that may be secret: all that are not plainly public.

import { isSecretSetting, WHOLE_REFERENCE } from "./names.ts";
import { type Part, slice } from "./part.ts";
import { findSecrets } from "./patterns.ts";
import { isPublicValue, isReadable, roleOf } from "./public-values.ts";
import { urlParts } from "./url-parts.ts";
import { headerParts, jsonParts, listParts, pairParts } from "./value-parts.ts";
import { isFlag, lineParts, wordPart } from "./word-parts.ts";

/** Past these limits a value is in doubt as a whole, which keeps the time linear. */
const LONGEST = 8192;
const DEEPEST = 6;

const SHELL_FLAG = /^-[il]?c$|^--?command$/i;
const HOLDS_WORDS = /(?:^|[_-])(?:args|options|opts|flags|cmd|command|stdio)$/i;
const LOOKS_LIKE_LINE = /(?:^|\s)-+\w|&&|:\/\/|^[A-Z_]+=/;
const WITH_FALLBACK = /^(?:Bearer )?\$\{\w+:-(?=[^}]*\}$)/;
/** Docker's `-e NAME` passes a variable on, and holds no value. */
const PASSED_ON = /^(?:-e|--env) [A-Z][A-Z\d_]*$/;

function isLine({ text, name = "", role }: Part): boolean {
  if (HOLDS_WORDS.test(name)) return /\s|^-/.test(text);
  return role !== undefined && /\s/.test(text) && LOOKS_LIKE_LINE.test(text);
}

/** The values inside a part, or `undefined` where it has no form that is understood. */
function split(part: Part): Part[] | undefined {
  return (
    urlParts(part) ??
    jsonParts(part) ??
    headerParts(part) ??
    (isLine(part) ? lineParts(part) : pairParts(part))
  );
}

function isPlainlyPublic({ text, name = "", role }: Part): boolean {
  const passesVariableOn = PASSED_ON.test(`${name} ${text}`) && isReadable(text);
  return isFlag(text) || passesVariableOn || isPublicValue(text, role ?? roleOf(name));
}

function doubtsIn(part: Part, depth = 0): Part[] {
  const { text, name = "" } = part;
  if (text === "" || WHOLE_REFERENCE.test(text)) return [];
  if (text.length > LONGEST || depth > DEEPEST) return [part];
  const within = (parts: Part[]) => parts.flatMap((inner) => doubtsIn(inner, depth + 1));
  const reference = text.match(WITH_FALLBACK)?.[0];
  if (reference) return within([{ ...part, ...slice(part, reference.length, -1) }]);
  if (part.role === "secret" || isSecretSetting(name, text)) return [part];
  if (SHELL_FLAG.test(name) && /\s/.test(text)) return within(lineParts(part));
  if (isPlainlyPublic(part)) return [];
  const inner = split(part);
  if (inner) return within(inner).map((doubt) => ({ ...doubt, name: doubt.name ?? part.name }));
  // A comma may as well be part of a password, so a list passes or fails as a whole.
  const items = listParts(part);
  return items?.length && within(items).length === 0 ? [] : [part];
}

/** Adds what is known to be a secret, such as a token inside a path, unless it is covered. */
function withKnown(text: string, doubts: Part[]): Part[] {
  if (text.length > LONGEST) return doubts;
  const covered = new Uint8Array(text.length);
  for (const doubt of doubts) covered.fill(1, doubt.start, doubt.start + doubt.text.length);
  const known = findSecrets(text).filter(({ start }) => !covered[start]);
  const literal = known.filter(({ secret }) => !secret.startsWith("${"));
  return [...doubts, ...literal.map(({ secret, start }) => ({ text: secret, start }))];
}

/** In the value of a variable, a header or any other key. */
export function doubtsInValue(name: string, text: string): Part[] {
  return withKnown(text, doubtsIn({ text, start: 0, name }));
}

/** For each word of a command line that begins with its program, or for a lone URL. */
export function doubtsInWords(words: string[]): Part[][] {
  return words.map((text, index) => {
    const value = wordPart({ text, start: 0 }, words[index - 1]);
    return withKnown(text, value ? doubtsIn(value) : []);
  });
}
