// The document's text, as a model should get it: plain, on one line, and short.
import { textOf } from "../read/document.ts";

const HTML_TAG =
  /<\/?(a|b|br|code|div|em|h\d|i|img|li|note|important|ol|p|pre|span|strong|table|td|th|tr|ul)(\s[^<>]*)?\/?>/gi;

export function prose(value: unknown, longest: number): string {
  const text = textOf(value)
    .slice(0, longest * 4)
    .toWellFormed()
    .replace(HTML_TAG, (_, tag) => (/^(a|b|code|em|i|span|strong)$/i.test(tag) ? "" : " "))
    .replace(/!?\[([^[\]]+)\]\([^()\s]+\)/g, "$1")
    .replace(/[\s\p{Cc}]+/gu, " ")
    .trim();
  if (text.length <= longest) return text;
  const start = text.slice(0, longest).replace(/[\ud800-\udbff]$/, "");
  const sentenceEnd = start.lastIndexOf(". ");
  return sentenceEnd > longest / 3
    ? start.slice(0, sentenceEnd + 1)
    : `${start.replace(/ \S{0,30}$/, "")}...`;
}

/** Joins texts, and puts a full stop between them where one is missing. */
export function sentences(...texts: (string | false | undefined)[]): string {
  return texts
    .filter((text): text is string => Boolean(text))
    .map((text, index, all) =>
      index === all.length - 1 || /[.!?:。]$/.test(text) ? text : `${text}.`,
    )
    .join(" ");
}
