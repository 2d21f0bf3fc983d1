import { withoutComment } from "./cli/comment.ts";
import { parseCommandLine } from "./cli/program.ts";
import { Output } from "./cli/ui/output.ts";
import { Cancelled, CliError, EXIT, messageOf, systemCodeOf } from "./util/errors.ts";
import { currentHost } from "./util/host.ts";

const argv = withoutComment(process.argv.slice(2), currentHost());
const interruption = new AbortController();
const { signal } = interruption;

// Work in hand sees the signal, stops its processes and undoes what is half done.
for (const name of ["SIGINT", "SIGTERM", "SIGHUP"]) {
  process.on(name, () => interruption.abort(new Cancelled()));
}
// A reader that leaves early (`| head`) or a closed terminal must not stop that clean-up.
for (const stream of [process.stdout, process.stderr]) stream.on("error", () => {});

// Read from the raw words, since a usage error is reported as JSON too.
const ownWords = argv.includes("--") ? argv.slice(0, argv.indexOf("--")) : argv;
const output = new Output({ json: ownWords.includes("--json") });

async function main(): Promise<void> {
  const invocation = await parseCommandLine(argv);
  if (!invocation) return;
  const { command, args, flags, commandLine } = invocation;
  const ui = await output.open(flags, signal);
  const context = { host: currentHost(), signal, ui, commandLine, redactor: output.redactor };
  const report = await command.run(context, ...([...args, flags] as never[]));
  output.report(report);
  process.exitCode = report.ok ? EXIT.done : EXIT.failed;
}

function asCliError(error: unknown): CliError {
  if (signal.aborted) return new Cancelled();
  if (error instanceof CliError) return error;
  if (systemCodeOf(error)) return new CliError("system", messageOf(error));
  return new CliError("internal", messageOf(error), {
    hint: "This is a fault in create-mcp-server. Set CREATE_MCP_SERVER_DEBUG=1 to see where.",
  });
}

main().catch((thrown: unknown) => {
  const error = asCliError(thrown);
  output.fail(error);
  if (process.env.CREATE_MCP_SERVER_DEBUG) output.debug(thrown);
  process.exitCode = error.exitStatus;
});
