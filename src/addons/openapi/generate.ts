// Endpoints -> a project's files: a tool and a test each, the API's module, and the shared client.

import { renderTemplate } from "../../draft/templates.ts";
import {
  type FeatureFiles,
  type LanguageId,
  type Project,
  sourcePath,
} from "../../languages/language.ts";
import { definedFeatures, hasTestClient } from "../../project/features.ts";
import { updateInstructions } from "../../project/instructions.ts";
import { overlayFilesFor } from "../../project/overlay.ts";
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
import { type ApiWriter, describeTool } from "./writers/writer.ts";

const WRITERS: Record<LanguageId, ApiWriter> = {
  typescript: typescriptWriter,
  python: pythonWriter,
};

export interface ApiPlan
  extends Pick<
    ApiRecord,
    "source" | "otherOrigins" | "baseUrl" | "maxTools" | "choices" | "summary"
  > {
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

export function generateApi(project: Project, plan: ApiPlan): GeneratedApi {
  const { draft, language } = project;
  const record = readOpenapiRecord(draft);
  const earlier = Object.hasOwn(record.apis, plan.name) ? record.apis[plan.name] : undefined;
  const others = Object.values(record.apis).filter((api) => api !== earlier);
  const tracked = new TrackedFiles(draft, record.files, plan.replace);

  project.draft.readRequired(
    sourcePath(project, language.features.baseModule),
    "each tool imports it",
  );
  const tools = writeTools(project, plan, tracked, earlier?.tools ?? {});
  writeShared(project, tracked);
  const { removed, staying } = removeTools(
    project,
    plan,
    tracked,
    Object.entries(earlier?.tools ?? {}).filter(([key]) => !tools.has(key)),
  );

  const prefix = earlier?.prefix ?? freePrefix(project, plan.name, others);
  const urlSetting = `${prefix}_BASE_URL`;
  const foreign = others.flatMap((api) => Object.values(api.credentials).map(({ stem }) => stem));
  const credentials = nameCredentials(plan.endpoints, prefix, earlier?.credentials, foreign);
  declareSettings(project, plan, urlSetting, credentials);
  const known: ApiRecord["credentials"] = {
    ...earlier?.credentials,
    ...Object.fromEntries(
      credentials.map(({ credential, stem }) => [credential.id, { ...credential, stem }]),
    ),
  };
  // A tool that was left as it is may still use a credential that the document has dropped.
  const hasOldTools = staying.length > 0 || tracked.kept.some(({ state }) => state === "outdated");
  const inUse = Object.values(known).filter(
    ({ id }) => hasOldTools || credentials.some(({ credential }) => credential.id === id),
  );
  const writer = WRITERS[language.id];
  tracked.write(
    sourcePath(project, `apis/${writer.moduleFile(plan.name)}`),
    writer.module({ urlSetting, defaultUrl: plan.baseUrl ?? plan.address.url, credentials: inUse }),
  );
  documentApi(project);

  const summaries = () => Object.values(record.apis).flatMap((api) => api.summary ?? []);
  const described = summaries();
  const { source, baseUrl, maxTools, choices, summary } = plan;
  record.apis[plan.name] = {
    ...{
      source,
      prefix,
      origin: originOf(plan.address),
      otherOrigins: plan.otherOrigins,
      baseUrl,
      maxTools,
      choices,
      summary,
    },
    credentials: known,
    tools: Object.fromEntries([...tools, ...staying]),
  };
  updateInstructions(project, described, summaries());
  writeOpenapiRecord(draft, record);
  const added = new Set([...tools].flatMap(([key, name]) => (earlier?.tools[key] ? [] : name)));
  return {
    tools,
    added,
    written: tracked.written,
    kept: tracked.kept,
    removed,
    urlSetting,
    credentials,
  };
}

/** The client and the tests' mock, and TypeScript's JSON Schema helper once some tool needs it. */
function writeShared(project: Project, tracked: TrackedFiles): void {
  const { draft } = project;
  const helper = "json-schema.ts";
  const isWanted = (path: string) => {
    if (path !== `src/${helper}`) return hasTestClient(project) || !path.startsWith("tests/");
    const importsIt = (file: string) => file.endsWith(".ts") && draft.read(file)?.includes(helper);
    return draft.read(path) !== undefined || draft.list("src/tools/").some(importsIt);
  };
  for (const [path, text] of overlayFilesFor(project, "openapi")) {
    if (isWanted(path)) tracked.write(path, text);
  }
}

function writeTools(
  project: Project,
  plan: ApiPlan,
  tracked: TrackedFiles,
  earlier: ApiRecord["tools"],
) {
  const writer = WRITERS[project.language.id];
  const names = namesIn(project, plan, earlier);
  const isTested = hasTestClient(project);
  const tools = new Map<string, string>();
  const added: FeatureFiles[] = [];
  for (const endpoint of plan.endpoints) {
    const name = names.get(endpoint.operation.key) as string;
    tools.set(endpoint.operation.key, name);
    const files = project.language.features.files(project, "tool", name);
    const isNew = project.draft.read(files.source) === undefined;
    const code = writer.tool(describeTool(name, endpoint), files.identifier, endpoint, plan.name);
    // The test of an edited tool stays as it is too.
    if (!tracked.write(files.source, code, name)) continue;
    if (isNew) added.push(files);
    if (isTested)
      tracked.write(files.test, writer.test(name, endpoint, expectedRequest(endpoint)), name);
  }
  project.language.features.register(project, "tool", added);
  return tools;
}

function removeTools(
  project: Project,
  { skipped }: ApiPlan,
  tracked: TrackedFiles,
  unchosen: [key: string, name: string][],
) {
  const unread = new Set(skipped.map(({ operation }) => operation));
  const removed: string[] = [];
  const staying: typeof unchosen = [];
  for (const [key, name] of unchosen) {
    const { source, test } = project.language.features.files(project, "tool", name);
    // A fault in the document is no reason to lose a tool that works.
    const isUnread = unread.has(key) || unread.has(key.replace(/^\S+ /, ""));
    if (!isUnread && tracked.remove([source, test], name)) removed.push(name);
    else staying.push([key, name]);
  }
  project.language.features.unregister?.(
    project,
    removed.map((name) => project.language.features.files(project, "tool", name)),
  );
  return { removed, staying };
}

/** The server's name for its first API, unless the owner has settings that begin with it. */
function freePrefix(project: Project, api: string, others: ApiRecord[]): string {
  const plain = constantCase(project.name);
  const isUsed = declaredSettings(project).some(({ name }) => name === `${plain}_BASE_URL`);
  return others.length > 0 || isUsed ? constantCase(`${project.name} ${api}`) : plain;
}

function declareSettings(
  project: Project,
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
    declareSetting(project, setting);
  }
}

function namesIn(
  project: Project,
  plan: ApiPlan,
  earlier: Record<string, string>,
): Map<string, string> {
  const files = [sourcePath(project, "tools/"), "tests/"]
    .flatMap((folder) => project.draft.list(folder))
    .filter((path) => /\.(test\.ts|py)$|^src/.test(path));
  // A name that a language reserves has a file that ends in "tool".
  const stems = files
    .map((path) => path.replace(/^.*\/(test_)?|\.[^/]*$/g, ""))
    .flatMap((stem) => [stem, stem.replace(/^([a-z\d]+)[_-]tool$/, "$1")]);
  const taken = [...definedFeatures(project, "tool").keys(), ...stems];
  return nameTools(plan.operations, { longest: longestName(project.name), earlier, taken });
}

function documentApi(project: Project): void {
  const { mockFile, registerMock } = project.language.plumbing;
  const values = { folder: project.sourceFolder, mock: mockFile };
  for (const page of ["AGENTS.md", "README.md"]) {
    project.draft.appendOnce(
      page,
      /add openapi/,
      renderTemplate(`shared/openapi-notes/${page}.hbs`, values),
    );
  }
  if (hasTestClient(project)) registerMock?.(project.draft);
}
