// The record of what we wrote in a project, which tells an unedited file from an edited one.

import { join } from "node:path";
import { Draft } from "../draft/draft.ts";
import type { Project } from "../languages/language.ts";
import { ENV_FILE } from "../secrets/env-file.ts";
import { CliError, orElse } from "../util/errors.ts";
import { type Fields, isFields, sameData } from "../util/json.ts";
import { entriesIn, holdsEntries, mergeEntries } from "./entries.ts";
import { fingerprint } from "./fingerprint.ts";
import { firstReleaseRecord } from "./first-release.ts";
import { withOwnFields } from "./own-settings.ts";
import { settingsPath } from "./settings.ts";
import { type FileRecord, hashOf, OPENAPI_RECORD } from "./tracked-files.ts";

export const GENERATED_RECORD = ".create-mcp-server.json";
const FORMAT = 1;
/** The group of the files that came from no overlay, such as those of `add tool`. */
const ADDED = "added";
const LOCK_FILE = /[.-]lock(\.json)?$/;
/** Paths in the record are written to and deleted, so none may leave the project. */
const OUTSIDE_PATH = /^\/|[\\:]|(^|\/)\.\.(\/|$)/;

export interface GeneratedRecord {
  /** Fingerprints, by overlay and path. A file that has been deleted keeps its place. */
  files: Record<string, Record<string, string>>;
  /** By path: the entries that we wrote in a manifest, a tool's config or an ignore file. */
  entries: Record<string, Fields>;
}

/** Whether a file is as we wrote it. Line ends, a byte-order mark and formatting do not count. */
export function isUnedited(project: Project, path: string): boolean {
  const text = orElse(() => project.draft.read(path), undefined);
  if (text === undefined) return false;
  const tracked = openapiFiles(project)[path];
  if (tracked && [tracked.generated, tracked.formatted].includes(hashOf(text))) return true;
  return recordedHash(readGenerated(project), path) === fingerprintIn(project, path, text);
}

/** The fields of the settings module do not count, since `upgrade` carries them over. */
export function fingerprintIn(project: Project, path: string, text: string): string {
  const code = path === settingsPath(project) ? withOwnFields(text, "") : text;
  return fingerprint(project.language, path, code);
}

export const isFingerprinted = (path: string) =>
  ![GENERATED_RECORD, OPENAPI_RECORD, ENV_FILE, ".env.example", "README.md"].includes(path) &&
  !holdsEntries(path) &&
  !OUTSIDE_PATH.test(path) &&
  !LOCK_FILE.test(path);

const groupOf = ({ files }: GeneratedRecord, path: string) =>
  Object.values(files).find((group) => Object.hasOwn(group, path));

export const recordedHash = (record: GeneratedRecord, path: string) =>
  groupOf(record, path)?.[path];

/** Without an overlay, the file stays in its group. */
export function setHash(record: GeneratedRecord, path: string, hash: string, overlay?: string) {
  const earlier = groupOf(record, path);
  const name = overlay ?? ADDED;
  if (overlay && earlier !== record.files[name]) delete earlier?.[path];
  if (earlier && !overlay) earlier[path] = hash;
  else record.files[name] = { ...record.files[name], [path]: hash };
}

/** `add openapi` keeps its own record of the files that it writes. */
export function openapiFiles({ draft }: Project): Record<string, FileRecord> {
  const files = jsonIfValid(draft.peek(OPENAPI_RECORD) ?? "{}")?.files;
  return isFields(files) ? (files as Record<string, FileRecord>) : {};
}

function jsonIfValid(text: string) {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

const asSaved = (project: Project): Project => ({ ...project, draft: new Draft(project.dir) });

export function readGenerated(project: Project): GeneratedRecord {
  const text = project.draft.read(GENERATED_RECORD);
  if (text === undefined)
    return firstReleaseRecord(asSaved(project), (...file) => fingerprintIn(project, ...file));
  const file = join(project.dir, GENERATED_RECORD);
  const record = jsonIfValid(text);
  if (record?.format > FORMAT) {
    throw new CliError("record-too-new", `${file} is in a newer format.`, {
      hint: "Update create-mcp-server.",
    });
  }
  const isGroup = (group: unknown) =>
    isFields(group) && !Object.keys(group).some((path) => OUTSIDE_PATH.test(path));
  const { format, files, entries } = record ?? {};
  if (
    format === FORMAT &&
    isFields(entries) &&
    isFields(files) &&
    Object.values(files).every(isGroup)
  )
    return { files, entries } as GeneratedRecord;
  throw new CliError(
    "record-damaged",
    `${file} is damaged, so edited files cannot be told from unedited ones.`,
    {
      hint: "Nothing was changed. Restore it from version control, or resolve its merge conflict.",
    },
  );
}

export function writeGenerated(draft: Draft, { files, entries }: GeneratedRecord): void {
  const sorted = <Value>(table: Record<string, Value>) =>
    Object.entries(table).sort(([a], [b]) => (a < b ? -1 : 1));
  // One line a group keeps the file short.
  const lines = (table: Record<string, object>) =>
    sorted(table)
      .filter(([, group]) => Object.keys(group).length > 0)
      .map(([name, group]) => `\n    ${JSON.stringify(name)}: ${JSON.stringify(group)}`)
      .join(",");
  draft.write(
    GENERATED_RECORD,
    `{\n  "format": ${FORMAT},\n  "files": {${lines(files)}\n  },\n  "entries": {${lines(entries)}\n  }\n}\n`,
  );
}

/** Notes that these files, which are in the draft, came from an overlay. */
export function recordOverlay(project: Project, overlay: string, paths: string[]): void {
  const ours = paths.filter(isFingerprinted);
  if (ours.length === 0) return;
  const record = readGenerated(project);
  for (const path of ours)
    setHash(record, path, fingerprintIn(project, path, project.draft.read(path) ?? ""), overlay);
  writeGenerated(project.draft, record);
}

/** Notes every change in the draft as ours. A file that its owner had edited stays edited. */
export function recordChanges(project: Project): void {
  const { draft } = project;
  const changes = draft.changes();
  if (changes.length === 0) return;
  const [record, tracked] = [readGenerated(project), openapiFiles(project)];
  const earlier = structuredClone(record);
  for (const { path, before, after } of changes) {
    if (holdsEntries(path)) noteEntries(draft, record, path, before);
    else if (after === undefined) delete record.files[ADDED]?.[path];
    else if (isFingerprinted(path) && !tracked[path]) noteFile(project, record, path, before);
  }
  if (!sameData(record, earlier)) writeGenerated(draft, record);
}

function noteEntries(draft: Draft, { entries }: GeneratedRecord, path: string, before?: string) {
  const [saved, now] = [before && entriesIn(new Draft(draft.dir), path), entriesIn(draft, path)];
  const merged = saved ? mergeEntries(saved, entries[path], now) : now;
  if (isFields(merged)) entries[path] = merged;
}

function noteFile(project: Project, record: GeneratedRecord, path: string, before?: string) {
  const { draft } = project;
  const hash = fingerprintIn(project, path, draft.read(path) ?? "");
  if (hash === recordedHash(record, path)) return;
  if (before !== undefined) {
    if (isUnedited(asSaved(project), path)) setHash(record, path, hash);
  }
  // On disk, a new file that takes the path of a deleted example is not that example.
  else setHash(record, path, hash, draft.isBlank ? undefined : ADDED);
}
