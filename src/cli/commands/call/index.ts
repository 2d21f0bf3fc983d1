import type { CallToolResult, Era, Tool } from "../../../mcp/connect.ts";
import { listAll } from "../../../mcp/lists.ts";
import { outputMismatch } from "../../../mcp/output-schema.ts";
import {
  describeFailure,
  type ProbeAction,
  type ProbeFailure,
  type ProbeResult,
  probe,
  probeEitherEra,
} from "../../../mcp/probe.ts";
import { outputOf, type ProcessRecord } from "../../../mcp/stdio-transport.ts";
import { choicesOf, type Parameter, parametersOf, typeName } from "../../../schema/parameters.ts";
import { isSecretName } from "../../../secrets/names.ts";
import { resolveTarget } from "../../../targets/resolve.ts";
import type { Report } from "../../../util/context.ts";
import { CliError, messageOf, UsageError } from "../../../util/errors.ts";
import { type Fields, sameData } from "../../../util/json.ts";
import { type FlagsOf, type OptionTable, oneOf } from "../../../util/options.ts";
import { listed, printable, printableJson } from "../../../util/text.ts";
import { notGiven, type Prompts, promptsFor, type Ui } from "../../../util/ui.ts";
import type { CliContext, CommandSpec } from "../../command.ts";
import {
  jsonOption,
  TARGET_HELP,
  targetOptions,
  WAIT_SECONDS,
  wireOption,
  yesOption,
} from "../../options.ts";
import { sessionWith } from "../../session.ts";
import { outputExcerpt } from "../../ui/excerpt.ts";
import { closest, parseObject, parsePair, typedArguments, typedValue } from "./arguments.ts";
import { jsonText } from "./json-source.ts";

