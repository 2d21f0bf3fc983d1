// What was generated from which document, so that a later run can tell edited files from unedited.

import { join } from "node:path";
import { Draft } from "../../draft/draft.ts";
import { applyChanges } from "../../draft/transaction.ts";
import type { ApiSummary } from "../../project/instructions.ts";
import { type FileRecord, hashOf, OPENAPI_RECORD } from "../../project/tracked-files.ts";
import { CliError } from "../../util/errors.ts";
import { isFields } from "../../util/json.ts";
import type { Credential } from "./convert/security.ts";
import type { OperationChoice } from "./selection.ts";

const CREDENTIAL_KIND = /^(apiKey|basic|bearer|clientCredentials)$/;

const FORMAT = 1;

export interface ApiRecord {
  /** A path from the project's folder, or a URL without its password and query. */
  source: string;
  /** What its settings' names begin with. */
  prefix: string;
  /** Of the address that the document gave. */
  origin?: string;
  /** Of its token URLs, and of the operations that have a server of their own. */
  otherOrigins?: string[];
  baseUrl?: string;
  maxTools?: number;
  choices: OperationChoice[];
  /** What was written into the server's instructions. */
  summary?: ApiSummary;
  /** By id, each credential and what its settings' names begin with. */
  credentials: Record<string, Credential & { stem: string }>;
  /** By operation, its tool's name. */
  tools: Record<string, string>;
}

export interface OpenapiRecord {
  format: number;
  apis: Record<string, ApiRecord>;
  files: Record<string, FileRecord>;
}

export function readOpenapiRecord(draft: Draft): OpenapiRecord {
  const text = draft.read(OPENAPI_RECORD);
  if (text === undefined) return { format: FORMAT, apis: {}, files: {} };
  const file = join(draft.dir, OPENAPI_RECORD);
  let record: unknown;
  try {
    record = JSON.parse(text);
  } catch {}
  if (isFields(record) && Number(record.format) > FORMAT) {
    throw new CliError("record-too-new", `${file} is in a newer format.`, {
      hint: "Update create-mcp-server.",
    });
  }
  if (isRecord(record)) return record;
  throw new CliError(
    "record-damaged",
    `${file} is damaged, so edited files cannot be told from unedited ones.`,
    {
      hint: "Nothing was changed. Restore it from version control, or resolve its merge conflict.",
    },
  );
}

/** Names in it become paths and code, so they are checked too. */
function isRecord(record: unknown): record is OpenapiRecord {
  const isName = (name: unknown) => typeof name === "string" && /^[A-Za-z]\w*$/.test(name);
  const hasOnly = (table: unknown, test: (value: unknown) => boolean) =>
    isFields(table) && Object.values(table).every(test);
  const isChoice = (choice: unknown) =>
    isFields(choice) && Array.isArray(choice.include) && Array.isArray(choice.exclude);
  const isApi = (api: unknown) =>
    isFields(api) &&
    isName(api.prefix) &&
    hasOnly(api.summary ?? {}, (text) => typeof text === "string") &&
    Array.isArray(api.otherOrigins ?? []) &&
    Array.isArray(api.choices) &&
    api.choices.every(isChoice) &&
    hasOnly(
      api.credentials,
      (one) => isFields(one) && isName(one.stem) && CREDENTIAL_KIND.test(String(one.kind)),
    ) &&
    hasOnly(api.tools, isName);
  return (
    isFields(record) &&
    record.format === FORMAT &&
    hasOnly(record.files, isFields) &&
    hasOnly(record.apis, isApi) &&
    Object.keys(record.apis as object).every(isName)
  );
}

export function writeOpenapiRecord(draft: Draft, record: OpenapiRecord): void {
  const files = Object.entries(record.files).sort(([a], [b]) => (a < b ? -1 : 1));
  draft.write(
    OPENAPI_RECORD,
    `${JSON.stringify({ ...record, files: Object.fromEntries(files) }, null, 2)}\n`,
  );
}

/** If a tool came from a document, keeps it out of later runs and gives its operation. */
export function excludeTool(draft: Draft, name: string, paths: string[]): string | undefined {
  const record = readOpenapiRecord(draft);
  for (const api of Object.values(record.apis)) {
    const key = Object.keys(api.tools).find((operation) => api.tools[operation] === name);
    if (key === undefined) continue;
    const pattern = key.replace(/ \/?/, " /");
    delete api.tools[key];
    api.choices.push({ include: [], exclude: [pattern], allowWrites: false });
    for (const path of paths) delete record.files[path];
    writeOpenapiRecord(draft, record);
    return pattern;
  }
  return undefined;
}

/** Notes how the formatter left these files, which were just written. */
export function recordFormatted(dir: string, paths: string[]): void {
  const draft = new Draft(dir);
  const record = readOpenapiRecord(draft);
  for (const path of paths) {
    const [entry, hash] = [record.files[path], hashOf(draft.read(path) ?? "")];
    if (entry && hash !== entry.generated) entry.formatted = hash;
  }
  writeOpenapiRecord(draft, record);
  applyChanges(dir, draft.changes());
}
