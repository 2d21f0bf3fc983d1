// Replaces known values in text. The other files here decide which values are secret.
import { UsageError } from "../util/errors.ts";

export const MASK = "********";

/** A shorter value is masked only where it stands alone, since many words and numbers hold it. */
const SHORTEST_INSIDE_WORDS = 4;

const AUTH_SCHEME = /^(?:Bearer|Basic|token) +/i;
const LINE_BREAK = /[\r\n]|\\[rn]/;
const LETTER_OR_DIGIT = /[A-Za-z\d\u00c0-\u1fff\u3040-\ud7ff]/;
/** Punctuation inside a word, as in `1.2`, `x-ray` and `it's`, is no word boundary. */
const ENDS_IN_WORD = new RegExp(`(?:${LETTER_OR_DIGIT.source}|_)[.'-]?$`);
const STARTS_IN_WORD = new RegExp(`^[.'-]?(?:${LETTER_OR_DIGIT.source}|_)`);
const ENDS_IN_ESCAPE = /(?:\\[nrt]|\[\d{1,2}m|\bb')$/;

interface Span {
  start: number;
  end: number;
}

/** The text with one mask in place of each run of overlapping spans. */
export function maskSpans(text: string, spans: Span[]): string {
  let shown = "";
  let done = 0;
  for (const { start, end } of spans.toSorted((a, b) => a.start - b.start)) {
    if (start >= done) shown += text.slice(done, start) + MASK;
    done = Math.max(done, end);
  }
  return shown + text.slice(done);
}

function percentDecoded(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    // A stray % is a literal character.
    return text;
  }
}

/** An @ may be part of the password, or may come after the host, so both readings count. */
function urlPasswordsIn(secret: string): string[] {
  const scheme = secret.indexOf("://");
  const colon = secret.indexOf(":", scheme + 3);
  if (scheme === -1 || colon === -1) return [];
  return [secret.indexOf("@", colon), secret.lastIndexOf("@")]
    .filter((at) => at > colon)
    .map((at) => secret.slice(colon + 1, at))
    .flatMap((password) => [password, percentDecoded(password)]);
}

/** The secret, and the pieces of it that a program may print on their own. */
function piecesOf(secret: string): string[] {
  const lines = secret.split(LINE_BREAK).map((line) => line.trim());
  return [
    secret,
    secret.replace(AUTH_SCHEME, ""),
    ...lines.filter((line) => LETTER_OR_DIGIT.test(line)),
    ...urlPasswordsIn(secret),
  ].filter((piece) => piece.trim());
}

const unicodeEscape = (unit: string) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;

/** How a server may print a value: bare, read out of JSON, in a URL, or as a string literal. */
function spellingsOf(value: string): string[] {
  const inJson = JSON.stringify(value).slice(1, -1);
  const inRepr = inJson.replaceAll('\\"', '"');
  return [
    value,
    value.replace(/\\(["\\/])/g, "$1"),
    inJson,
    inJson.replace(/[^ -~]/g, unicodeEscape),
    inRepr,
    inRepr.replaceAll("'", "\\'"),
    // Through a Buffer, since half of a surrogate pair would throw.
    encodeURIComponent(Buffer.from(value).toString()),
  ];
}

function standsAlone(text: string, { start, end }: Span): boolean {
  const before = text.slice(Math.max(0, start - 4), start);
  const startsWord = !ENDS_IN_WORD.test(before) || ENDS_IN_ESCAPE.test(before);
  return startsWord && !STARTS_IN_WORD.test(text.slice(end, end + 2));
}

function spansOf(value: string, text: string): Span[] {
  const spans: Span[] = [];
  for (let at = text.indexOf(value); at !== -1; at = text.indexOf(value, at + value.length)) {
    spans.push({ start: at, end: at + value.length });
  }
  if (value.length >= SHORTEST_INSIDE_WORDS) return spans;
  // Punctuation alone would match the syntax of whatever is printed, and the mask itself.
  const isSyntax = value.length === 1 && !LETTER_OR_DIGIT.test(value);
  return spans.filter((span) => !isSyntax && standsAlone(text, span));
}

/** Gives a function that masks these secrets. In data, apply it to each string, not to the JSON. */
export function maskerOf(secrets: string[]): (text: string) => string {
  const spellings = [...new Set(secrets.flatMap(piecesOf).flatMap(spellingsOf))];
  return (text) =>
    maskSpans(
      text,
      spellings.flatMap((spelling) => spansOf(spelling, text)),
    );
}

/** A command that we printed may be pasted back with its mask still in it. */
export function refuseMask(what: string, text: string): void {
  if (!text.includes(MASK)) return;
  throw new UsageError(
    `${what} holds ${MASK}, which only stands for a secret.`,
    "Put the real value in its place.",
  );
}
