import { findSecrets } from "../../secrets/patterns.ts";
import { maskSpans } from "../../secrets/redact.ts";
import type { Redactor } from "../../secrets/redactor.ts";
import { printable } from "../../util/text.ts";
import { expandLogLine } from "./log-lines.ts";

const SHOWN_LINES = 20;
const SHOWN_LINE_LENGTH = 300;

/** The end of what a program wrote, fit to show. It is cut after masking, so no secret is split. */
export function outputExcerpt(
  output: string | undefined,
  { maskAll }: Redactor,
): string | undefined {
  // Masked twice: expanding a log line may drop a part of a secret, and may undo the escapes in one.
  const text = maskAll(output ?? "").replace(/^\{.*/gm, expandLogLine);
  const lines = printable(maskAll(text))
    .split("\n")
    // Frames inside Node would push the error itself out of sight.
    .filter((line) => line.trim() && !/^\s+at (.* \()?node:/.test(line))
    .slice(-SHOWN_LINES);
  // Word by word, so that "API_KEY: missing" stays readable while a known kind of token does not.
  return (
    lines.map((line) => shortened(line.replace(/\S+/g, withTokensMasked))).join("\n") || undefined
  );
}

function shortened(line: string): string {
  return line.length > SHOWN_LINE_LENGTH ? `${line.slice(0, SHOWN_LINE_LENGTH)}...` : line;
}

function withTokensMasked(word: string): string {
  const spans = findSecrets(word).map(({ start, secret }) => ({
    start,
    end: start + secret.length,
  }));
  return maskSpans(word, spans);
}
