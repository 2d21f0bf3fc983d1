import { changesBetween, describeChanges } from "../../contract/compare.ts";
import { readSnapshot, snapshotOf } from "../../contract/snapshot.ts";
import { writeSnapshot } from "../../contract/write.ts";
import { MODERN_REVISION } from "../../mcp/connect.ts";
import { listEverything } from "../../mcp/lists.ts";
import type { ProbeAction } from "../../mcp/probe.ts";
import { survey, surveyEra } from "../../mcp/survey.ts";
import { fieldsWithin, type Parameter, parametersOf, typeName } from "../../schema/parameters.ts";
import { estimateTokens } from "../../schema/tokens.ts";
import { resolveTarget } from "../../targets/resolve.ts";
import type { Report } from "../../util/context.ts";
import { resolveTyped } from "../../util/files.ts";
import { type Fields, isFields, own } from "../../util/json.ts";
import type { FlagsOf, OptionTable } from "../../util/options.ts";
import { counted, listed, printable } from "../../util/text.ts";
import type { CliContext, CommandSpec } from "../command.ts";
import {
  jsonOption,
  TARGET_HELP,
  targetOptions,
  WAIT_SECONDS,
  wireOption,
  yesOption,
} from "../options.ts";
import { eraOption, sessionWith } from "../session.ts";
import { paint } from "../ui/paint.ts";

const OPTIONS = {
  era: eraOption,
  snapshot: {
    value: "<file>",
    description: "record what it offers in this file",
    conflicts: "check",
  },
  check: {
    value: "<file>",
    description: "list the changes since a snapshot; exit 1 if one breaks callers",
  },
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
  examples: `
  inspect --era modern
  inspect --snapshot contract.json
  inspect --check contract.json`,
  run: inspect,
};

/** For one tool. Definitions that refer to one another can describe any number of fields. */
const MOST_NESTED_FIELDS = 200;

const ERA_NAMES = { legacy: "legacy (initialize)", modern: `modern (${MODERN_REVISION})` };

export async function inspect(
  context: CliContext,
  typed: string | undefined,
  flags: InspectFlags,
): Promise<Report> {
  const { ui, host } = context;
  const recorded =
    flags.check === undefined ? undefined : readSnapshot(resolveTyped(flags.check, host));
  const target = await resolveTarget(context, typed, flags);
  const session = sessionWith(context, target, flags, WAIT_SECONDS.start);
  // A server may describe one tool differently in each era.
  const era = flags.era ?? recorded?.era;
  const outcome = await session.offeringLogin(() =>
    era
      ? surveyEra(target.entry, context, { ...session.options, era }, readOffer)
      : survey(target.entry, context, session.options, readOffer),
  );
  if (!outcome.ok) throw await session.explain(outcome);
  session.warnOfFaults(outcome);

  const { eras } = outcome;
  const offer = context.redactor.maskData(outcome.value);
  if (recorded) {
    const changes = changesBetween(recorded, snapshotOf(offer, outcome.era));
    ui.print(describeChanges(changes, String(flags.check)));
    return { ok: !changes.some(({ breaking }) => breaking), era: outcome.era, changes };
  }
  if (flags.snapshot !== undefined) {
    const path = resolveTyped(flags.snapshot, host);
    writeSnapshot(path, snapshotOf(offer, outcome.era));
    const counts = [
      counted(offer.tools.length, "tool"),
      counted(offer.resources.length + offer.resourceTemplates.length, "resource"),
      counted(offer.prompts.length, "prompt"),
    ];
    ui.success(`Recorded ${listed(counts)} in ${printable(flags.snapshot)}`);
    return { ok: true, era: outcome.era, snapshot: path };
  }

  const { server, instructions, startMs, tools, resources, resourceTemplates, prompts } = offer;
  const tokens = estimateTokens(tools);
  const lines = [
    bold(`${oneLine(server?.name) || target.name} ${oneLine(server?.version)}`.trim()),
    `${era ? "Era" : "Eras"}: ${eras.map((one) => ERA_NAMES[one]).join(", ")}`,
    `Start-up: ${startMs} ms`,
    `Tool list: about ${tokens} tokens`,
    ...(instructions ? ["", bold("Instructions"), ...paragraph(instructions, 2)] : []),
    ...section("Tools", tools, toolLines),
    ...section("Resources", [...resources, ...resourceTemplates], resourceLines),
    ...section("Prompts", prompts, promptLines),
  ];
  ui.print(lines.join("\n"));
  return { ok: true, eras, tokens, ...offer };
}

async function readOffer(...[client, { startMs }]: Parameters<ProbeAction<unknown>>) {
  const [server, instructions] = [client.getServerVersion(), client.getInstructions()];
  return { server, instructions, startMs, ...(await listEverything(client)) };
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
  return [...heading(name, description, notes), ...argumentLines(inputSchema)];
}

/** Each argument, with the fields of an object indented below it. */
function argumentLines(inputSchema: unknown): string[] {
  let room = MOST_NESTED_FIELDS;
  const linesOf = (parameter: Parameter, outer: unknown[]): string[] => {
    const { name, required, forms, itemForms, description } = parameter;
    const fallback =
      parameter.default === undefined ? "" : ` = ${JSON.stringify(parameter.default)}`;
    const line = parameterLine(name, required, typeName(forms, itemForms) + fallback, description);
    const shapes = [...forms, ...itemForms].flatMap(({ properties }) =>
      isFields(properties) ? [properties] : [],
    );
    // A type that holds itself is spelt out once.
    if (shapes.some((shape) => outer.includes(shape))) return [line];
    const fields = fieldsWithin(parameter, inputSchema);
    if (fields.length > room)
      return [line, `      (${counted(fields.length, "field")}, which --json shows)`];
    room -= fields.length;
    const inner = fields.flatMap((field) => linesOf(field, [...outer, ...shapes]));
    return [line, ...inner.map((text) => `  ${text}`)];
  };
  const top = [own(inputSchema, "properties")];
  return parametersOf(inputSchema).flatMap((parameter) => linesOf(parameter, top));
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
