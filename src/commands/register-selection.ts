import type { ClientId, Scope } from "../clients/ids.ts";
import { checkSelection, type Selection } from "../clients/places.ts";
import { resolveTyped } from "../files.ts";
import type { Context } from "./command.ts";

/** Throws a usage error where a client lacks the scope. */
export function selectionOf(
  { host }: Context,
  clients: ClientId[],
  flags: { scope?: Scope; config?: string },
): Selection {
  const config = flags.config === undefined ? undefined : resolveTyped(flags.config, host);
  const selection = { clients, scope: flags.scope ?? "user", config };
  checkSelection(selection);
  return selection;
}
