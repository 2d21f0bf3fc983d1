// The sign-in that another command offers when a server answers with 401.

import type { HttpRecord } from "../../../mcp/http-transport.ts";
import { discover } from "../../../oauth/discovery.ts";
import { signIn } from "../../../oauth/sign-in.ts";
import { maskedWords } from "../../../secrets/masked-words.ts";
import { offersOAuth } from "../../../targets/login.ts";
import { Cancelled, CliError } from "../../../util/errors.ts";
import { printable } from "../../../util/text.ts";
import type { Prompts } from "../../../util/ui.ts";
import type { CliContext } from "../../command.ts";

/** Says whether the person signed in. After a failure, the command goes on to its own report. */
export async function offerSignIn(
  context: CliContext,
  ask: Prompts,
  url: string,
  record: HttpRecord,
) {
  const { ui, signal } = context;
  const find = () => discover(url, record.challenge, signal);
  // A 401 alone may ask for a plain token, so only the server's metadata can tell.
  const isCertain = offersOAuth(record) || record.login !== undefined;
  const found = isCertain ? undefined : await find().catch(() => signal.throwIfAborted());
  if (!isCertain && !found) return false;
  const shown = printable(maskedWords([url]).join(""));
  if (!(await ask.confirm(`${shown} needs a sign-in. Sign in now?`, true))) return false;
  try {
    await signIn(context, url, found || (await find()));
    ui.success(`Signed in to ${new URL(url).host}.`);
    return true;
  } catch (error) {
    if (error instanceof Cancelled || !(error instanceof CliError)) throw error;
    ui.warn(printable([error.message, error.hint].filter(Boolean).join("\n")));
    return false;
  }
}
