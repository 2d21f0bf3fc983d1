// Masks the parts of a command line or a value that are not plainly public.

import { doubtsInValue, doubtsInWords } from "./doubts.ts";
import type { Part } from "./part.ts";
import { MASK, maskSpans } from "./redact.ts";

export const bareName = (name: string) => name.replace(/^-+/, "");

/** Whether `--public` gave one of these names, in any letter case, or one of these values. */
function isCleared(cleared: string[], names: (string | undefined)[], values: string[]): boolean {
  const folded = names.flatMap((name) => (name ? bareName(name).toLowerCase() : []));
  return cleared.some(
    (given) => values.includes(given) || folded.includes(bareName(given).toLowerCase()),
  );
}

/** How `--public` names a word by its place. */
export const placeName = (word: string, index: number) =>
  index === 0 && word.includes("://") ? "url" : `arg${index}`;

export function unclearedInWords(words: string[], cleared: string[]): Part[][] {
  return doubtsInWords(words).map((parts, index) => {
    const word = words[index] ?? "";
    const location = placeName(word, index);
    return parts.filter(({ name, text }) => !isCleared(cleared, [name, location], [text, word]));
  });
}

export function unclearedInValue(key: string, value: string, cleared: string[]): Part[] {
  return doubtsInValue(key, value).filter(({ text }) => !isCleared(cleared, [key], [text, value]));
}

export function maskParts(text: string, parts: Part[]): string {
  const spans = parts.map(({ start, text }) => ({ start, end: start + text.length }));
  return maskSpans(text, spans);
}

/** A command line or a URL, fit to show. */
export function maskedWords(words: string[], cleared: string[] = []): string[] {
  return unclearedInWords(words, cleared).map((parts, index) =>
    maskParts(words[index] ?? "", parts),
  );
}

/** The value of a variable or a header, fit to show. */
export function maskedValue(key: string, value: string, cleared: string[] = []): string {
  return unclearedInValue(key, value, cleared).length > 0 ? MASK : value;
}
