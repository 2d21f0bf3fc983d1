import type { Redactor } from "../secrets/redactor.ts";
import type { Context, Report } from "../util/context.ts";
import type { ArgumentSpec, OptionTable } from "../util/options.ts";

export interface CliContext extends Context {
  /** Masks all output. Register each secret with it as soon as the secret is known. */
  redactor: Redactor;
}

/** What each module in `commands/` exports as `command`. */
export type CommandSpec = LeafCommand | CommandGroup;

interface CommandGroup {
  subcommands: Record<string, LeafCommand & { summary: string }>;
  /** For a word that is none of them, where there is more to say than that. */
  unknownWordError?(word: string): Error;
}

export interface LeafCommand {
  arguments?: ArgumentSpec[];
  options: OptionTable;
  usage?: string;
  examples?: string;
  /** Whether the words after `--` are a server's command line. */
  takesCommandLine?: boolean;
  /** Takes each argument, and then the flags. */
  run(context: CliContext, ...parsed: never[]): Promise<Report>;
}
