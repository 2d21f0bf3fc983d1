// Entries that work in only some versions or programs of their client, and so never get a tick.
import { skippedReferenceIn } from "../clients/expansion.ts";
import { fromFields } from "../clients/shape.ts";
import { isBorrowed } from "../clients/sharing.ts";
import { findOnPath } from "../path-lookup.ts";
import { shownPath } from "../ui/text.ts";
import { error, type Fault, warning } from "./finding.ts";
import type { Inventory, Registered } from "./registered.ts";

export interface Doubt {
  /** Why the entry is not started. */
  reason: string;
  fault?: Fault;
}

export function doubtAbout(entry: Registered, inventory: Inventory): Doubt | undefined {
  return isBorrowed(entry.place)
    ? borrowedFile(entry, inventory)
    : skippedReference(entry, inventory);
}

function borrowedFile({ name, place, config }: Registered, { entries, where }: Inventory): Doubt {
  const { client, scope, path } = place;
  const reason = `only newer versions of ${client.label} read this file`;
  // Nothing is amiss if the entry is there for the file's owner, or if this client has its own.
  const isAccountedFor = entries.some(
    (other) =>
      other.name === name &&
      !isBorrowed(other.place) &&
      (other.config === config || other.place.client.id === client.id),
  );
  if (isAccountedFor) return { reason };
  const fault = warning(
    "file-not-read",
    `${client.label} may not read servers from ${shownPath(path, where.host)}.`,
    `Run the install command again, with --client ${client.id} --scope ${scope}.`,
  );
  return { reason, fault };
}

function skippedReference({ raw, place }: Registered, { where }: Inventory): Doubt | undefined {
  const { client, shape, expansion } = place;
  const entry = fromFields(raw, shape)?.entry;
  const reference = entry && skippedReferenceIn(entry, expansion);
  if (!reference) return undefined;
  const isInstalled = client.executable && findOnPath(client.executable, where.host);
  const fault = (isInstalled ? error : warning)(
    "variable-unexpanded",
    `It holds ${reference}, which ${expansion.skippedBy} passes on as it stands.`,
    "Write the value itself there.",
  );
  return { reason: `${expansion.skippedBy} would not fill in its variables`, fault };
}
