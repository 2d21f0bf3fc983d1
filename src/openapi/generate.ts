// Endpoints -> a project's files: a tool and a test each, the API's module, and the shared client.
import {
  definedFeatures,
  placeOf,
  registerFeatures,
  unregisterFeatures,
} from "../generate/features.ts";
import { declaredSettings, declareSetting } from "../generate/settings.ts";
import { appendOnce, neededFile, sourcePath, type Target } from "../generate/target.ts";
import { overlayFiles, renderTemplate } from "../scaffold/render.ts";
import type { Endpoint } from "./endpoint.ts";
import { expectationOf } from "./expectation.ts";
import { longestName, nameTools } from "./names.ts";
import type { Operation, Skipped } from "./operations.ts";
import { prose } from "./prose.ts";
import { python } from "./python.ts";
import { type ApiRecord, readRecord, writeRecord } from "./record.ts";
import { type Kept, Refresh } from "./refresh.ts";
import type { Address } from "./servers.ts";
import {
  constantCase,
  type NamedCredential,
  nameCredentials,
  settingsOf,
  TIMEOUT,
} from "./settings.ts";
import { typescript } from "./typescript.ts";
import { describeTool } from "./writer.ts";

const EVERY_FILE = "all";
const FIXTURES = "tests/conftest.py";

export interface Plan extends Pick<ApiRecord, "source" | "baseUrl" | "maxTools" | "choices"> {
  /** The API's name in the project. */
  name: string;
  address: Address;
  /** All that the document has, since names must not depend on what was chosen. */
  operations: Operation[];
  endpoints: Endpoint[];
  skipped: Skipped[];
  /** Tools and files to write afresh, whatever their owner did to them. */
  replace: string[];
}

export interface Outcome {
  /** By operation. */
  tools: Map<string, string>;
  written: string[];
  kept: Kept[];
  removed: string[];
  urlSetting: string;
  credentials: NamedCredential[];
}

export function generateApi(target: Target, plan: Plan): Outcome {
  const { draft, language } = target;
  const writer = { typescript, python }[language];
  const record = readRecord(draft);
  const earlier = Object.hasOwn(record.apis, plan.name) ? record.apis[plan.name] : undefined;
  const refresh = new Refresh(draft, record.files);
  const asked = (...names: string[]) => ({
    replace: [EVERY_FILE, ...names].some((name) => plan.replace.includes(name)),
  });
  const write = (path: string, text: string, tool = path) =>
    refresh.write(path, text, asked(path, tool));

  neededFile(
    target,
    sourcePath(target, language === "python" ? "server.py" : "tool.ts"),
    "each tool imports it",
  );
  // An owner who removed the tests' client has another way of testing, or none.
  const hasTests =
    draft.read(language === "python" ? "tests/client.py" : "tests/client.ts") !== undefined;
  for (const [path, text] of overlayFiles(language, "openapi", target)) {
    if (hasTests || !path.startsWith("tests/")) write(path, text);
  }

  const prefix = earlier?.prefix ?? freePrefix(target, plan.name, Object.values(record.apis));
  const urlSetting = `${prefix}_BASE_URL`;
  const credentials = nameCredentials(plan.endpoints, prefix, earlier?.credentials ?? {});
  declareSettings(target, plan, urlSetting, credentials);

  const names = namesIn(target, plan, earlier?.tools ?? {});
  const tools = new Map(
    plan.endpoints.map(({ operation: { key } }) => [key, names.get(key) as string]),
  );
  const added = [];
  for (const endpoint of plan.endpoints) {
    const name = tools.get(endpoint.operation.key) as string;
    const place = placeOf(target, "tool", name);
    const isNew = !record.files[place.source] || draft.read(place.source) === undefined;
    // --base-url holds for every operation.
    const served =
      plan.baseUrl && endpoint.server?.startsWith("http")
        ? { ...endpoint, server: undefined }
        : endpoint;
    const code = writer.tool(describeTool(name, served), place.identifier, served, plan.name);
    // The test of an edited tool stays as it is too.
    if (!write(place.source, code, name)) continue;
    if (isNew) added.push(place);
    if (hasTests) write(place.test, writer.test(name, endpoint, expectationOf(served)), name);
  }

  const remembered = new Map(tools);
  const removed = [];
  for (const [key, name] of Object.entries(earlier?.tools ?? {})) {
    if (tools.has(key)) continue;
    const place = placeOf(target, "tool", name);
    // A fault in the document is no reason to lose a tool that works.
    const isUnread = plan.skipped.some(({ operation }) =>
      [key, key.replace(/^\S+ /, "")].includes(operation),
    );
    if (!isUnread && refresh.remove([place.source, place.test], asked(name, place.source))) {
      removed.push({ name, place });
    } else remembered.set(key, name);
  }
  unregisterFeatures(
    target,
    removed.map(({ place }) => place),
  );
  registerFeatures(target, "tool", added);

  const defaultUrl = plan.baseUrl ?? plan.address.url;
  const modulePath = sourcePath(target, `apis/${writer.moduleFile(plan.name)}`);
  write(modulePath, writer.module({ urlSetting, defaultUrl, credentials }));
  explain(target, hasTests);

  const { source, baseUrl, maxTools, choices } = plan;
  const stems = credentials.map(({ credential, stem }) => [credential.id, stem]);
  record.apis[plan.name] = {
    ...{ source, prefix, baseUrl, maxTools, choices },
    credentials: { ...earlier?.credentials, ...Object.fromEntries(stems) },
    tools: Object.fromEntries(remembered),
  };
  writeRecord(draft, record);
  const { written, kept } = refresh;
  return {
    tools,
    written,
    kept,
    removed: removed.map(({ name }) => name),
    urlSetting,
    credentials,
  };
}

