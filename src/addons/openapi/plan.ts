// Reads the document, and settles which of its operations become tools.

import { relative, sep } from "node:path";
import type { Context } from "../../util/context.ts";
import { CliError, UsageError } from "../../util/errors.ts";
import { counted, printable } from "../../util/text.ts";
import type { Prompts, Ui } from "../../util/ui.ts";
import type { Endpoint } from "./convert/endpoint.ts";
import { convertOperations } from "./convert/operations.ts";
import { prose } from "./convert/prose.ts";
import { Security } from "./convert/security.ts";
import { baseAddress, originsOf, ownAddress } from "./convert/servers.ts";
import { summarizeApi } from "./convert/summary.ts";
import type { ApiPlan } from "./generate.ts";
import { identify } from "./identify.ts";
import { apiName, longestName, nameTools } from "./names.ts";
import {
  BASE_URL_FORM,
  isBaseUrl,
  type OpenapiFlags,
  parseBaseUrl,
  USUAL_MAX_TOOLS,
} from "./options.ts";
import { fieldsOf, loadDocument, type OpenapiDocument, textOf } from "./read/document.ts";
import { listOperations, type Operation, type Skipped } from "./read/operations.ts";
import { locate, shownLocation } from "./read/source.ts";
import type { ApiRecord, OpenapiRecord } from "./record.ts";
import {
  Catalog,
  checkPatterns,
  describeGroups,
  type OperationChoice,
  select,
  separated,
  withChoice,
} from "./selection.ts";

export async function planApi(
  context: Context,
  spec: string,
  flags: OpenapiFlags,
  project: { dir: string; name: string },
  apis: OpenapiRecord["apis"] = {},
): Promise<ApiPlan> {
  if (!spec.trim()) throw new UsageError("The OpenAPI document's path or URL is empty.");
  const url = locate(spec, context.host);
  const shown = shownLocation(url);
  const document = await context.ui.task(
    "Reading the OpenAPI document",
    () => loadDocument(url, context.signal),
    () => `Read ${printable(shown)}`,
  );
  const source =
    url.protocol === "file:" ? relative(project.dir, shown).replaceAll(sep, "/") : shown;
  const { operations, skipped: unread } = listOperations(document);
  if (operations.length === 0) throw noOperations(document, shown, unread);
  const address = baseAddress(document);
  const title = textOf(fieldsOf(document.root.info).title);
  // Of the whole document, so that choosing more of it later brings no new one.
  const tokenOrigins = originsOf(
    new Security(document, operations).tokenUrls.map((one) => URL.parse(one, address.url)?.href),
  );
  const serverOrigins = originsOf(operations.map((one) => ownAddress(document, one)?.url));
  const name =
    flags.api === undefined
      ? identify({ title, source, address, operations, tokenOrigins, serverOrigins }, apis)
      : apiName(flags.api, { whole: true });
  const earlier = Object.hasOwn(apis, name) ? apis[name] : undefined;

  const names = nameTools(operations, {
    longest: longestName(project.name),
    earlier: earlier?.tools,
  });
  const catalog = new Catalog(operations, names, Object.keys(earlier?.tools ?? {}));
  const maxTools = flags.maxTools ?? earlier?.maxTools;
  const choices = await chooseOperations(
    context,
    catalog,
    flags,
    earlier,
    maxTools ?? USUAL_MAX_TOOLS,
  );
  const { endpoints, skipped } = convertOperations(document, operations, select(catalog, choices));
  if (endpoints.length === 0 && skipped.length > 0) {
    throw new CliError("openapi-no-tools", "None of the chosen operations can become a tool:", {
      evidence: describeSkipped(skipped),
    });
  }
  const mayAsk = !address.url && !earlier;
  const baseUrl =
    flags.baseUrl ?? earlier?.baseUrl ?? (mayAsk ? await askBaseUrl(context) : undefined);
  if (baseUrl) dropOwnServers(endpoints);
  return {
    ...{ name, source, choices, maxTools, operations, endpoints, baseUrl, address },
    summary: summarizeApi(
      document,
      name,
      endpoints.map(({ operation }) => operation),
    ),
    otherOrigins: [...new Set([...tokenOrigins, ...serverOrigins])],
    skipped: [...unread, ...skipped],
    replace: flags.replace ?? [],
  };
}

/** A base URL that the person gives holds for every operation. */
function dropOwnServers(endpoints: Endpoint[]): void {
  for (const one of endpoints) if (one.server?.startsWith("http")) one.server = undefined;
}

