// Run in a generated project, a command uses that project's token for its own HTTP server.

import { lookup } from "node:dns/promises";
import { isIPv6 } from "node:net";
import { type HttpAccess, httpAccessOf, TOKEN_NAME } from "../project/http-access.ts";
import { hasHttp } from "../project/http-settings.ts";
import { openGenerated } from "../project/open.ts";
import { type HttpEntry, isHttp, type ServerEntry } from "../server/entry.ts";
import type { Context } from "../util/context.ts";
import { CliError } from "../util/errors.ts";
import type { Host } from "../util/host.ts";

const LOOPBACK_ADDRESS = /^(127(\.\d+){3}|\[::1\])$/;
/** The loopback address that a server on every address answers at. */
const FOR_WILDCARD = new Map([
  ["0.0.0.0", "127.0.0.1"],
  ["::", "::1"],
]);

/** The entry with the project's token, if it is for the project's own server and has none. */
export async function withOwnToken(
  { host, ui }: Context,
  entry: ServerEntry,
): Promise<HttpEntry | undefined> {
  if (!isHttp(entry) || hasAuthorization(entry.headers)) return undefined;
  const url = new URL(entry.url);
  const isLocalhost = url.hostname === "localhost";
  if (url.protocol !== "http:" || !(isLocalhost || LOOPBACK_ADDRESS.test(url.hostname)))
    return undefined;
  const access = accessHere(host);
  if (!access?.token || Number(access.port) !== Number(url.port || 80)) return undefined;
  const address = await loopbackAddressOf(access);
  if (!address || !(isLocalhost || url.hostname === address)) return undefined;

  // "localhost" stands for two addresses, and another program may have the port on the other one.
  url.hostname = address;
  ui.info(`Using this project's ${TOKEN_NAME} for ${url.origin}.`);
  return { url: url.href, headers: { ...entry.headers, Authorization: `Bearer ${access.token}` } };
}

export function hasAuthorization(headers: object): boolean {
  return Object.keys(headers).some((name) => name.toLowerCase() === "authorization");
}

function accessHere(host: Host): HttpAccess | undefined {
  try {
    const project = openGenerated(".", host);
    return hasHttp(project) ? httpAccessOf(project, host.env) : undefined;
  } catch (error) {
    // A URL can be tried from any folder, whatever that holds.
    if (error instanceof CliError) return undefined;
    throw error;
  }
}

/** The loopback address as it is written in a URL, with brackets for IPv6. */
async function loopbackAddressOf({ host = "" }: HttpAccess): Promise<string | undefined> {
  const name = host.toLowerCase().replace(/^\[(.+)\]$/, "$1");
  const bound = name === "localhost" ? (await lookup(name)).address : name;
  const address = FOR_WILDCARD.get(bound) ?? bound;
  const spelled = isIPv6(address) ? `[${address}]` : address;
  return LOOPBACK_ADDRESS.test(spelled) ? spelled : undefined;
}
