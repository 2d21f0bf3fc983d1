import { join } from "node:path";
import type { Project } from "../../languages/language.ts";
import { EVERY_FILE, type KeptFile } from "../../project/tracked-files.ts";
import { estimateTokens } from "../../schema/tokens.ts";
import type { Context } from "../../util/context.ts";
import { UsageError } from "../../util/errors.ts";
import { listOf } from "../../util/options.ts";
import { counted, listed, printable } from "../../util/text.ts";
import type { AddonResult } from "../addon.ts";
import { fillSecrets } from "../secret-values.ts";
import { originsOf } from "./convert/servers.ts";
import { type ApiPlan, type GeneratedApi, generateApi } from "./generate.ts";
import type { OpenapiFlags } from "./options.ts";
import { describeSkipped, planApi } from "./plan.ts";
import { type OpenapiRecord, readOpenapiRecord, recordFormatted } from "./record.ts";
import { EVERYTHING } from "./selection.ts";
import type { NamedCredential } from "./settings.ts";
import { describeTool } from "./writers/writer.ts";

const KEPT: Record<KeptFile["state"], string> = {
  edited: "you edited it, and there is nothing new for it",
  outdated: "you edited it, and it would now be generated differently",
  obsolete:
    "you edited it, and its operation has moved, gone or been excluded. Delete it if it is no use",
  deleted: "you deleted it",
};

export async function addOpenapi(
  context: Context,
  project: Project,
  spec: string,
  flags: OpenapiFlags,
): Promise<AddonResult> {
  const record = readOpenapiRecord(project.draft);
  const replace = flags.replace?.flatMap((typed) =>
    listOf((name) => replaceable(name, record))(typed),
  );
  const plan = await planApi(context, spec, { ...flags, replace }, project, record.apis);
  const outcome = generateApi(project, plan);
  // A conflict shows before the person is asked for a secret.
  project.draft.throwOnConflict();
  announce(context, plan);
  if (outcome.kept.length > 0) {
    const lines = outcome.kept.map(({ path, state }) => `${path}: ${KEPT[state]}`);
    const advice = "--replace writes a tool or a file afresh.";
    context.ui.section("Left as they are", printable([...lines, advice].join("\n")));
  }
  const unset = await fillSecrets(context, project, neededSecrets(outcome.credentials), flags);
  return { ...resultOf(project, plan, outcome, unset), repeat: repeatOf(spec, plan) };
}

/** A value of `--replace`, as the record spells it. */
function replaceable(typed: string, { files, apis }: OpenapiRecord): string {
  const name = typed.replaceAll("\\", "/").replace(/^\.\//, "");
  const isTool = Object.values(apis).some(({ tools }) => Object.values(tools).includes(name));
  if (name === EVERY_FILE || isTool || Object.hasOwn(files, name)) return name;
  throw new UsageError(`--replace "${name}" is not a tool or a file that came from a document.`);
}

/** With what was chosen at the prompts, and without a URL's password. */
function repeatOf(spec: string, { source, choices, maxTools, baseUrl }: ApiPlan) {
  const [{ include = [], exclude = [], allowWrites = false } = {}] = choices;
  const patterns = include
    .filter((one) => one !== EVERYTHING)
    .map((one) => one.replaceAll(",", "*"));
  const flags: OpenapiFlags = { include: patterns, exclude, allowWrites, maxTools, baseUrl };
  return { args: [/^https?:/i.test(source) ? source : spec], flags };
}

const neededSecrets = (credentials: NamedCredential[]) =>
  credentials.flatMap(({ secrets, isNeeded }) => (isNeeded ? secrets : []));

const tokensOf = ({ endpoints }: ApiPlan) =>
  estimateTokens(
    endpoints.map((endpoint) => describeTool(endpoint.operation.id || endpoint.path, endpoint)),
  );

/** Said before any secret is asked for, so that the person knows where it would be sent. */
function announce({ ui }: Context, plan: ApiPlan): void {
  const { endpoints, operations, skipped, choices } = plan;
  if (skipped.length > 0)
    ui.warn(`Skipped ${counted(skipped.length, "operation")}:\n${describeSkipped(skipped)}`);
  const addresses = [
    plan.baseUrl ?? plan.address.url,
    ...endpoints.flatMap(({ server, auth }) => [
      server,
      ...auth.flat().map((one) => (one.kind === "clientCredentials" ? one.tokenUrl : undefined)),
    ]),
  ];
  const origins = originsOf(addresses);
  const writes = choices.some(({ allowWrites }) => allowWrites)
    ? 0
    : operations.filter(({ readOnly }) => !readOnly).length;
  ui.info(
    printable(
      [
        `Listing ${counted(endpoints.length, "tool")} costs a model about ${tokensOf(plan)} tokens.`,
        origins.length > 0 && `Requests and credentials go to ${listed(origins)}.`,
        writes > 0 &&
          `Left out: ${counted(writes, "operation")} that can change data. --allow-writes adds those.`,
      ]
        .filter(Boolean)
        .join("\n"),
    ),
  );
}

function resultOf(
  { draft }: Project,
  plan: ApiPlan,
  outcome: GeneratedApi,
  unset: string[],
): AddonResult {
  const { tools, added, written, kept, removed, urlSetting, credentials } = outcome;
  const baseUrl = plan.baseUrl ?? plan.address.url;
  const envFile = join(draft.dir, ".env");
  const optional = credentials.flatMap(({ secrets, isNeeded }) => (isNeeded ? [] : secrets));
  const isUpdate = added.size < tools.size || removed.length > 0;
  const writing = plan.endpoints.flatMap(({ operation: { key, readOnly } }) => {
    const name = tools.get(key) as string;
    return !readOnly && added.has(name) ? name : [];
  });
  return {
    what: `${counted(tools.size, "tool")} for ${plan.name}`,
    title: isUpdate
      ? `Updated ${plan.name}: ${counted(added.size, "tool")} added, ${removed.length} removed, ${tools.size} in all`
      : undefined,
    next: [
      ...(isUpdate && writing.length > 0
        ? [`Check the new tools that can change data: ${listed(writing)}.`]
        : []),
      ...(baseUrl
        ? []
        : [`The document does not say where the API is. Set ${urlSetting} in ${envFile}.`]),
      ...unset,
      ...(optional.length > 0 ? [`Optional, as .env.example explains: ${listed(optional)}.`] : []),
    ],
    generated: written,
    afterwards: ({ dir }) => recordFormatted(dir, written),
    report: {
      openapi: {
        api: plan.name,
        tools: [...tools].map(([operation, name]) => ({ name, operation })),
        tokens: tokensOf(plan),
        baseUrl,
        baseUrlSetting: urlSetting,
        secrets: credentials.flatMap(({ secrets }) => secrets),
        skipped: plan.skipped,
        kept,
        removed,
      },
    },
  };
}
