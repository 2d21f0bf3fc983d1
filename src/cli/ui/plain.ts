import type { CliError } from "../../util/errors.ts";
import { indent, printable } from "../../util/text.ts";
import type { Display } from "../../util/ui.ts";
import { paint } from "./paint.ts";

type ShownError = Pick<CliError, "code" | "message" | "hint" | "evidence">;

export interface ErrorDisplay extends Display {
  error(error: ShownError): void;
}

export function describeError({ message, evidence, hint }: ShownError): string {
  const quoted = evidence && paint("dim", indent(printable(evidence), 2));
  return [printable(message), quoted, hint && printable(hint)].filter(Boolean).join("\n");
}

const line = (text: string) => void process.stderr.write(`${text}\n`);

export const plainDisplay: ErrorDisplay = {
  intro: () => {},
  outro: line,
  info: line,
  success: line,
  warn: (message) => line(`Warning: ${message}`),
  section: (title, body) => line(`\n${title}\n${indent(body, 2)}`),
  error: (error) =>
    line(
      error.code === "cancelled"
        ? error.message
        : `${paint("red", "Error:")} ${describeError(error)}`,
    ),
  async task(title, work, done) {
    line(`${title}...`);
    const result = await work();
    line(done(result));
    return result;
  },
};
