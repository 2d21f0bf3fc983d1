import { MODERN_REVISION } from "../../mcp/connect.ts";
import { listAll } from "../../mcp/lists.ts";
import type { ProbeAction } from "../../mcp/probe.ts";
import { survey } from "../../mcp/survey.ts";
import { parametersOf, typeName } from "../../schema/parameters.ts";
import { estimateTokens } from "../../schema/tokens.ts";
import { resolveTarget } from "../../targets/resolve.ts";
import type { Report } from "../../util/context.ts";
import { type Fields, isFields } from "../../util/json.ts";
import type { FlagsOf, OptionTable } from "../../util/options.ts";
import { printable } from "../../util/text.ts";
import type { CliContext, CommandSpec } from "../command.ts";
import {
  jsonOption,
  TARGET_HELP,
  targetOptions,
  WAIT_SECONDS,
  wireOption,
  yesOption,
} from "../options.ts";
import { sessionWith } from "../session.ts";
import { paint } from "../ui/paint.ts";

const OPTIONS = {
  ...targetOptions(WAIT_SECONDS.start),
  wire: wireOption,
  yes: yesOption,
  json: jsonOption,
} satisfies OptionTable;

type InspectFlags = FlagsOf<typeof OPTIONS>;

export const command: CommandSpec = {
  usage: "[options] [target | -- COMMAND ARG...]",
  arguments: [{ name: "[target]", description: `${TARGET_HELP} (default: this folder)` }],
  options: OPTIONS,
  takesCommandLine: true,
  run: inspect,
};

const ERA_NAMES = { legacy: "legacy (initialize)", modern: `modern (${MODERN_REVISION})` };

export async function inspect(
  context: CliContext,
  typed: string | undefined,
  flags: InspectFlags,
): Promise<Report> {
  const target = await resolveTarget(context, typed, flags);
  const session = sessionWith(context, target, flags, WAIT_SECONDS.start);
  const outcome = await session.offeringLogin(() =>
    survey(target.entry, context, session.options, readOffer),
  );
  if (!outcome.ok) throw await session.explain(outcome);
  session.warnOfNoise(outcome);

  const { eras } = outcome;
  const offer = context.redactor.maskData(outcome.value);
  const { server, instructions, startMs, tools, resources, resourceTemplates, prompts } = offer;
  const tokens = estimateTokens(tools);
  const lines = [
    bold(`${oneLine(server?.name) || target.name} ${oneLine(server?.version)}`.trim()),
    `Eras: ${eras.map((era) => ERA_NAMES[era]).join(", ")}`,
    `Start-up: ${startMs} ms`,
    `Tool list: about ${tokens} tokens`,
    ...(instructions ? ["", bold("Instructions"), ...paragraph(instructions, 2)] : []),
    ...section("Tools", tools, toolLines),
    ...section("Resources", [...resources, ...resourceTemplates], resourceLines),
    ...section("Prompts", prompts, promptLines),
  ];
  context.ui.print(lines.join("\n"));
  return { ok: true, eras, tokens, ...offer };
}

async function readOffer(...[client, { startMs }]: Parameters<ProbeAction<unknown>>) {
  const [tools, resources, resourceTemplates, prompts] = await Promise.all([
    listAll(client, "tools"),
    listAll(client, "resources"),
    listAll(client, "resourceTemplates"),
    listAll(client, "prompts"),
  ]);
  const [server, instructions] = [client.getServerVersion(), client.getInstructions()];
  return { server, instructions, startMs, tools, resources, resourceTemplates, prompts };
}

const bold = (text: string) => paint("bold", text, process.stdout);
const asText = (value: unknown) => (typeof value === "string" ? printable(value).trim() : "");
const oneLine = (value: unknown) => asText(value).replace(/\s+/g, " ");

function paragraph(text: unknown, indent: number): string[] {
  const lines = asText(text).split("\n");
  return lines.flatMap((line) => (line.trim() ? " ".repeat(indent) + line.trim() : []));
}

function section(title: string, items: Fields[], linesOf: (item: Fields) => string[]): string[] {
  return ["", bold(`${title} (${items.length})`), ...items.flatMap(linesOf)];
}

function heading(name: unknown, description: unknown, notes: unknown[] = []): string[] {
  const shown = notes.map(oneLine).filter(Boolean).join(", ");
  const title = paint("cyan", oneLine(name), process.stdout);
  return [`  ${title}${shown && ` (${shown})`}`, ...paragraph(description, 4)];
}

function parameterLine(name: unknown, required: unknown, type: string, description: unknown) {
  const head = `- ${oneLine(name)}${required ? "" : "?"}: ${oneLine(type)}`;
  return `    ${head}  ${paint("dim", oneLine(description), process.stdout)}`.trimEnd();
}

function toolLines({ name, description, inputSchema, annotations }: Fields): string[] {
  const { readOnlyHint, destructiveHint } = isFields(annotations) ? annotations : ({} as Fields);
  const notes = [readOnlyHint ? "read-only" : destructiveHint && "destructive"];
  const parameters = parametersOf(inputSchema).map((parameter) => {
    const fallback =
      parameter.default === undefined ? "" : ` = ${JSON.stringify(parameter.default)}`;
    const type = typeName(parameter.forms, parameter.itemForms) + fallback;
    return parameterLine(parameter.name, parameter.required, type, parameter.description);
  });
  return [...heading(name, description, notes), ...parameters];
}

function resourceLines({ uri, uriTemplate, name, mimeType, description }: Fields): string[] {
  return heading(uri ?? uriTemplate, description, [name, mimeType]);
}

function promptLines({ name, description, arguments: parameters }: Fields): string[] {
  const lines = (Array.isArray(parameters) ? parameters.filter(isFields) : []).map((one) =>
    parameterLine(one.name, one.required, "string", one.description),
  );
  return [...heading(name, description), ...lines];
}
