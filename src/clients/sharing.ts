// Guards the files that a client only borrows, so that a command for it does not surprise their owners.
import { CliError } from "../errors.ts";
import { listed, shownPath } from "../ui/text.ts";
import type { Where } from "./client.ts";
import type { ClientId } from "./ids.ts";
import { installedClients, labelsOf, neighboursOf, type Place } from "./places.ts";

export const isBorrowed = ({ status }: Place) => status === "borrowed";

/** The clients whose own file this is. */
export function ownersOf(place: Place, where: Where): Place[] {
  return neighboursOf([place], where).filter(({ path }) => path === place.path);
}

/** Throws if the file is borrowed, and a change to it would reach only owners that were not named. */
export async function refuseSurprisingOwners(place: Place, named: ClientId[], where: Where) {
  if (!isBorrowed(place)) return;
  const owners = ownersOf(place, where);
  if (owners.some(({ client }) => named.includes(client.id))) return;
  const installed = await installedClients(where);
  const affected = owners.filter(({ client }) => installed.includes(client.id));
  if (affected.length === 0) return;
  const ids = [place, ...affected].map(({ client }) => client.id);
  throw new CliError(
    "shared-file",
    `This would change ${shownPath(place.path, where.host)} for ${listed(labelsOf(affected))} too.`,
    { hint: `If you mean that, pass --client ${ids.join(",")}.` },
  );
}
