import type { FileChange } from "../../draft/draft.ts";
import type { Host } from "../../util/host.ts";
import { printable, shownPath } from "../../util/text.ts";
import type { Ui } from "../../util/ui.ts";
import { paint } from "../ui/paint.ts";

interface ChangeSummary {
  path: string;
  action: "create" | "update" | "delete";
}

export function summarize({ path, before, after }: FileChange): ChangeSummary {
  if (before === undefined) return { path, action: "create" };
  return { path, action: after === undefined ? "delete" : "update" };
}

export function describeChanges(
  changes: FileChange[],
  stream: NodeJS.WriteStream = process.stderr,
): string {
  const colours = { create: "green", update: "yellow", delete: "red" } as const;
  return changes
    .map(summarize)
    .map(({ path, action }) => `${paint(colours[action], action, stream)}  ${printable(path)}`)
    .join("\n");
}

/** For a dry run: prints what would happen to each file. */
export function showChanges(
  { ui, host }: { ui: Ui; host: Host },
  dir: string,
  changes: FileChange[],
): ChangeSummary[] {
  ui.print(`In ${shownPath(dir, host)}:\n${describeChanges(changes, process.stdout)}\n`);
  return changes.map(summarize);
}
