// Splits a URL by hand, since a parser rejects or rewrites the odd characters in a password.
import { matchesIn, type Part, slice } from "./part.ts";
import { inAscii, isPath, isReadable } from "./public-values.ts";

const SCHEME = /^(?:jdbc:)?[a-z][a-z\d+.-]{0,31}:\/\//i;
const HOST = /^(?:[\w.*-]*|\[[\da-f:.]+\]|\$\{[\w:]+\})(?::(?:\d{1,5}|\$\{[\w:]+\}))?$/i;
/** After one of these, an @ belongs to the path or the query. */
const SURELY_HOST = /^(?:[\w.-]*|(?:localhost|[\w-]+\.[\w.-]+):\d{1,5})[/?#]/;
/** With these, a lone user name is usually a token or a password. */
const TOKEN_AS_USER = /http|^ws|^redis/i;
const BEFORE_SECRET = /^(?:token|key|api-?key|secret)s?$/i;
/** Words and numbers that are not joined, but for a version such as `v1beta`. */
const PLAIN_SEGMENT =
  /^(?:v\d[a-z\d]{0,7}|[@~]?[A-Za-z_.-]+(?:[._-]\d{1,4})?|\d{1,5}|[a-z]{1,2}\d)$/;

export function urlParts(url: Part): Part[] | undefined {
  const scheme = url.text.match(SCHEME)?.[0];
  if (!scheme) return undefined;
  const rest = slice(url, scheme.length, undefined);
  if (/^(file|sqlite|duckdb|unix)/i.test(scheme) && isPath(rest.text.replace(/^\/+/, "./"))) {
    return [];
  }
  const at = SURELY_HOST.test(rest.text) ? -1 : rest.text.lastIndexOf("@");
  const address = slice(rest, at + 1, undefined);
  const pathAt = address.text.search(/[/?#;]|$/);
  const queryAt = address.text.search(/[?#;]|$/);
  const hosts = matchesIn(slice(address, 0, pathAt), /[^,]+/g);
  return [
    ...(at === -1 ? [] : userParts(slice(rest, 0, at), scheme)),
    ...hosts.filter(({ text }) => !HOST.test(text)).map(asSecret),
    ...pathParts(slice(address, pathAt, queryAt), scheme),
    ...matchesIn(slice(address, queryAt, undefined), /[^?#&;]+/g),
  ];
}

const asSecret = (part: Part): Part => ({ ...part, role: "secret" });

function userParts(info: Part, scheme: string): Part[] {
  const colon = info.text.indexOf(":");
  if (colon === -1) {
    return [{ ...info, role: TOKEN_AS_USER.test(scheme) ? "secret" : "operand" }];
  }
  const password = asSecret(slice(info, colon + 1, undefined));
  return [slice(info, 0, colon, { role: password.text ? "setting" : "secret" }), password];
}

/** Webhooks and some hosted servers have a key in their path. */
function pathParts(path: Part, scheme: string): Part[] {
  const segments = matchesIn(path, /[^/]+/g);
  return segments.flatMap((segment, index): Part[] => {
    if (BEFORE_SECRET.test(segments[index - 1]?.text ?? "")) return [segment];
    const words = inAscii(segment.text).replaceAll("%20", "-");
    if (PLAIN_SEGMENT.test(words) && isReadable(words)) return [];
    // Elsewhere than on the web, it names a database or a repository.
    return [{ ...segment, role: /^(http|ws)/i.test(scheme) ? "operand" : "package" }];
  });
}
