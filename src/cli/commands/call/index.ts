import { outputMismatch } from "../../../mcp/output-schema.ts";
import {
  describeFailure,
  type ProbeAction,
  type ProbeFailure,
  type ProbeResult,
  probeEitherEra,
  probeInEra,
} from "../../../mcp/probe.ts";
import { outputOf, type ProcessRecord } from "../../../mcp/stdio-transport.ts";
import { resolveTarget } from "../../../targets/resolve.ts";
import type { Report } from "../../../util/context.ts";
import { CliError, messageOf, UsageError } from "../../../util/errors.ts";
import { sameData } from "../../../util/json.ts";
import { type FlagsOf, type OptionTable, repeated } from "../../../util/options.ts";
import { printable } from "../../../util/text.ts";
import { notGiven } from "../../../util/ui.ts";
import type { CliContext, CommandSpec } from "../../command.ts";
import {
  jsonOption,
  TARGET_HELP,
  targetOptions,
  WAIT_SECONDS,
  wireOption,
  yesOption,
} from "../../options.ts";
import { eraOption, sessionWith } from "../../session.ts";
import { outputExcerpt } from "../../ui/excerpt.ts";
import { readAnswers } from "./answers.ts";
import { parseObject, parsePair } from "./arguments.ts";
import { jsonText } from "./json-source.ts";
import { progressReporter } from "./progress.ts";
import {
  type Prepare,
  promptRequest,
  type Request,
  resourceRequest,
  toolRequest,
} from "./requests.ts";
import { describeResult, partsOf, type Result, sizeWarning } from "./result.ts";
import { saveFiles, saveFolder } from "./save.ts";

const OPTIONS = {
  server: { value: "<target>", description: `${TARGET_HELP} (default: this folder)` },
  args: { value: "<json>", description: "a JSON object, its file, or - for stdin; sent as it is" },
  resource: { value: "<uri>", description: "read this resource instead", conflicts: "prompt" },
  prompt: { value: "<name>", description: "get this prompt instead" },
  answer: {
    value: "<answer>",
    description: "for a server's question: key=value, JSON, its file, accept, decline or cancel",
    parse: repeated(String),
  },
  save: { value: "<dir>", description: "save images, audio and resources in this folder" },
  era: eraOption,
  ...targetOptions(WAIT_SECONDS.call),
  wire: wireOption,
  yes: yesOption,
  json: jsonOption,
} satisfies OptionTable;

type CallFlags = FlagsOf<typeof OPTIONS>;

export const command: CommandSpec = {
  usage: "[options] [tool] [key=value...] [-- COMMAND ARG...]",
  arguments: [
    { name: "[tool]", description: "the tool's name" },
    { name: "[key=value...]", description: "arguments, typed by the tool's schema" },
  ],
  options: OPTIONS,
  takesCommandLine: true,
  examples: `
  call add_numbers a=3.5 b=1.2
  call search --server docs query=retry tags=http tags=tls
  call search --server docs --args search.json
  call delete_note id=7 --answer confirm=yes
  call chart --save images
  call --resource docs://readme
  call --prompt review language=Go
  call echo message=hi --wire -- npx -y @modelcontextprotocol/server-everything`,
  run: call,
};

