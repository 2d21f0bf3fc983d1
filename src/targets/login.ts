// The server that `login` and `logout` are pointed at, and the advice that leads to them.

import type { HttpRecord } from "../mcp/http-transport.ts";
import { maskedWords } from "../secrets/masked-words.ts";
import { type HttpEntry, isHttp } from "../server/entry.ts";
import type { Context } from "../util/context.ts";
import { UsageError } from "../util/errors.ts";
import type { Host } from "../util/host.ts";
import { selfCommand } from "../util/self.ts";
import type { InventoryFilter } from "./inventory.ts";
import { isUrl, remoteServer } from "./remote.ts";
import { resolveTarget } from "./resolve.ts";

export async function loginTarget(
  context: Context,
  typed: string,
  filter: InventoryFilter,
): Promise<{ name: string; entry: HttpEntry }> {
  const { name, entry } = isUrl(typed)
    ? { name: undefined, ...remoteServer(typed, {}) }
    : await resolveTarget(context, typed, filter);
  if (isHttp(entry)) return { name: name ?? new URL(entry.url).host, entry };
  throw new UsageError(
    `"${name}" runs on this machine, and has no sign-in.`,
    "Give a remote server's URL or its registered name.",
  );
}

/** Whether the server's refusal says where to sign in. */
export const offersOAuth = ({ challenge }: HttpRecord) =>
  Boolean(challenge?.includes("resource_metadata"));

/** What to do about a 401 or 403, if a sign-in is the answer. `target` is a name or a URL. */
export function loginAdvice(http: HttpRecord, target: string, host: Host): string | undefined {
  const { login, loginError, challenge } = http;
  const command = selfCommand(host, ["login", ...maskedWords([target])]);
  if (loginError) return loginError.hint ?? `To sign in again, run: ${command}`;
  if (login === "ended") return `The sign-in has expired. To sign in again, run: ${command}`;
  if (login && challenge?.includes("insufficient_scope"))
    return `The sign-in lacks a scope. Add --scopes, with all that you need, to: ${command}`;
  if (login) return `To sign in again, run: ${command}`;
  return offersOAuth(http) ? `To sign in, run: ${command}` : undefined;
}
