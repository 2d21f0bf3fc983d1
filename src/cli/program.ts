// Turns the commands' descriptions into a commander program. Only the command that runs is loaded.

import { Command, CommanderError, Option } from "commander";
import { EXIT, UsageError } from "../util/errors.ts";
import { currentHost } from "../util/host.ts";
import { flagOf, type OptionTable } from "../util/options.ts";
import { NAME, VERSION } from "../util/self.ts";
import type { CommandSpec, LeafCommand } from "./command.ts";
import { dryRunOption, jsonOption, yesOption } from "./options.ts";
import { DASHES_HINT, splitCommandLine } from "./server-command.ts";
import { refuseCommandAsFolder } from "./typos.ts";

interface Listing {
  summary: string;
  load(): Promise<{ command: CommandSpec }>;
}

export const COMMANDS: Record<string, Listing> = {
  create: {
    summary: "Create, verify and register a server (the default)",
    load: () => import("./commands/create/index.ts"),
  },
  install: {
    summary: "Register a project, a command or a URL in your clients",
    load: () => import("./commands/install/index.ts"),
  },
  uninstall: {
    summary: "Remove a server from your clients",
    load: () => import("./commands/uninstall.ts"),
  },
  list: { summary: "Show every server in every client", load: () => import("./commands/list.ts") },
  restore: {
    summary: "Undo the last change that this program made to a client's file",
    load: () => import("./commands/restore.ts"),
  },
  add: {
    summary: "Add tools, resources, prompts, settings, HTTP, Docker, CI or OpenAPI",
    load: () => import("./commands/add.ts"),
  },
  remove: {
    summary: "Remove a tool, a resource or a prompt from a project",
    load: () => import("./commands/remove.ts"),
  },
  upgrade: {
    summary: "Bring a generated project up to date, and keep your edits",
    load: () => import("./commands/upgrade.ts"),
  },
  doctor: {
    summary: "Find out why a server does not work in a client, and repair it",
    load: () => import("./commands/doctor/index.ts"),
  },
  inspect: {
    summary: "Show a server's tools, resources and prompts",
    load: () => import("./commands/inspect.ts"),
  },
  call: { summary: "Run one tool of a server", load: () => import("./commands/call/index.ts") },
  login: {
    summary: "Sign in to a remote server with OAuth",
    load: () => import("./commands/login/index.ts"),
  },
  logout: {
    summary: "Sign out of a remote server",
    load: () => import("./commands/logout.ts"),
  },
  dev: {
    summary: "Open a project in the official MCP Inspector",
    load: () => import("./commands/dev/index.ts"),
  },
  pack: {
    summary: "Make a bundle for Claude Desktop, and a registry entry",
    load: () => import("./commands/pack.ts"),
  },
};

const DEFAULT_COMMAND = "create";

/** These may also come before the command's name. */
const LEADING_OPTIONS = { json: jsonOption, yes: yesOption, dryRun: dryRunOption };

