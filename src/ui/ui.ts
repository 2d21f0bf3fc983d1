import { Cancelled, type CliError, UsageError } from "../errors.ts";
import { indent, paint, printable } from "./text.ts";

export interface Choice<Value extends string> {
  value: Value;
  label: string;
  hint?: string;
}

export interface TextQuestion {
  message: string;
  /** Shown greyed, and taken when the answer is empty. */
  fallback?: string;
  /** Returns what is wrong with an answer, if anything. */
  validate?: (answer: string) => string | undefined;
}

/** Each throws `Cancelled` on Ctrl-C or Escape. */
export interface Prompts {
  text(question: TextQuestion): Promise<string>;
  secret(message: string): Promise<string>;
  confirm(message: string, initial: boolean): Promise<boolean>;
  one<Value extends string>(
    message: string,
    choices: Choice<Value>[],
    initial?: Value,
  ): Promise<Value>;
  many<Value extends string>(
    message: string,
    choices: Choice<Value>[],
    initial: Value[],
  ): Promise<Value[]>;
  /** Like `many`, with a search box for long lists. */
  search<Value extends string>(
    message: string,
    choices: Choice<Value>[],
    initial: Value[],
  ): Promise<Value[]>;
}

/** Progress and messages, all on stderr. */
export interface Display {
  intro(title: string): void;
  outro(message: string): void;
  info(message: string): void;
  success(message: string): void;
  warn(message: string): void;
  /** A titled block, left unwrapped so that commands in it can be copied. */
  section(title: string, body: string): void;
  error(error: CliError): void;
  /** Shows `title` while `work` runs, then the line that `done` makes of its result. */
  task<Result>(
    title: string,
    work: () => Promise<Result>,
    done: (result: Result) => string,
  ): Promise<Result>;
}

export interface Ui extends Display {
  /** For questions that have a default. Absent under `--yes` or `--json`, and without a terminal. */
  ask: Prompts | undefined;
  /** For consent that `--yes` does not give. Absent under `--json`, and without a terminal. */
  insist: Prompts | undefined;
  /** A command's result, on stdout. Silent under `--json`, where the report is the result. */
  print(text: string): void;
}

export interface UiMode {
  json?: boolean;
  yes?: boolean;
}

export async function createUi({ json, yes }: UiMode, signal: AbortSignal): Promise<Ui> {
  const print = (text: string) => void (json || process.stdout.write(`${text}\n`));
  if (json || !process.stderr.isTTY || process.env.TERM === "dumb") {
    return { ...plainDisplay, ask: undefined, insist: undefined, print };
  }
  const { terminalDisplay, terminalPrompts } = await import("./terminal.ts");
  const insist = process.stdin.isTTY ? terminalPrompts(signal) : undefined;
  return { ...terminalDisplay(), ask: yes ? undefined : insist, insist, print };
}

/** The prompts for an answer that has no default, or an error that names its flag. */
export function promptsFor(ui: Ui, what: string, flag: string): Prompts {
  if (ui.ask) return ui.ask;
  throw notGiven(what, flag);
}

/** For an answer that has no default, where nothing may be asked. */
export function notGiven(what: string, flag: string): UsageError {
  return new UsageError(`${what} is needed.`, `Pass ${flag}.`);
}

export function describeError({ message, evidence, hint }: CliError): string {
  const quoted = evidence && paint("dim", indent(printable(evidence), 2));
  return [printable(message), quoted, hint && printable(hint)].filter(Boolean).join("\n");
}

const line = (text: string) => void process.stderr.write(`${text}\n`);

export const plainDisplay: Display = {
  intro: () => {},
  outro: line,
  info: line,
  success: line,
  warn: (message) => line(`Warning: ${message}`),
  section: (title, body) => line(`\n${title}\n${indent(body, 2)}`),
  error: (error) =>
    line(
      error instanceof Cancelled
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
