// Where a token may be sent.

import { CliError } from "../util/errors.ts";

const LOOPBACK_HOST = /^(localhost|127(\.\d+){3}|\[::1\])$/;

export function isSecure({ protocol, hostname }: URL): boolean {
  return protocol === "https:" || (protocol === "http:" && LOOPBACK_HOST.test(hostname));
}

/** The error shows no path or query, which may hold a key. */
export function requireSecure(what: string, address: string | URL): void {
  const url = URL.canParse(String(address)) ? new URL(address) : undefined;
  if (url && isSecure(url)) return;
  const actual =
    url?.protocol === "http:" ? `is plain HTTP (${url.origin})` : "is not a web address";
  throw new CliError("login-insecure", `${what} ${actual}.`, {
    hint: "Signing in needs HTTPS, except on this machine's loopback addresses.",
  });
}

const withoutEndSlash = (path: string) => path.replace(/\/$/, "");

/** The one spelling of a server's URL, under which its sign-in is stored. */
export function canonicalUrl(address: string): string {
  const { origin, pathname, search } = new URL(address);
  return origin + withoutEndSlash(pathname) + search;
}

/** Whether `url` is `base`, or a path below it. */
export function isUnder(url: URL, base: URL): boolean {
  const prefix = `${withoutEndSlash(base.pathname)}/`;
  return url.origin === base.origin && `${url.pathname}/`.startsWith(prefix);
}
