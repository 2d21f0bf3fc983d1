// Entries that work in only some versions or programs of their client, and so never get a tick.

import { skippedReferenceIn } from "../../clients/expansion.ts";
import { fromFields } from "../../clients/shape.ts";
import { isBorrowed } from "../../clients/sharing.ts";
import type { Inventory, RegisteredEntry } from "../../targets/inventory.ts";
import { findOnPath } from "../../util/path-lookup.ts";
import { shownPath } from "../../util/text.ts";
import { error, type Finding, warning } from "../finding.ts";

interface UncertainSupport {
  /** Why the entry is not started. */
  reason: string;
  finding?: Finding;
}

export function uncertainSupport(
  entry: RegisteredEntry,
  inventory: Inventory,
): UncertainSupport | undefined {
  return isBorrowed(entry.location)
    ? borrowedFile(entry, inventory)
    : skippedReference(entry, inventory);
}

function borrowedFile(
  { name, location, config }: RegisteredEntry,
  { entries, roots }: Inventory,
): UncertainSupport {
  const { client, scope, path } = location;
  const reason = `only newer versions of ${client.label} read this file`;
  // There is no problem if the entry is there for the file's owner, or if this client has its own.
  const isAccountedFor = entries.some(
    (other) =>
      other.name === name &&
      !isBorrowed(other.location) &&
      (other.config === config || other.location.client.id === client.id),
  );
  if (isAccountedFor) return { reason };
  const finding = warning(
    "file-not-read",
    `${client.label} may not read servers from ${shownPath(path, roots.host)}.`,
    `Run the install command again, with --client ${client.id} --scope ${scope}.`,
  );
  return { reason, finding };
}

function skippedReference(
  { raw, location }: RegisteredEntry,
  { roots }: Inventory,
): UncertainSupport | undefined {
  const { client, shape, expansion } = location;
  const entry = fromFields(raw, shape)?.entry;
  const reference = entry && skippedReferenceIn(entry, expansion);
  if (!reference) return undefined;
  const isInstalled = client.executable && findOnPath(client.executable, roots.host);
  const finding = (isInstalled ? error : warning)(
    "variable-unexpanded",
    `It holds ${reference}, which ${expansion.skippedBy} passes on as it stands.`,
    "Write the value itself there.",
  );
  return { reason: `${expansion.skippedBy} would not fill in its variables`, finding };
}
