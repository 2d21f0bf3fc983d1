// Endpoints -> a project's files: a tool and a test each, the API's module, and the shared client.

import { overlayFiles, renderTemplate } from "../../draft/templates.ts";
import { appendOnce, neededFile, type ProjectDraft, sourcePath } from "../../generate/target.ts";
import {
  definedFeatures,
  type FeatureFiles,
  featureFiles,
  registerFeatures,
  unregisterFeatures,
} from "../../project/features.ts";
import { declaredSettings, declareSetting } from "../../project/settings.ts";
import { type KeptFile, TrackedFiles } from "../../project/tracked-files.ts";
import type { Endpoint } from "./convert/endpoint.ts";
import { prose } from "./convert/prose.ts";
import { type BaseAddress, originOf } from "./convert/servers.ts";
import { longestName, nameTools } from "./names.ts";
import type { Operation, Skipped } from "./read/operations.ts";
import { type ApiRecord, readOpenapiRecord, writeOpenapiRecord } from "./record.ts";
import {
  constantCase,
  type NamedCredential,
  nameCredentials,
  settingsOf,
  TIMEOUT,
} from "./settings.ts";
import { expectedRequest } from "./writers/expected-request.ts";
import { pythonWriter } from "./writers/python.ts";
import { typescriptWriter } from "./writers/typescript.ts";
import { describeTool } from "./writers/writer.ts";

const WRITERS = { typescript: typescriptWriter, python: pythonWriter };
const FIXTURES = "tests/conftest.py";

export interface ApiPlan
  extends Pick<ApiRecord, "source" | "otherOrigins" | "baseUrl" | "maxTools" | "choices"> {
  /** The API's name in the project. */
  name: string;
  address: BaseAddress;
  /** All that the document has, since names must not depend on what was chosen. */
  operations: Operation[];
  endpoints: Endpoint[];
  skipped: Skipped[];
  /** Tools and files to write afresh, whatever their owner did to them. */
  replace: string[];
}

export interface GeneratedApi {
  /** By operation. */
  tools: Map<string, string>;
  /** The names of those that the project did not have. */
  added: Set<string>;
  written: string[];
  kept: KeptFile[];
  removed: string[];
  urlSetting: string;
  credentials: NamedCredential[];
}

export function generateApi(target: ProjectDraft, plan: ApiPlan): GeneratedApi {
  const { draft, language } = target;
  const record = readOpenapiRecord(draft);
  const earlier = Object.hasOwn(record.apis, plan.name) ? record.apis[plan.name] : undefined;
  const others = Object.values(record.apis).filter((api) => api !== earlier);
  const refresh = new TrackedFiles(draft, record.files, plan.replace);

  neededFile(
    target,
    sourcePath(target, language === "python" ? "server.py" : "tool.ts"),
    "each tool imports it",
  );
  const tools = writeTools(target, plan, refresh, earlier?.tools ?? {});
  writeShared(target, refresh);
  const { removed, staying } = removeTools(
    target,
    plan,
    refresh,
    Object.entries(earlier?.tools ?? {}).filter(([key]) => !tools.has(key)),
  );

  const prefix = earlier?.prefix ?? freePrefix(target, plan.name, others);
  const urlSetting = `${prefix}_BASE_URL`;
  const foreign = others.flatMap((api) => Object.values(api.credentials).map(({ stem }) => stem));
  const credentials = nameCredentials(plan.endpoints, prefix, earlier?.credentials, foreign);
  declareSettings(target, plan, urlSetting, credentials);
  const known: ApiRecord["credentials"] = {
    ...earlier?.credentials,
    ...Object.fromEntries(
      credentials.map(({ credential, stem }) => [credential.id, { ...credential, stem }]),
    ),
  };
  // A tool that was left as it is may still use a credential that the document has dropped.
  const hasOldTools = staying.length > 0 || refresh.kept.some(({ state }) => state === "outdated");
  const inUse = Object.values(known).filter(
    ({ id }) => hasOldTools || credentials.some(({ credential }) => credential.id === id),
  );
  const writer = WRITERS[language];
  refresh.write(
    sourcePath(target, `apis/${writer.moduleFile(plan.name)}`),
    writer.module({ urlSetting, defaultUrl: plan.baseUrl ?? plan.address.url, credentials: inUse }),
  );
  documentApi(target);

  const { source, baseUrl, maxTools, choices } = plan;
  record.apis[plan.name] = {
    ...{
      source,
      prefix,
      origin: originOf(plan.address),
      otherOrigins: plan.otherOrigins,
      baseUrl,
      maxTools,
      choices,
    },
    credentials: known,
    tools: Object.fromEntries([...tools, ...staying]),
  };
  writeOpenapiRecord(draft, record);
  const added = new Set([...tools].flatMap(([key, name]) => (earlier?.tools[key] ? [] : name)));
  return {
    tools,
    added,
    written: refresh.written,
    kept: refresh.kept,
    removed,
    urlSetting,
    credentials,
  };
}

/** An owner who removed the tests' client has another way of testing, or none. */
const hasTests = ({ draft, language }: ProjectDraft) =>
  draft.read(language === "python" ? "tests/client.py" : "tests/client.ts") !== undefined;