/** A generated server's log line for an expected failure. */
const REPEATS_RESULT = /^\{.*"message": ?"call failed".*\n?/gm;

export async function call(
  context: CliContext,
  toolName: string | undefined,
  words: string[],
  flags: CallFlags,
): Promise<Report> {
  const { ui, host } = context;
  const prepare = await chooseRequest(context, toolName, words, flags);
  const answers = await readAnswers(context, flags.answer ?? []);
  const target = await resolveTarget(context, flags.server, flags);
  const session = sessionWith(context, target, flags, WAIT_SECONDS.call);
  // Before the call, which may not be repeatable.
  const folder = flags.save === undefined ? undefined : saveFolder(flags.save, host);

  let sent: Request | undefined;
  const use: ProbeAction<Result> = async (client, { untimed, requestOptions }) => {
    sent = await prepare(client, untimed);
    return sent.send(requestOptions(progressReporter(ui)));
  };
  const options = { ...session.options, onQuestion: answers.answer };
  const outcome = await session.offeringLogin(() =>
    flags.era
      ? probeInEra(target.entry, context, { ...options, era: flags.era }, use)
      : probeEitherEra(target.entry, context, options, use),
  );
  if (!outcome.ok && outcome.error instanceof CliError) throw outcome.error;
  // A server may list its tools to anyone, and ask for a sign-in only at the call.
  const isRefused = outcome.http?.status === 401 || outcome.http?.status === 403;
  if (!outcome.ok)
    throw sent && !isRefused ? callFailure(sent, outcome) : await session.explain(outcome);
  session.warnOfFaults(outcome);
  answers.warnOfUnused();

  const request = sent as Request;
  const report = await showResult(context, request, outcome, flags);
  if (folder === undefined) return report;
  return { ...report, saved: saveFiles(context, partsOf(outcome.value), folder, request.name) };
}

async function chooseRequest(
  { ui, host }: CliContext,
  first: string | undefined,
  rest: string[],
  { args, resource, prompt }: CallFlags,
): Promise<Prepare> {
  if (resource !== undefined) {
    if (first === undefined && args === undefined) return resourceRequest(resource);
    throw new UsageError(
      "--resource takes no tool and no arguments.",
      "Put the values in the URI.",
    );
  }
  // First, since JSON that has lost its quotes may have fallen apart into several words.
  const json =
    args === undefined ? undefined : parseObject(await jsonText(args, "--args", host), "--args");
  if (prompt !== undefined) {
    const words = first === undefined ? rest : [first, ...rest];
    return promptRequest(ui, prompt, { json, pairs: words.map(parsePair) });
  }
  const pairs = rest.map(parsePair);
  if (first === undefined && !ui.ask) throw notGiven("A tool", "its name, which inspect shows");
  return toolRequest(ui, first, { json, pairs });
}

async function showResult(
  context: CliContext,
  { name, outputSchema }: Request,
  outcome: ProbeResult<Result> & { ok: true },
  flags: CallFlags,
): Promise<Report> {
  const { ui, redactor } = context;
  const { value, process, era } = outcome;
  const result = { ...value, data: redactor.maskData(value.data) } as Result;
  ui.print(describeResult(result));
  if (!sameData(result, value)) {
    ui.warn("A secret in the result is hidden here. A client, and its model, get it as it is.");
  }
  const isError = value.kind === "tool" && value.data.isError;
  if (process && (flags.wire || isError)) showStderr(context, process, flags);
  const tooLarge = sizeWarning(value);
  if (tooLarge) ui.warn(tooLarge);
  const mismatch =
    value.kind === "tool" ? await outputMismatch(value.data, outputSchema) : undefined;
  if (mismatch) ui.warn(printable(`Clients will refuse this result: ${mismatch}`));
  const error = mismatch && { code: "result-invalid", message: mismatch };
  return { ok: !isError && !error, [value.kind]: name, era, result: result.data, error };
}

function showStderr(
  { ui, redactor }: CliContext,
  process: ProcessRecord,
  { wire }: CallFlags,
): void {
  const stderr = outputOf({ ...process, strayLines: [] });
  const log = outputExcerpt(wire ? stderr : stderr.replace(REPEATS_RESULT, ""), redactor);
  if (log) ui.section("The server's stderr", log);
}

function callFailure({ action }: Request, failure: ProbeFailure): CliError {
  const { error, process, timedOut } = failure;
  const cause = process?.ending ? `the server ${describeFailure(failure)}` : messageOf(error);
  return new CliError("call-failed", `${action} failed: ${cause}.`, {
    output: process && outputOf(process),
    hint: timedOut ? "If it is only slow, raise --timeout." : undefined,
  });
}