/** What follows `=` in an unknown flag, or the letter of a short one. It may be a secret. */
const VALUE_OF_UNKNOWN_FLAG = /('--[\w-]+(?==)|'-\w(?![,'])).*'/s;

/** A parsed command line. */
interface Invocation {
  command: LeafCommand;
  args: unknown[];
  flags: Record<string, unknown>;
  commandLine: string[];
}

/** Keeps a server's command line apart, where commander would add it to the arguments. */
class Subcommand extends Command {
  spec?: LeafCommand;
  commandLine: string[] = [];

  override createCommand(name?: string): Subcommand {
    return new Subcommand(name);
  }

  override parseOptions(words: string[]) {
    if (!this.spec?.takesCommandLine) return super.parseOptions(words);
    const { own, commandLine } = splitCommandLine(words, this.spec, currentHost());
    this.commandLine = commandLine;
    return super.parseOptions(own);
  }
}

/** Gives nothing where commander has already answered, with the help or the version. */
export async function parseCommandLine(argv: string[]): Promise<Invocation | undefined> {
  let invocation: Invocation | undefined;
  const program = createProgram((parsed) => {
    invocation = parsed;
  });
  try {
    await program.parseAsync(normalized(argv, program), { from: "user" });
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error;
    // As after a bare `add`, which shows its help.
    if (error.code === "commander.help") process.exitCode = error.exitCode && EXIT.usage;
    else if (error.exitCode !== 0) throw usageError(error.message);
  }
  return invocation;
}

type OnParsed = (invocation: Invocation) => void;

function createProgram(onParsed: OnParsed): Command {
  const program = new Subcommand(NAME)
    .exitOverride()
    .configureOutput({ outputError: () => {} })
    .enablePositionalOptions()
    .version(VERSION, "-v, --version")
    // The default command's help answers for the program.
    .helpOption(false)
    .helpCommand(false);
  addOptions(program, LEADING_OPTIONS);
  for (const [name, { summary }] of Object.entries(COMMANDS)) {
    program
      .command(name, { isDefault: name === DEFAULT_COMMAND })
      .description(summary)
      .helpOption("-h, --help", "show this help");
  }
  return program.hook("preSubcommand", async (_, command) => {
    const [firstWord] = program.args;
    if (firstWord !== command.name()) {
      refuseCommandAsFolder(firstWord, Object.keys(COMMANDS));
      command.addHelpText("before", overview);
      command.hook("preAction", () =>
        refuseCommandAsFolder(command.args[0], Object.keys(COMMANDS)),
      );
    }
    const { command: spec } = await (COMMANDS[command.name()] as Listing).load();
    define(command as Subcommand, spec, onParsed);
  });
}

function define(command: Subcommand, spec: CommandSpec, onParsed: OnParsed): void {
  if ("subcommands" in spec) {
    const { unknownWordError } = spec;
    command.helpCommand(false);
    if (unknownWordError) {
      command.on("command:*", ([word]) => {
        throw unknownWordError(word);
      });
    }
    for (const [name, inner] of Object.entries(spec.subcommands)) {
      define(command.command(name).description(inner.summary), inner, onParsed);
    }
    return;
  }
  for (const { name, description, parse = (typed: string) => typed } of spec.arguments ?? []) {
    if (name.includes("...")) command.argument(name, description);
    else command.argument(name, description, parse);
  }
  addOptions(command, spec.options);
  if (spec.usage) command.usage(spec.usage);
  if (spec.examples) command.addHelpText("after", `\nExamples:${spec.examples}`);
  command.spec = spec;
  if (spec.takesCommandLine) explainStrayWords(command);
  command.action(() => {
    const flags = { ...leadingFlags(command, spec.options), ...command.opts() };
    onParsed({
      command: spec,
      args: command.processedArgs,
      flags,
      commandLine: command.commandLine,
    });
  });
}

function addOptions(command: Command, table: OptionTable): void {
  for (const [key, spec] of Object.entries(table)) {
    const long = [flagOf(key, spec), spec.value].filter(Boolean).join(" ");
    const option = new Option(spec.short ? `${spec.short}, ${long}` : long, spec.description);
    if (spec.parse) option.argParser(spec.parse as (typed: string) => unknown);
    if (spec.conflicts) option.conflicts(spec.conflicts);
    command.addOption(option);
  }
}

function explainStrayWords(command: Subcommand): void {
  command.exitOverride((error) => {
    const hasStrayWords =
      error.code === "commander.excessArguments" ||
      (error.code === "commander.unknownOption" && /^[^-]/.test(command.args[0] ?? ""));
    throw hasStrayWords ? usageError(error.message, `${DASHES_HINT}\n`) : error;
  });
}

/** A command must not ignore one that it lacks: `--dry-run call` would run the tool. */
function leadingFlags(command: Command, options: OptionTable): Record<string, unknown> {
  const flags = command.optsWithGlobals();
  const given = Object.entries(LEADING_OPTIONS).filter(([key]) => flags[key]);
  const unknown = given.find(([key]) => !options[key]);
  if (unknown) throw usageError(`Unknown option '${flagOf(...unknown)}'`);
  return Object.fromEntries(given.map(([key]) => [key, true]));
}

/** Accepts `help COMMAND`, `version`, and a command's name in any letter case. */
function normalized(argv: string[], program: Command): string[] {
  const [first = "", ...rest] = argv;
  if (first === "version") return ["--version"];
  const words = ["help", "--help", "-h"].includes(first) ? [...rest, "--help"] : argv;
  const leading = program.options.flatMap(({ long, short }) => [long, short]);
  const position = words.findIndex((word) => !leading.includes(word));
  const name = words[position]?.toLowerCase() ?? "";
  return Object.hasOwn(COMMANDS, name) ? words.with(position, name) : words;
}

function overview(): string {
  const rows = Object.entries(COMMANDS).map(
    ([name, { summary }]) => `  ${name.padEnd(11)}${summary}`,
  );
  const more = `Each has its own help: ${NAME} COMMAND --help. --version shows the version.`;
  return `Commands:\n${rows.join("\n")}\n\n${more}\n`;
}

function usageError(message: string, advice = ""): UsageError {
  const text = message.replace(/^error: (.)/, (_, first) => first.toUpperCase());
  return new UsageError(
    text.replace(VALUE_OF_UNKNOWN_FLAG, "$1'"),
    `${advice}Add --help to see the usage.`,
  );
}
