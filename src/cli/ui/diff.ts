import { diffLines } from "diff";
import { printable } from "../../util/text.ts";
import { paint } from "./paint.ts";

/** A diff of two short texts, with every line shown, coloured for stdout. */
export function renderDiff(title: string, before: string, after: string): string {
  const lines = diffLines(before, after).flatMap(({ value, added, removed }) =>
    printable(value)
      .trimEnd()
      .split("\n")
      .map((line) => {
        if (added) return paint("green", `+ ${line}`, process.stdout);
        return removed ? paint("red", `- ${line}`, process.stdout) : `  ${line}`;
      }),
  );
  return [paint("bold", title, process.stdout), ...lines].join("\n");
}
