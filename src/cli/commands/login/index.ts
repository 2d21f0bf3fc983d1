import { describeFailure, probeEitherEra } from "../../../mcp/probe.ts";
import { requireSecure } from "../../../oauth/addresses.ts";
import { discover } from "../../../oauth/discovery.ts";
import { SIGN_IN_SECONDS, signIn } from "../../../oauth/sign-in.ts";
import { loginFile } from "../../../oauth/store.ts";
import { type HttpEntry, VARIABLE_NAME } from "../../../server/entry.ts";
import { loginTarget } from "../../../targets/login.ts";
import { hasAuthorization } from "../../../targets/own-server.ts";
import { knownSecrets } from "../../../targets/secrets.ts";
import type { Report } from "../../../util/context.ts";
import { CliError, UsageError } from "../../../util/errors.ts";
import type { Host } from "../../../util/host.ts";
import { type FlagsOf, listOf, type OptionTable } from "../../../util/options.ts";
import { printable, shownPath } from "../../../util/text.ts";
import type { CliContext, CommandSpec } from "../../command.ts";
import { loginsFor } from "../../logins.ts";
import { dryRunOption, jsonOption, targetOptions, yesOption } from "../../options.ts";

const { client, scope, timeout } = targetOptions(SIGN_IN_SECONDS);

const OPTIONS = {
  clientId: {
    value: "<id>",
    description: "an OAuth client that you have registered, instead of a new one",
    parse: parseClientId,
  },
  clientSecretEnv: {
    value: "<VARIABLE>",
    description: "the variable that holds that client's secret",
  },
  scopes: {
    value: "<list>",
    description: "the OAuth scopes to ask for (default: those that the server names)",
    parse: listOf(String, /\s/),
  },
  port: {
    value: "<number>",
    description: "the port that the browser comes back to (default: a free one)",
    parse: parsePort,
  },
  browser: { negated: true, description: "only print the address" },
  timeout: {
    ...timeout,
    description: `how long to wait for the sign-in (default: ${SIGN_IN_SECONDS})`,
  },
  client,
  scope,
  dryRun: dryRunOption,
  yes: yesOption,
  json: jsonOption,
} satisfies OptionTable;

type LoginFlags = FlagsOf<typeof OPTIONS>;

export const command: CommandSpec = {
  arguments: [{ name: "<target>", description: "a remote server's URL or registered name" }],
  options: OPTIONS,
  examples: `
  login https://example.com/mcp
  login docs --client-id my-app --port 8976`,
  run: login,
};

async function login(context: CliContext, typed: string, flags: LoginFlags): Promise<Report> {
  const { ui, host, signal, redactor } = context;
  const clientSecret = clientSecretOf(flags, host);
  const { name, entry } = await loginTarget(context, typed, flags);
  redactor.add(knownSecrets(entry, host));
  redactor.allow([name]);
  if (hasAuthorization(entry.headers)) {
    throw new UsageError(
      `"${name}" has its own Authorization header, so a sign-in would not be used.`,
      "Register it without that header first.",
    );
  }
  requireSecure("The server's address", entry.url);
  const discovery = await discover(entry.url, await challengeOf(context, entry), signal);
  const { issuer } = discovery.metadata;
  const file = loginFile(host, entry.url);
  if (flags.dryRun) {
    const plan = `it would sign in at ${issuer}, and write ${shownPath(file, host)}`;
    ui.info(printable(`Dry run: ${plan}.`));
    return { ok: true, name, issuer, file, dryRun: true };
  }

  const { tokens } = await signIn(context, entry.url, discovery, { ...flags, clientSecret });
  await checkAccepted(context, entry);
  ui.success(printable(`Signed in to ${name}.`));
  return { ok: true, name, issuer, file, scope: tokens?.scope, expiresAt: tokens?.expiresAt };
}

/** How the server answers a client that has no token. */
async function challengeOf(context: CliContext, entry: HttpEntry): Promise<string | undefined> {
  const outcome = await probeEitherEra(entry, context, {}, async () => {});
  if (outcome.ok || outcome.http?.status) return outcome.http?.challenge;
  throw new CliError("http-down", `The server ${describeFailure(outcome)}.`, {
    hint: "Start the server, or check its address, port and certificate.",
  });
}

async function checkAccepted(context: CliContext, entry: HttpEntry): Promise<void> {
  const { authorizer } = loginsFor(context);
  const outcome = await probeEitherEra(entry, context, { authorizer }, async () => {});
  if (outcome.ok) return;
  const { status, challenge } = outcome.http ?? {};
  const isRefused = status === 401 || status === 403;
  const what = isRefused ? `refuses the token (HTTP ${status})` : describeFailure(outcome);
  throw new CliError("login-not-accepted", `The sign-in is stored, but the server ${what}.`, {
    evidence: challenge && `WWW-Authenticate: ${challenge}`,
    hint: isRefused
      ? "Check the issuer, audience and scopes that the server expects."
      : "The doctor command looks for the cause.",
  });
}

function clientSecretOf({ clientId, clientSecretEnv }: LoginFlags, { env }: Host) {
  if (clientSecretEnv === undefined) return undefined;
  if (!clientId) throw new UsageError("--client-secret-env goes with --client-id.");
  const secret = VARIABLE_NAME.test(clientSecretEnv) && env[clientSecretEnv]?.trim();
  if (secret) return secret;
  // What was typed may be the secret itself, so it is not repeated.
  throw new UsageError("--client-secret-env takes the name of a variable that is set.");
}

function parseClientId(typed: string): string {
  if (typed.trim()) return typed.trim();
  throw new UsageError("--client-id is empty.");
}

function parsePort(typed: string): number {
  const port = Number(typed);
  if (Number.isInteger(port) && port >= 1 && port <= 65_535) return port;
  throw new UsageError("--port takes a number from 1 to 65535.");
}