/** The server's name for its first API, unless the owner has settings that begin with it. */
function freePrefix(target: Target, api: string, others: ApiRecord[]): string {
  const plain = constantCase(target.name);
  const isUsed = declaredSettings(target).some(({ name }) => name === `${plain}_BASE_URL`);
  return others.length > 0 || isUsed ? constantCase(`${target.name} ${api}`) : plain;
}

function declareSettings(
  target: Target,
  plan: Plan,
  urlSetting: string,
  credentials: NamedCredential[],
): void {
  const { url, stated } = plan.address;
  const description =
    (plan.baseUrl ?? url)
      ? "Where the API is, with its base path, if not at the address in its module under apis/."
      : `Needed: where the API is, with its base path.${stated.length > 1 ? ` Its document says only ${prose(stated, 200)}` : ""}`;
  for (const setting of [
    { name: urlSetting, description },
    ...credentials.flatMap(settingsOf),
    TIMEOUT,
  ]) {
    declareSetting(target, setting);
  }
}

function namesIn(target: Target, plan: Plan, earlier: Record<string, string>): Map<string, string> {
  const defined = definedFeatures(target, "tool");
  // Some file systems ignore case, and TypeScript's identifiers ignore the hyphen before a digit.
  const essence = (path: string) => path.toLowerCase().replace(/[_-]/g, "");
  const files = new Set(
    [...target.draft.list(sourcePath(target, "tools/")), ...target.draft.list("tests/")].map(
      essence,
    ),
  );
  return nameTools(plan.operations, {
    longest: longestName(target.name),
    earlier,
    isTaken(name) {
      const { source, test } = placeOf(target, "tool", name);
      return defined.has(name) || files.has(essence(source)) || files.has(essence(test));
    },
  });
}

function explain(target: Target, hasTests: boolean): void {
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
  const fixtures = language === "python" && hasTests && target.draft.read(FIXTURES);
  if (fixtures && !fixtures.includes("mock_api")) {
    const operator = /^pytest_plugins\b/m.test(fixtures) ? "+=" : "=";
    target.draft.write(
      FIXTURES,
      `${fixtures.trimEnd()}\n\n\npytest_plugins ${operator} ["mock_api"]\n`,
    );
  }
}