const OPTIONS = {
  server: { value: "<target>", description: `${TARGET_HELP} (default: this folder)` },
  args: { value: "<json>", description: "a JSON object, its file, or - for stdin; sent as it is" },
  era: {
    value: "<era>",
    description: "legacy or modern (default: the first that it serves)",
    parse: oneOf<Era>("--era", ["legacy", "modern"]),
  },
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
  call echo message=hi --wire -- npx -y @modelcontextprotocol/server-everything`,
  run: call,
};

const TOOLS_NAMED = 40;
const LONGEST_GIST = 80;
/** A generated server's log line for an expected failure. */
const REPEATS_RESULT = /^\{.*"message": ?"call failed".*\n?/gm;

export async function call(
  context: CliContext,
  toolName: string | undefined,
  words: string[],
  flags: CallFlags,
): Promise<Report> {
  const { ui } = context;
  // First, since JSON that has lost its quotes may have fallen apart into several words.
  const asJson =
    flags.args === undefined
      ? undefined
      : parseObject(await jsonText(flags.args, "--args", context.host), "--args");
  const pairs = words.map(parsePair);
  if (toolName === undefined && !ui.ask) throw notGiven("A tool", "its name, which inspect shows");
  const target = await resolveTarget(context, flags.server, flags);
  const session = sessionWith(context, target, flags, WAIT_SECONDS.call);

  let called: Tool | undefined;
  const use: ProbeAction<CallToolResult> = async (client, { untimed }) => {
    const tools = (await listAll(client, "tools")) as Tool[];
    const [tool, args] = await untimed(async () => {
      const tool = await chooseTool(ui, tools, toolName);
      const given = { ...asJson, ...typedArguments(pairs, tool.inputSchema) };
      return [tool, asJson ? given : await withMissing(ui, tool, given)] as const;
    });
    called = tool;
    return client.callUnchecked(tool, args);
  };
  const outcome = await session.offeringLogin(() =>
    flags.era
      ? probe(target.entry, context, { ...session.options, era: flags.era }, use)
      : probeEitherEra(target.entry, context, session.options, use),
  );
  if (!outcome.ok && outcome.error instanceof CliError) throw outcome.error;
  if (!outcome.ok) throw called ? callFailure(called, outcome) : await session.explain(outcome);
  session.warnOfNoise(outcome);
  return showResult(context, called as Tool, outcome, flags);
}

async function showResult(
  context: CliContext,
  { name, outputSchema }: Tool,
  outcome: ProbeResult<CallToolResult> & { ok: true },
  flags: CallFlags,
): Promise<Report> {
  const { ui, redactor } = context;
  const result = redactor.maskData(outcome.value);
  ui.print(describeResult(result));
  if (!sameData(result, outcome.value)) {
    ui.warn("A secret in the result is hidden here. A client, and its model, get it as it is.");
  }
  if (outcome.process && (flags.wire || result.isError))
    showStderr(context, outcome.process, flags);
  const mismatch = await outputMismatch(outcome.value, outputSchema);
  if (mismatch) ui.warn(printable(`Clients will refuse this result: ${mismatch}`));
  const error = mismatch && { code: "result-invalid", message: mismatch };
  return { ok: !result.isError && !error, tool: name, era: outcome.era, result, error };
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

async function chooseTool({ ask }: Ui, tools: Tool[], typed: string | undefined): Promise<Tool> {
  if (tools.length === 0) throw new CliError("no-tools", "The server lists no tools.");
  const nameOf = ({ name }: Tool) => printable(String(name));
  if (typed === undefined) {
    const choices = tools.map((tool, index) => ({
      value: String(index),
      label: nameOf(tool),
      hint: gistOf(tool.description),
    }));
    return tools[Number(await ask?.one("Which tool?", choices))] as Tool;
  }
  const tool = closest(tools, typed, ({ name }) => String(name));
  if (tool) return tool;
  const names = tools.slice(0, TOOLS_NAMED).map(nameOf).join(", ");
  throw new CliError("tool-unknown", `The server has no tool "${typed}".`, {
    hint: `It has ${names}${tools.length > TOOLS_NAMED ? " and more, which inspect shows" : ""}.`,
  });
}

/** The first sentence, or as many of its words as fit beside a name. */
export function gistOf(text: unknown): string | undefined {
  if (typeof text !== "string") return undefined;
  const [paragraph = ""] = printable(text)
    .trim()
    .split(/\n\s*\n/);
  const [sentence = ""] = paragraph.replace(/\s+/g, " ").split(/(?<=\w\w[.!?]) (?=[A-Z])/);
  if (sentence.length <= LONGEST_GIST) return sentence;
  return `${sentence.slice(0, LONGEST_GIST - 2).replace(/ \S*$/, "")}...`;
}

async function withMissing(ui: Ui, tool: Tool, given: Fields): Promise<Fields> {
  const missing = parametersOf(tool.inputSchema).filter(
    ({ name, required }) => required && !Object.hasOwn(given, name),
  );
  if (missing.length === 0) return given;
  const names = missing.map(({ name }) => name);
  const ask = promptsFor(
    ui,
    `A value for ${listed(names)}`,
    names.map((name) => `${name}=VALUE`).join(" "),
  );
  const answers = [];
  for (const parameter of missing) answers.push([parameter.name, await askFor(ask, parameter)]);
  return { ...given, ...Object.fromEntries(answers) };
}

async function askFor(ask: Prompts, parameter: Parameter): Promise<unknown> {
  const { name, forms, itemForms, description } = parameter;
  const message = printable(`${name} (${typeName(forms, itemForms)}) ${gistOf(description) ?? ""}`);
  const values = forms.map((form) => (form.type === "boolean" ? [true, false] : choicesOf(form)));
  if (values.length > 0 && values.every(({ length }) => length > 0)) {
    const all = values.flat();
    const choices = all.map((value, index) => ({
      value: String(index),
      label: printableJson(value),
    }));
    return all[Number(await ask.one(message, choices))];
  }
  if (isSecretName(name) && typeName(forms) === "string") return ask.secret(message);
  const validate = (text: string) => {
    try {
      return void typedValue(text, parameter);
    } catch (error) {
      if (error instanceof UsageError) return printable(error.message);
      throw error;
    }
  };
  return typedValue(await ask.text({ message, validate }), parameter);
}

function callFailure({ name }: Tool, failure: ProbeFailure): CliError {
  const { error, process, timedOut } = failure;
  const cause = process?.ending ? `the server ${describeFailure(failure)}` : messageOf(error);
  return new CliError("call-failed", `The call of ${name} failed: ${cause}.`, {
    output: process && outputOf(process),
    hint: timedOut ? "If the tool is only slow, raise --timeout." : undefined,
  });
}

function describeResult({ content, structuredContent }: CallToolResult): string {
  const size = (base64: string) => `${Buffer.byteLength(base64, "base64")} bytes`;
  const parts = content.map((part) => {
    if (part.type === "text") return part.text;
    if (part.type === "resource_link") return `[link: ${part.uri}]`;
    if (part.type !== "resource") return `[${part.type}: ${part.mimeType}, ${size(part.data)}]`;
    const { resource } = part;
    return `[resource: ${resource.uri}]\n${"text" in resource ? resource.text : size(resource.blob)}`;
  });
  if (parts.length === 0 && structuredContent !== undefined)
    return printableJson(structuredContent, 2);
  return printable(parts.join("\n"));
}
