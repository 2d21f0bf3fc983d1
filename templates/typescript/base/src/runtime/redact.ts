const MASK = "[redacted]";
/** Anything shorter is masked only where it stands alone, or it would garble words. */
const SHORTEST_ANYWHERE = 4;
/** A shorter word of a secret may well be an ordinary one. */
const SHORTEST_WORD = 8;

const LINE_BREAK = /[\r\n]|\\[rn]/;
const PASSWORD = /:\/\/[^:/]*:(.+)@|\b(?:password|pwd)=([^&;\s]+)/gi;
/** Not inside a word, or a number such as a time. The n of an escaped line break is no letter. */
const ALONE_BEFORE = String.raw`(?:(?<![\p{L}\d_]|\d[-:.])|(?<=\\[nrt]))`;
const ALONE_AFTER = String.raw`(?![\p{L}\d_]|[-:.]\d)`;

/** Gives a function that masks these secrets in a text. */
export function createRedactor(secrets: string[]): (text: string) => string {
  const patterns = [...new Set(secrets.flatMap(partsOf).flatMap(spellingsOf))]
    .filter(Boolean)
    .sort((a, b) => b.length - a.length)
    .map((form) => (form.length < SHORTEST_ANYWHERE ? standingAlone(form) : form));
  return (text) => patterns.reduce<string>((rest, pattern) => rest.replaceAll(pattern, MASK), text);
}

/** A key is often printed line by line, and a connection string's password by itself. */
function partsOf(secret: string): string[] {
  const lines = secret.split(LINE_BREAK).map((line) => line.trim());
  const words = lines.flatMap((line) => line.split(/\s/));
  const passwords = [...secret.matchAll(PASSWORD)].map(([, inUrl, named = ""]) => inUrl ?? named);
  return [
    secret.trim(),
    ...lines.filter(({ length }) => length >= SHORTEST_ANYWHERE),
    ...words.filter(({ length }) => length >= SHORTEST_WORD),
    ...passwords.flatMap((password) => [password, percentDecode(password)]),
  ];
}

function percentDecode(text: string): string {
  return new URLSearchParams(`v=${text.replace(/[+&]/g, encodeURIComponent)}`).get("v") ?? text;
}

/** As it is, in a URL, and between each kind of quotes. */
function spellingsOf(text: string): string[] {
  const inJson = JSON.stringify(text).slice(1, -1);
  const inBackticks = inJson.replaceAll('\\"', '"');
  return [text, encodeURIComponent(text), inJson, inBackticks, inBackticks.replaceAll("'", "\\'")];
}

function standingAlone(text: string): RegExp {
  const literal = text.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&");
  return new RegExp(ALONE_BEFORE + literal + ALONE_AFTER, "gu");
}
