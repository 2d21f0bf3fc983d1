import { discover } from "../../../oauth/discovery.ts";
import { signIn } from "../../../oauth/sign-in.ts";
import { CliError } from "../../../util/errors.ts";
import { printable } from "../../../util/text.ts";
import type { CliContext } from "../../command.ts";

/** For a sign-in that another command offered. It goes on to its own report if this fails. */
export async function trySignIn(context: CliContext, url: string, challenge: string | undefined) {
  try {
    await signIn(context, url, await discover(url, challenge, context.signal));
    context.ui.success(`Signed in to ${new URL(url).host}.`);
    return true;
  } catch (error) {
    if (context.signal.aborted || !(error instanceof CliError)) throw error;
    context.ui.warn(printable([error.message, error.hint].filter(Boolean).join("\n")));
    return false;
  }
}
