import type { ClientId, Scope } from "../clients/ids.ts";
import { type ClientSelection, checkSelection } from "../clients/locations.ts";
import { resolveTyped } from "../util/files.ts";
import type { CliContext } from "./command.ts";

/** Throws a usage error where a client lacks the scope. */
export function selectionOf(
  { host }: CliContext,
  clients: ClientId[],
  flags: { scope?: Scope; config?: string },
): ClientSelection {
  const config = flags.config === undefined ? undefined : resolveTyped(flags.config, host);
  const selection = { clients, scope: flags.scope ?? "user", config };
  checkSelection(selection);
  return selection;
}
