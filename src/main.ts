import { Command, CommanderError } from "commander";
import { refuseCommandAsFolder, route } from "./cli/typos.ts";
import { plainDisplay } from "./cli/ui/plain.ts";
import { createUi } from "./cli/ui/ui.ts";
import { COMMANDS } from "./commands/index.ts";
import type { Act, Report } from "./util/context.ts";
import { Cancelled, CliError, EXIT, messageOf, systemCodeOf, UsageError } from "./util/errors.ts";
import { currentHost } from "./util/host.ts";
import { NAME, VERSION } from "./util/self.ts";
import { printableJson } from "./util/text.ts";
import type { Display } from "./util/ui.ts";

const DASHES_HINT = "A server's command goes last, after --, as in: -- npx -y some-server\n";

const argv = process.argv.slice(2);
const interruption = new AbortController();
const { signal } = interruption;
let display: Display = plainDisplay;
// Read from the raw words until they are parsed, since a usage error is reported as JSON too.
let json = argv.slice(0, argv.includes("--") ? argv.indexOf("--") : undefined).includes("--json");

// Work in hand sees the signal, stops its processes and undoes what is half done.
for (const name of ["SIGINT", "SIGTERM", "SIGHUP"]) {
  process.on(name, () => interruption.abort(new Cancelled()));
}
// A reader that leaves early (`| head`) or a closed terminal must not stop that clean-up.
for (const stream of [process.stdout, process.stderr]) stream.on("error", () => {});

async function runCommand(): Promise<void> {
  const { name, named, args, commandLine } = route(argv);
  const listing = COMMANDS[name] as (typeof COMMANDS)[string];
  const command: Command = new Command(named ? `${NAME} ${name}` : NAME)
    .description(listing.summary)
    .exitOverride((error) => {
      const hasStrayWords =
        error.code === "commander.excessArguments" ||
        (error.code === "commander.unknownOption" && /^[^-]/.test(command.args[0] ?? ""));
      throw listing.takesCommandLine && hasStrayWords ? usageError(error, DASHES_HINT) : error;
    })
    .configureOutput({ outputError: () => {} })
    .helpOption("-h, --help", "show this help");
  if (!named) {
    command
      .version(VERSION, "-v, --version", "show the version")
      .addHelpText("before", overview)
      .hook("preAction", () => refuseCommandAsFolder(command.args[0]));
  }

  const act: Act =
    (run) =>
    async (...actionArgs) => {
      const flags = (actionArgs.pop() as Command).opts();
      json = Boolean(flags.json);
      const ui = await createUi(flags, signal);
      display = ui;
      const context = { host: currentHost(), signal, ui, commandLine };
      const report = await run(context, ...(actionArgs as never));
      finish(report, report.ok ? EXIT.done : EXIT.failed);
    };
  (await listing.load()).define(command, act);
  await command.parseAsync(args, { from: "user" });
}

function overview(): string {
  const rows = Object.entries(COMMANDS).map(
    ([name, { summary }]) => `  ${name.padEnd(11)}${summary}`,
  );
  return `Commands:\n${rows.join("\n")}\n\nEach has its own help: ${NAME} COMMAND --help\n`;
}

function finish(report: Report, status: number): void {
  if (json) process.stdout.write(`${printableJson(report, 2)}\n`);
  process.exitCode = status;
}

function usageError({ message }: CommanderError, advice = ""): UsageError {
  const text = message.replace(/^error: (.)/, (_, first) => first.toUpperCase());
  // What follows `=` in an unknown flag, or the letter of a short one, may be a secret.
  return new UsageError(
    text.replace(/('--[\w-]+(?==)|'-\w(?![,'])).*'/s, "$1'"),
    `${advice}Add --help to see the usage.`,
  );
}

function asCliError(error: unknown): CliError {
  if (signal.aborted) return new Cancelled();
  if (error instanceof CliError) return error;
  if (error instanceof CommanderError) return usageError(error);
  if (systemCodeOf(error)) return new CliError("system", messageOf(error));
  return new CliError("internal", messageOf(error), {
    hint: "This is a fault in create-mcp-server. Set CREATE_MCP_SERVER_DEBUG=1 to see where.",
  });
}

runCommand().catch((thrown: unknown) => {
  if (thrown instanceof CommanderError && thrown.code === "commander.help") {
    process.exitCode = thrown.exitCode && EXIT.usage;
    return;
  }
  if (thrown instanceof CommanderError && thrown.exitCode === 0) return;
  const error = asCliError(thrown);
  display.error(error);
  if (process.env.CREATE_MCP_SERVER_DEBUG) console.error(thrown);
  const { code, message, hint, evidence } = error;
  finish({ ok: false, error: { code, message, hint, evidence } }, error.exitStatus);
});
