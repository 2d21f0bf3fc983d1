// Splits a command line into values, each with the flag that it belongs to.

import { matchesIn, type Part, slice, unquoted } from "./part.ts";
import { isReadable, roleOf } from "./public-values.ts";
import { BEFORE_PACKAGE, COMMON_VALUES, ONE_DASH_FLAGS, SWITCHES } from "./vocabulary.ts";

const LONG_FLAG = /^--(?:[A-Za-z][\w.-]{0,63})?$/;
/** `-p` is left out of clusters, since database clients take `-pPASSWORD`. */
const SHORT_FLAGS = /^-(?:\w|[a-oq-zA-OQ-Z][A-Za-z]{1,2}|X(?:m[sx]|ss)\d{1,5}[kmgKMG])$/;
const FLAG_WITH_VALUE = /^(--?[A-Za-z][\w.-]{0,63})=/;
const SHELL_WORD = /(?:"[^"]*"|'[^']*'|\S)+/g;
const SHELL_OPERATOR = /^(?:&&|\|\|?|;|\d?>>?|2>&1)$/;
const PROGRAM_NAME = /[^\\/.]{1,16}(?=(?:\.cmd|\.exe)?$)/;

/** Whether the word is a flag and nothing else. */
export function isFlag(word: string): boolean {
  if (LONG_FLAG.test(word)) return isReadable(word);
  if (SHORT_FLAGS.test(word)) return true;
  if (!/^-[A-Za-z][A-Za-z-]{0,31}$/.test(word)) return false;
  const name = word.slice(1).toLowerCase();
  const isSetting = !/secret|passw|token|key/.test(name) && roleOf(name) !== "unknown";
  return isSetting || ONE_DASH_FLAGS.has(name) || COMMON_VALUES.has(name);
}

/** What the word before says of a word. The first word, which has none, is the program. */
function placeAfter(previous: string | undefined): Pick<Part, "name" | "role"> {
  if (previous === undefined || SHELL_OPERATOR.test(previous)) return { role: "package" };
  const program = previous.slice(-24).match(PROGRAM_NAME)?.[0] ?? "";
  if (BEFORE_PACKAGE.has(program)) return { role: "package" };
  const takesValue = isFlag(previous) && !SWITCHES.has(previous) && !previous.startsWith("--no-");
  return takesValue ? { name: previous } : { role: "operand" };
}

/** The value in a word of a command line, if it has one. */
export function wordPart(word: Part, previous: string | undefined): Part | undefined {
  const { text } = word;
  if (isFlag(text) || SHELL_OPERATOR.test(text)) return undefined;
  const flag = text.match(FLAG_WITH_VALUE)?.[1];
  // Java's -Dname=value is a flag of its own for each name.
  if (flag && (isFlag(flag) || (flag.startsWith("-D") && isReadable(flag.slice(2))))) {
    return unquoted(slice(word, flag.length + 1, undefined, { name: flag }));
  }
  const place = placeAfter(previous);
  const hasAttachedValue = /^-[A-Za-z]\S+$/.test(text) && !place.name;
  if (hasAttachedValue) return unquoted(slice(word, 2, undefined, { name: text.slice(0, 2) }));
  return { ...word, ...place };
}

/** The values in a line that a shell would split. */
export function lineParts(line: Part): Part[] {
  const words = matchesIn(line, SHELL_WORD).map(unquoted);
  return words.flatMap((word, index) => wordPart(word, words[index - 1]?.text) ?? []);
}
