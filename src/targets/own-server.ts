// Run in a generated project, a command uses that project's token for its own HTTP server.

import { lookup } from "node:dns/promises";
import { isIPv6 } from "node:net";
import { sep } from "node:path";
import { hasHttp } from "../addons/http.ts";
import type { RegistrationRequest } from "../cli/register.ts";
import { isInProject, selectedLocations } from "../clients/locations.ts";
import { openGenerated } from "../generate/open.ts";
import { type HttpAccess, httpAccessOf, TOKEN_NAME } from "../project/http-access.ts";
import { type HttpEntry, isHttp, type ServerEntry } from "../server/entry.ts";
import type { Context } from "../util/context.ts";
import { CliError } from "../util/errors.ts";
import type { Host } from "../util/host.ts";
import { shownPath } from "../util/text.ts";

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

/** For `install`. No client reads the project's .env, so the entry itself must hold the token. */
export async function entryToRegister(
  context: Context,
  request: RegistrationRequest,
): Promise<ServerEntry> {
  const { host } = context;
  if (hasAuthorization(request.references ?? {})) return request.entry;
  const entry = await withOwnToken(context, request.entry);
  if (!entry) return request.entry;

  const roots = { host, projectDir: request.projectDir };
  const { dir } = openGenerated(".", host).project;
  const shared = selectedLocations(request, roots)
    .flat()
    .find((location) => isInProject(location, roots) || location.path.startsWith(dir + sep));
  if (!shared) return entry;
  throw new CliError(
    "secret-in-project",
    `This server needs its token, and ${shownPath(shared.path, host)} may be committed.`,
    {
      hint: `Register it for yourself with --scope user. Or set ${TOKEN_NAME} here and where the client starts, and pass --token-env ${TOKEN_NAME}.`,
    },
  );
}

function hasAuthorization(headers: object): boolean {
  return Object.keys(headers).some((name) => name.toLowerCase() === "authorization");
}

function accessHere(host: Host): HttpAccess | undefined {
  try {
    const { target } = openGenerated(".", host);
    return hasHttp(target) ? httpAccessOf(target, host.env) : undefined;
  } catch (error) {
    // A URL can be tried from any folder, whatever that holds.
    if (error instanceof CliError) return undefined;
    throw error;
  }
}

/** As a URL spells it. */
async function loopbackAddressOf({ host = "" }: HttpAccess): Promise<string | undefined> {
  const name = host.toLowerCase().replace(/^\[(.+)\]$/, "$1");
  const bound = name === "localhost" ? (await lookup(name)).address : name;
  const address = FOR_WILDCARD.get(bound) ?? bound;
  const spelled = isIPv6(address) ? `[${address}]` : address;
  return LOOPBACK_ADDRESS.test(spelled) ? spelled : undefined;
}