async function askBaseUrl({ ui }: Context): Promise<string | undefined> {
  const typed = await ui.ask?.text({
    message: "The document does not say where the API is. Its base URL (Enter to set it later)",
    validate: (answer) =>
      !answer || isBaseUrl(answer) ? undefined : `It must be ${BASE_URL_FORM}.`,
  });
  return typed ? parseBaseUrl(typed) : undefined;
}

export const describeSkipped = (skipped: Skipped[]) =>
  printable(
    skipped
      .map(({ operation, reason }) => `${operation} ${reason}`.replace(/\s+/g, " "))
      .join("\n"),
  );

function noOperations({ root }: OpenapiDocument, shown: string, unread: Skipped[]): CliError {
  const webhooks = root.webhooks
    ? " It has webhooks, which the API sends and a tool cannot call."
    : "";
  return new CliError(
    "openapi-no-tools",
    `${shown} has no operations${unread.length > 0 ? " that can be read" : ""}.${webhooks}`,
    {
      evidence: describeSkipped(unread) || undefined,
    },
  );
}

async function chooseOperations(
  { ui }: Context,
  catalog: Catalog,
  { include = [], exclude = [], allowWrites = false }: OpenapiFlags,
  earlier: ApiRecord | undefined,
  maxTools: number,
): Promise<OperationChoice[]> {
  const given = {
    include: separated(catalog, include),
    exclude: separated(catalog, exclude),
    allowWrites,
  };
  checkPatterns(catalog, given);
  const choices = withChoice(earlier?.choices ?? [], given);
  const chosen = select(catalog, choices);
  if (chosen.length === 0 && !earlier) throw nothingChosen(catalog, allowWrites);
  const isTooMany = chosen.length > maxTools;
  const isUnchosen = !earlier && include.length === 0 && chosen.length > 1;
  if (ui.ask && (isTooMany || isUnchosen)) {
    if (isTooMany) ui.info(printable(describeGroups(chosen)));
    const writes = choices.some((choice) => choice.allowWrites);
    if (!writes) mentionWrites(ui, catalog);
    const picked = await pick(ui.ask, catalog, chosen, maxTools, Object.keys(earlier?.tools ?? {}));
    // Taking them all also takes those that the API adds later.
    if (picked.length === chosen.length) return choices;
    return [
      { include: picked.map((key) => key.replace(/ \/?/, " /")), exclude: [], allowWrites: writes },
    ];
  }
  if (!isTooMany) return choices;
  throw new UsageError(
    `That would make ${chosen.length} tools, and a model chooses badly among more than ${maxTools}.`,
    `Choose some with --include or --exclude, or raise --max-tools.\n${describeGroups(chosen)}`,
  );
}

function mentionWrites(ui: Ui, { operations }: Catalog): void {
  if (operations.every(({ readOnly }) => readOnly)) return;
  ui.info("Only operations that read are offered. --allow-writes offers the others too.");
}

function nothingChosen(catalog: Catalog, allowWrites: boolean): UsageError {
  const onlyWrites = !catalog.operations.some(({ readOnly }) => readOnly) && !allowWrites;
  return onlyWrites
    ? new UsageError(
        "Every operation in the document changes data, and those are left out by default.",
        "Add --allow-writes to let a model call them.",
      )
    : new UsageError("--exclude leaves no operation.");
}

async function pick(
  prompts: Prompts,
  { names }: Catalog,
  offered: Operation[],
  maxTools: number,
  present: string[],
): Promise<string[]> {
  const options = offered.map(({ key, tags, fields }) => ({
    value: key,
    label: printable(
      `${names.get(key)}  ${prose(key, 80)}${tags.length > 0 ? `  [${prose(tags.join(", "), 40)}]` : ""}`,
    ),
    hint: printable(prose(fields.summary, 60)) || undefined,
  }));
  let picked = offered
    .map(({ key }) => key)
    .filter((key) => offered.length <= maxTools || present.includes(key));
  let problem = "";
  for (;;) {
    const limit =
      offered.length > maxTools ? ` Choose up to ${maxTools} of ${offered.length}.` : "";
    picked = await prompts.search(
      `${problem}Which operations become tools?${limit}`,
      options,
      picked,
    );
    if (picked.length > 0 && picked.length <= maxTools) return picked;
    problem = `That is ${counted(picked.length, "tool")}. `;
  }
}
