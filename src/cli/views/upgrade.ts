import type { Project } from "../../languages/language.ts";
import type { KeptFile } from "../../upgrade/files.ts";
import { printable } from "../../util/text.ts";
import type { CliContext } from "../command.ts";
import { describeDiffs } from "./changes.ts";

const REASONS: Record<KeptFile["reason"], string> = {
  edited: "you edited it, and there is a newer version",
  obsolete: "you edited it, and it is no longer generated",
  imported: "it is no longer generated, but other files import it",
};

const ADVICE = [
  "Each diff leads from your file to the newer version. Apply what you want of it. Or move the",
  "file out of the project, upgrade again, and make your edit in the version that is put back.",
];

export function showKept(context: CliContext, project: Project, kept: KeptFile[]): void {
  if (kept.length === 0) return;
  const diffs = kept.flatMap(({ path, text }) =>
    text === undefined ? [] : { path, before: project.draft.peek(path), after: text },
  );
  if (diffs.length > 0) context.ui.print(`${describeDiffs(context, project, diffs)}\n`);
  const lines = kept.map(({ path, reason }) => `${path}: ${REASONS[reason]}`);
  const advice = diffs.length > 0 ? ADVICE : [];
  context.ui.section("Left as they are", printable([...lines, ...advice].join("\n")));
}
