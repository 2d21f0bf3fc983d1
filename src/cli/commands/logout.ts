import { hasLogin, loginFile, readLogin, removeLogin, withLoginLock } from "../../oauth/store.ts";
import { revoke } from "../../oauth/tokens.ts";
import { loginTarget } from "../../targets/login.ts";
import type { Report } from "../../util/context.ts";
import { orElse } from "../../util/errors.ts";
import type { FlagsOf, OptionTable } from "../../util/options.ts";
import { printable, shownPath } from "../../util/text.ts";
import type { CliContext, CommandSpec } from "../command.ts";
import { dryRunOption, jsonOption, targetOptions, WAIT_SECONDS, yesOption } from "../options.ts";

const { client, scope } = targetOptions(WAIT_SECONDS.start);

const OPTIONS = {
  client,
  scope,
  dryRun: dryRunOption,
  yes: yesOption,
  json: jsonOption,
} satisfies OptionTable;

export const command: CommandSpec = {
  arguments: [{ name: "<target>", description: "a remote server's URL or registered name" }],
  options: OPTIONS,
  run: logout,
};

async function logout(
  context: CliContext,
  typed: string,
  flags: FlagsOf<typeof OPTIONS>,
): Promise<Report> {
  const { ui, host, signal } = context;
  const { name, entry } = await loginTarget(context, typed, flags);
  if (!hasLogin(host, entry.url)) {
    ui.info(printable(`You are not signed in to ${name}.`));
    return { ok: true, name, removed: false, revoked: false };
  }
  if (flags.dryRun) {
    const file = loginFile(host, entry.url);
    ui.info(`Dry run: it would revoke the tokens, and delete ${shownPath(file, host)}.`);
    return { ok: true, name, file, dryRun: true };
  }

  const login = await withLoginLock(context, entry.url, async () => {
    const stored = orElse(() => readLogin(host, entry.url), undefined);
    removeLogin(host, entry.url);
    return stored;
  });
  const revoked = login !== undefined && (await revoke(login, signal));
  ui.success(printable(`Signed out of ${name}.`));
  if (login?.tokens && !revoked) {
    const advice = `To end the access now, remove it in your account at ${login.issuer}`;
    ui.warn(printable(`The tokens are deleted here, but were not revoked. ${advice}`));
  }
  return { ok: true, name, removed: true, revoked };
}
