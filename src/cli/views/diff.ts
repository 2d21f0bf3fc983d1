// Unified diffs of a project's files. They show no secret, and stay short however large a change is.

import { posix } from "node:path";
import { structuredPatch } from "diff";
import type { FileChange } from "../../draft/draft.ts";
import { findSecrets } from "../../secrets/patterns.ts";
import { maskSpans } from "../../secrets/redact.ts";
import { counted, printable } from "../../util/text.ts";
import { paint } from "../ui/paint.ts";

/** Comparing takes time in proportion to a file's length times this. */
const MAX_CHANGED_LINES = 500;
const MAX_LINES_PER_FILE = 120;
const MAX_LINES = 800;
const MAX_LINE_LENGTH = 240;

const PRIVATE_NAME = /^(?!\.env\.example$)(?:.*\.env|\.env[.~].*)$/i;
/** Lock files, and our own record of hashes. */
const MACHINE_FILE = /(?:\.lock|-lock\.(?:json|yaml)|^\.create-mcp-server\.json)$/;

const COLOURS: Record<string, "green" | "red" | "cyan"> = { "+": "green", "-": "red", "@": "cyan" };

type Mask = (text: string) => string;

/** `mask` hides the secrets that are known. It runs here, before a long line is cut. */
export function renderDiffs(changes: FileChange[], mask: Mask, stream = process.stdout): string {
  const diffs: string[] = [];
  let shownLines = 0;
  for (const change of changes) {
    if (shownLines >= MAX_LINES) {
      diffs.push(`Not shown: ${counted(changes.length - diffs.length, "more file")}.`);
      break;
    }
    const lines = bodyOf(change, mask).map((line) => {
      const colour = COLOURS[line.charAt(0)];
      return colour ? paint(colour, line, stream) : line;
    });
    diffs.push([paint("bold", headerOf(change), stream), ...lines].join("\n"));
    shownLines += lines.length + 2;
  }
  return diffs.join("\n\n");
}

function headerOf({ path, before, after }: FileChange): string {
  const from = before === undefined ? "/dev/null" : `a/${path}`;
  const to = after === undefined ? "/dev/null" : `b/${path}`;
  return printable(`--- ${from}\n+++ ${to}`);
}

function bodyOf(change: FileChange, mask: Mask): string[] {
  const name = posix.basename(change.path);
  if (change.private || PRIVATE_NAME.test(name)) return ["(Not shown, since it holds secrets.)"];
  const [before, after] = [plainText(change.before), plainText(change.after)];
  const options = { context: 3, maxEditLength: MAX_CHANGED_LINES };
  const patch = MACHINE_FILE.test(name)
    ? undefined
    : structuredPatch("", "", before, after, "", "", options);
  if (!patch)
    return [
      `(Not shown: ${counted(lineCount(before), "line")} before, ${lineCount(after)} after.)`,
    ];

  const lines = patch.hunks.flatMap((hunk) => [
    `@@ -${range(hunk.oldStart, hunk.oldLines)} +${range(hunk.newStart, hunk.newLines)} @@`,
    ...hunk.lines,
  ]);
  const shown = mask(lines.slice(0, MAX_LINES_PER_FILE).join("\n")).split("\n").map(shownLine);
  const rest = lines.length - MAX_LINES_PER_FILE;
  return rest > 0 ? [...shown, `(Not shown: ${counted(rest, "more line")}.)`] : shown;
}

const plainText = (text = "") => text.replace(/^\ufeff/, "").replaceAll("\r\n", "\n");

const lineCount = (text: string) => (text ? text.trimEnd().split("\n").length : 0);

/** An empty range is named by the line before it. */
const range = (start: number, count: number) => `${count === 0 ? start - 1 : start},${count}`;

function shownLine(line: string): string {
  const text = printable(line.charAt(0) + maskLiterals(line.slice(1)));
  return text.length > MAX_LINE_LENGTH ? `${text.slice(0, MAX_LINE_LENGTH)}...` : text;
}

/** Masks a key that is written into a file, and leaves code such as `API_KEY: secret` readable. */
function maskLiterals(line: string): string {
  const literals = findSecrets(line).filter(
    ({ secret, start }) => /["'=:]/.test(line.charAt(start - 1)) || /\d/.test(secret),
  );
  return maskSpans(
    line,
    literals.map(({ secret, start }) => ({ start, end: start + secret.length })),
  );
}