/** The client and the tests' mock, and TypeScript's JSON Schema helper once some tool needs it. */
function writeShared(target: ProjectDraft, refresh: TrackedFiles): void {
  const { draft, language } = target;
  const helper = "json-schema.ts";
  const isWanted = (path: string) => {
    if (path !== `src/${helper}`) return hasTests(target) || !path.startsWith("tests/");
    const importsIt = (file: string) => file.endsWith(".ts") && draft.read(file)?.includes(helper);
    return draft.read(path) !== undefined || draft.list("src/tools/").some(importsIt);
  };
  for (const [path, text] of overlayFiles(language, "openapi", target)) {
    if (isWanted(path)) refresh.write(path, text);
  }
}

function writeTools(
  target: ProjectDraft,
  plan: ApiPlan,
  refresh: TrackedFiles,
  earlier: ApiRecord["tools"],
) {
  const writer = WRITERS[target.language];
  const names = namesIn(target, plan, earlier);
  const isTested = hasTests(target);
  const tools = new Map<string, string>();
  const added: FeatureFiles[] = [];
  for (const endpoint of plan.endpoints) {
    const name = names.get(endpoint.operation.key) as string;
    tools.set(endpoint.operation.key, name);
    const place = featureFiles(target, "tool", name);
    const isNew = target.draft.read(place.source) === undefined;
    const code = writer.tool(describeTool(name, endpoint), place.identifier, endpoint, plan.name);
    // The test of an edited tool stays as it is too.
    if (!refresh.write(place.source, code, name)) continue;
    if (isNew) added.push(place);
    if (isTested)
      refresh.write(place.test, writer.test(name, endpoint, expectedRequest(endpoint)), name);
  }
  registerFeatures(target, "tool", added);
  return tools;
}

function removeTools(
  target: ProjectDraft,
  { skipped }: ApiPlan,
  refresh: TrackedFiles,
  unchosen: [key: string, name: string][],
) {
  const unread = new Set(skipped.map(({ operation }) => operation));
  const removed: string[] = [];
  const staying: typeof unchosen = [];
  for (const [key, name] of unchosen) {
    const { source, test } = featureFiles(target, "tool", name);
    // A fault in the document is no reason to lose a tool that works.
    const isUnread = unread.has(key) || unread.has(key.replace(/^\S+ /, ""));
    if (!isUnread && refresh.remove([source, test], name)) removed.push(name);
    else staying.push([key, name]);
  }
  unregisterFeatures(
    target,
    removed.map((name) => featureFiles(target, "tool", name)),
  );
  return { removed, staying };
}

/** The server's name for its first API, unless the owner has settings that begin with it. */
function freePrefix(target: ProjectDraft, api: string, others: ApiRecord[]): string {
  const plain = constantCase(target.name);
  const isUsed = declaredSettings(target).some(({ name }) => name === `${plain}_BASE_URL`);
  return others.length > 0 || isUsed ? constantCase(`${target.name} ${api}`) : plain;
}

function declareSettings(
  target: ProjectDraft,
  plan: ApiPlan,
  urlSetting: string,
  credentials: NamedCredential[],
): void {
  const { url, stated } = plan.address;
  const description =
    (plan.baseUrl ?? url)
      ? "Optional. Another address for the API, with its base path."
      : `Needed: where the API is, with its base path.${stated.length > 1 ? ` Its document says only ${prose(stated, 200)}` : ""}`;
  for (const setting of [
    { name: urlSetting, description },
    ...credentials.flatMap(settingsOf),
    TIMEOUT,
  ]) {
    declareSetting(target, setting);
  }
}

function namesIn(
  target: ProjectDraft,
  plan: ApiPlan,
  earlier: Record<string, string>,
): Map<string, string> {
  const files = [sourcePath(target, "tools/"), "tests/"]
    .flatMap((folder) => target.draft.list(folder))
    .filter((path) => /\.(test\.ts|py)$|^src/.test(path));
  // A name that a language reserves has a file that ends in "tool".
  const stems = files
    .map((path) => path.replace(/^.*\/(test_)?|\.[^/]*$/g, ""))
    .flatMap((stem) => [stem, stem.replace(/^([a-z\d]+)[_-]tool$/, "$1")]);
  const taken = [...definedFeatures(target, "tool").keys(), ...stems];
  return nameTools(plan.operations, { longest: longestName(target.name), earlier, taken });
}

function documentApi(target: ProjectDraft): void {
  const { language } = target;
  const values = {
    folder: sourcePath(target, ""),
    mock: language === "python" ? "mock_api.py" : "mock-api.ts",
  };
  for (const page of ["AGENTS.md", "README.md"]) {
    appendOnce(
      target,
      page,
      /add openapi/,
      renderTemplate(`shared/openapi-notes/${page}.hbs`, values),
    );
  }
  const fixtures = language === "python" && hasTests(target) && target.draft.read(FIXTURES);
  if (fixtures && !fixtures.includes("mock_api")) {
    const operator = /^pytest_plugins\b/m.test(fixtures) ? "+=" : "=";
    target.draft.write(
      FIXTURES,
      `${fixtures.trimEnd()}\n\n\npytest_plugins ${operator} ["mock_api"]\n`,
    );
  }
}
