// Leaving out `.env` is not enough where a value was pasted into a source or a document.

import { readFileSync } from "node:fs";
import { unescape as percentDecode } from "node:querystring";
import type { BundleFiles } from "../languages/published-files.ts";
import { CliError } from "../util/errors.ts";

/** A shorter value may well be an ordinary word. */
const SHORTEST_SOUGHT = 8;
/** Fewer letters and digits may well be ordinary words with other marks between them. */
const SHORTEST_REWRAPPED = 16;

const PEM_BODY = /(?<=-----BEGIN [A-Z\d ]{1,40}-----)[^-]+/g;
const URL_PASSWORD = /(?<=:\/\/[^:/]{0,256}:).+(?=@)/;
/** A character's code, as JSON, Python, URLs and XML write it. */
const CHARACTER_CODE = /\\u([\da-f]{4})|(?:\\x|%)([\da-f]{2})|&#x([\da-f]{1,4});|&#(\d{1,5});/gi;
const NEITHER_LETTER_NOR_DIGIT = /\\[nrt]|&(?:amp|quot|apos|lt|gt);|[^A-Za-z\d]/g;

export function checkForSecrets(contents: BundleFiles, secrets: [string, string][]): void {
  const sought = secrets
    .filter(([, value]) => value.length >= SHORTEST_SOUGHT)
    .map(([name, value]) => {
      const parts = partsOf(value);
      const rewrapped = parts.map(lettersAndDigits);
      return {
        name,
        exact: parts.flatMap(spellingsOf),
        rewrapped: rewrapped.filter(({ length }) => length >= SHORTEST_REWRAPPED),
      };
    });
  if (sought.length === 0) return;
  const leaks = [...contents].flatMap(([path, file]) => {
    const bytes = readFileSync(file);
    const reduced = lettersAndDigits(bytes.toString("latin1"));
    return sought
      .filter(
        ({ exact, rewrapped }) =>
          exact.some((form) => bytes.includes(form)) ||
          rewrapped.some((form) => reduced.includes(form)),
      )
      .map(({ name }) => `${path} holds the value of ${name}`);
  });
  if (leaks.length === 0) return;
  throw new CliError("secret-in-bundle", "The bundle would give away a secret, so none was made.", {
    evidence: leaks.join("\n"),
    hint: "Take the value out of that file, or out of the source that it is built from.",
  });
}

/** The value, and what gives it away by itself: a key without its first and last line, or a password. */
function partsOf(value: string): string[] {
  const password = value.match(URL_PASSWORD)?.[0] ?? "";
  // A local database's password is often a word such as "postgres".
  const passwords = /^[a-z]{0,15}$/.test(password) ? [] : [password, percentDecode(password)];
  return [value, ...(value.match(PEM_BODY) ?? []), ...passwords].filter(
    ({ length }) => length >= SHORTEST_SOUGHT,
  );
}

function spellingsOf(text: string): (string | Buffer)[] {
  const inJson = JSON.stringify(text).slice(1, -1);
  return [
    text,
    text.replace(/\r?\n/g, "\r\n"),
    inJson,
    inJson.replaceAll('\\"', '"').replaceAll("'", "\\'"),
    encodeURIComponent(text),
    Buffer.from(text).toString("base64"),
    Buffer.from(text, "utf16le"),
  ];
}

/** What stays the same however a text is wrapped, indented, quoted or escaped. */
function lettersAndDigits(text: string): string {
  // Twice, for a copy that was escaped and then put in a URL or in JSON.
  return decoded(decoded(text)).replace(NEITHER_LETTER_NOR_DIGIT, "");
}

function decoded(text: string): string {
  return text.replace(CHARACTER_CODE, (_, unit, byte, hex, decimal) =>
    String.fromCharCode(decimal ? Number(decimal) : Number.parseInt(unit ?? byte ?? hex, 16)),
  );
}
