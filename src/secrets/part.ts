import type { Role } from "./public-values.ts";

/** A piece of an argument or a value, to be judged on its own. */
export interface Part {
  text: string;
  /** Where it begins in the whole argument or value. */
  start: number;
  /** The flag, variable, header or key that it is the value of. */
  name?: string;
  /** By default, what the name says. */
  role?: Role;
}

/** The piece of `whole` between two offsets in its text. */
export function slice(
  whole: Part,
  from: number,
  to: number | undefined,
  about: Pick<Part, "name" | "role"> = {},
): Part {
  return { text: whole.text.slice(from, to), start: whole.start + from, ...about };
}

/** Each match of a global pattern in a part. */
export function matchesIn(whole: Part, pattern: RegExp): Part[] {
  return [...whole.text.matchAll(pattern)].map(({ 0: text, index }) =>
    slice(whole, index, index + text.length),
  );
}

export function unquoted(part: Part): Part {
  return /^(["']).*\1$/s.test(part.text) ? { ...part, ...slice(part, 1, -1) } : part;
}
