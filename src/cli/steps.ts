// Steps that several commands share, each with its progress line.

import type { Project } from "../languages/project.ts";
import type { Verification } from "../mcp/verify.ts";
import type { ServerEntry } from "../server/entry.ts";
import type { Context } from "../util/context.ts";
import { counted, printable } from "../util/text.ts";

/** `installing` may have been started earlier. */
export function awaitInstall(
  { ui }: Context,
  { packageManager }: Project,
  installing: () => Promise<void>,
) {
  return ui.task(
    `Installing dependencies with ${packageManager}`,
    installing,
    () => `Installed dependencies with ${packageManager}`,
  );
}

export async function ensurePrepared(context: Context, project: Project): Promise<void> {
  if (!project.isReady()) await awaitInstall(context, project, () => project.prepare(context));
}

export async function verifyWithProgress(
  context: Context,
  entry: ServerEntry,
): Promise<Verification> {
  const { verifyServer } = await import("../mcp/verify.ts");
  const verification = await context.ui.task(
    "Checking that the server answers",
    () => verifyServer(entry, context),
    ({ tools, pinged }) =>
      `The server lists ${counted(tools.length, "tool")}${pinged ? " and answers ping" : ""}`,
  );
  const [stray] = verification.strayLines;
  if (stray) {
    context.ui.warn(
      `The server prints to stdout, which breaks some clients. Send this to stderr: ${printable(stray).slice(0, 200)}`,
    );
  }
  return verification;
}
