import { join } from "node:path";
import { runAddon } from "../../cli/workflow.ts";
import type { SettledExtra } from "../../commands/create-extras.ts";
import type { AddonResult } from "../../generate/addition.ts";
import type { ProjectDraft } from "../../generate/target.ts";
import { EVERY_FILE, type KeptFile } from "../../project/tracked-files.ts";
import { estimateTokens } from "../../schema/tokens.ts";
import type { Context, Report } from "../../util/context.ts";
import { UsageError } from "../../util/errors.ts";
import { flagWords } from "../../util/shell.ts";
import { counted, listed, printable } from "../../util/text.ts";
import { fillSecrets, gatherSecrets, storeSecrets } from "../secret-values.ts";
import { originsOf } from "./convert/servers.ts";
import { type ApiPlan, type GeneratedApi, generateApi } from "./generate.ts";
import type { OpenapiFlags } from "./options.ts";
import { describeSkipped, planApi } from "./plan.ts";
import { readOpenapiRecord, recordFormatted } from "./record.ts";
import { EVERYTHING } from "./selection.ts";
import { constantCase, type NamedCredential, nameCredentials } from "./settings.ts";
import { describeTool } from "./writers/writer.ts";

const KEPT: Record<KeptFile["state"], string> = {
  edited: "you edited it, and there is nothing new for it",
  outdated: "you edited it, and it would now be generated differently",
  obsolete:
    "you edited it, and its operation has moved, gone or been excluded. Delete it if it is no use",
  deleted: "you deleted it",
};

export function addOpenapi(context: Context, spec: string, flags: OpenapiFlags): Promise<Report> {
  return runAddon(context, flags, async (target) => {
    const { draft, name } = target;
    const record = readOpenapiRecord(draft);
    const known = new Set([
      EVERY_FILE,
      ...Object.keys(record.files),
      ...Object.values(record.apis).flatMap(({ tools }) => Object.values(tools)),
    ]);
    const replace = flags.replace?.map((typed) => typed.replaceAll("\\", "/").replace(/^\.\//, ""));
    const unknown = replace?.find((one) => !known.has(one));
    if (unknown)
      throw new UsageError(
        `--replace "${unknown}" is not a tool or a file that came from a document.`,
      );

    const plan = await planApi(
      context,
      spec,
      { ...flags, replace },
      { dir: draft.dir, name },
      record.apis,
    );
    const outcome = generateApi(target, plan);
    // A conflict shows before the person is asked for a secret.
    draft.throwOnConflict();
    announce(context, plan);
    if (outcome.kept.length > 0) {
      const lines = outcome.kept.map(({ path, state }) => `${path}: ${KEPT[state]}`);
      context.ui.section(
        "Left as they are",
        printable([...lines, "--replace writes a tool or a file afresh."].join("\n")),
      );
    }
    const unset = await fillSecrets(context, target, neededSecrets(outcome.credentials), flags);
    return additionOf(target, plan, outcome, unset);
  });
}

export async function settleOpenapi(
  context: Context,
  spec: string,
  flags: OpenapiFlags,
  project: { dir: string; name: string },
): Promise<SettledExtra> {
  const plan = await planApi(context, spec, flags, project);
  announce(context, plan);
  const credentials = nameCredentials(plan.endpoints, constantCase(project.name));
  const secrets = await gatherSecrets(context, neededSecrets(credentials), flags);
  const [{ include = [], exclude = [], allowWrites = false } = {}] = plan.choices;
  return {
    bringsTools: true,
    words: [
      ...flagWords("--from-openapi", /^https?:/i.test(plan.source) ? plan.source : spec),
      ...flagWords(
        "--include",
        include
          .filter((one) => one !== EVERYTHING)
          .map((one) => one.replaceAll(",", "*"))
          .join(","),
      ),
      ...flagWords("--exclude", exclude.join(",")),
      ...(allowWrites ? ["--allow-writes"] : []),
      ...flagWords("--max-tools", plan.maxTools),
      ...flagWords("--base-url", plan.baseUrl),
    ],
    generate: (target) =>
      additionOf(target, plan, generateApi(target, plan), storeSecrets(target, secrets)),
  };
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

function additionOf(
  { draft }: ProjectDraft,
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
