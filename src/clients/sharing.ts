// Guards the files that a client only borrows, so that a command for it does not surprise their owners.

import { CliError } from "../util/errors.ts";
import { listed, shownPath } from "../util/text.ts";
import type { ClientId } from "./ids.ts";
import { type ConfigLocation, installedClients, labelsOf, neighboursOf } from "./locations.ts";
import type { ConfigRoots } from "./roots.ts";

export const isBorrowed = ({ status }: ConfigLocation) => status === "borrowed";

/** The clients whose own file this is. */
export function ownersOf(location: ConfigLocation, roots: ConfigRoots): ConfigLocation[] {
  return neighboursOf([location], roots).filter(({ path }) => path === location.path);
}

/** Throws if the file is borrowed, and a change to it would reach only owners that were not named. */
export async function refuseSurprisingOwners(
  location: ConfigLocation,
  named: ClientId[],
  roots: ConfigRoots,
) {
  if (!isBorrowed(location)) return;
  const owners = ownersOf(location, roots);
  if (owners.some(({ client }) => named.includes(client.id))) return;
  const installed = installedClients(roots);
  const affected = owners.filter(({ client }) => installed.includes(client.id));
  if (affected.length === 0) return;
  const ids = [location, ...affected].map(({ client }) => client.id);
  throw new CliError(
    "shared-file",
    `This would change ${shownPath(location.path, roots.host)} for ${listed(labelsOf(affected))} too.`,
    { hint: `If you mean that, pass --client ${ids.join(",")}.` },
  );
}
