// Steps that several commands share, each with its progress line.

import type { Project } from "../languages/language.ts";
import type { Authorizer } from "../mcp/http-transport.ts";
import { describeModernList } from "../mcp/probe.ts";
import { type Verification, verifyServer } from "../mcp/verify.ts";
import type { ServerEntry } from "../server/entry.ts";
import { knownSecrets } from "../targets/secrets.ts";
import { counted } from "../util/text.ts";
import type { CliContext } from "./command.ts";
import { outputExcerpt } from "./ui/excerpt.ts";

/** `installing` may have been started earlier. */
export function awaitInstall(
  { ui }: CliContext,
  { packageManager }: Project,
  installing: () => Promise<void>,
) {
  return ui.task(
    `Installing dependencies with ${packageManager}`,
    installing,
    () => `Installed dependencies with ${packageManager}`,
  );
}

export async function ensurePrepared(context: CliContext, project: Project): Promise<void> {
  if (!project.isReady()) await awaitInstall(context, project, () => project.prepare(context));
}

export async function verifyWithProgress(
  context: CliContext,
  entry: ServerEntry,
  authorizer?: Authorizer,
): Promise<Verification> {
  context.redactor.add(knownSecrets(entry, context.host));
  const verification = await context.ui.task(
    "Checking that the server answers",
    () => verifyServer(entry, context, authorizer),
    ({ tools, pinged }) =>
      `The server lists ${counted(tools.length, "tool")}${pinged ? " and answers ping" : ""}`,
  );
  const { legacyListError } = verification;
  if (legacyListError) context.ui.warn(describeModernList(legacyListError));
  const stray = outputExcerpt(verification.strayLines[0], context.redactor);
  if (stray) {
    context.ui.warn(
      `The server prints to stdout, which breaks some clients. Send this to stderr: ${stray.slice(0, 200)}`,
    );
  }
  return verification;
}
