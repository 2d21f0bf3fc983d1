// Steps that several commands share, each with its progress line.
import type { ServerEntry } from "../entry.ts";
import type { Project } from "../languages/project.ts";
import type { Verification } from "../probe/verify.ts";
import { counted, printable } from "../ui/text.ts";
import type { Context } from "./command.ts";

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
  const { verifyServer } = await import("../probe/verify.ts");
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
