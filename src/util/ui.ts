// How code below `cli/` shows things and asks. `cli/ui/` implements it.
import { UsageError } from "./errors.ts";

export interface Choice<Value extends string> {
  value: Value;
  label: string;
  hint?: string;
}

interface TextQuestion {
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
  consent: Prompts | undefined;
  /** A command's result, on stdout. Silent under `--json`, where the report is the result. */
  print(text: string): void;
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
