// Version 0.1.0 stored no record of its files, so one is worked out from what it is known to write.
// scripts/describe-first-release.js derives that knowledge from the release's real output.

import { readTemplate } from "../draft/templates.ts";
import type { Project } from "../languages/language.ts";
import type { Fields } from "../util/json.ts";
import { quote } from "../util/quote.ts";
import { EXAMPLE_TOOLS } from "./example-tools.ts";

/** The name of the projects that the data was derived from. */
export const SAMPLE_NAME = "sample-name";
const SAMPLE_PACKAGE = "sample_name";

export interface FirstRelease {
  /** By overlay and path: the fingerprint of each form that the file could take. */
  files: Record<string, Record<string, string[]>>;
  /** By the last overlay that was added, and by path. */
  entries: Record<string, Record<string, Fields>>;
}

type Fingerprinter = (path: string, text: string) => string;

/** The text as it would be in the sample project. */
export function asSample(project: Project, text: string): string {
  const { name, record, language } = project;
  const { description = "" } = language.packer.metadata(project);
  const keywords: [string, string][] = [
    ["name", name],
    ["description", description],
  ];
  let sample = text.replace(`# Working on ${name}\n`, "");
  for (const [key, value] of keywords)
    for (const literal of [quote(value), `'${value}'`])
      sample = sample.replace(`${key}=${literal}`, `${key}=""`);
  if (!record?.package) return sample;
  return sample
    .replaceAll(`${record.package}.`, `${SAMPLE_PACKAGE}.`)
    .replaceAll(`src/${record.package}`, `src/${SAMPLE_PACKAGE}`);
}

function knownFor({ language, record }: Project): FirstRelease {
  const module = record?.package ?? "";
  return JSON.parse(
    readTemplate(`${language.id}/first-release.json`)
      .replaceAll(SAMPLE_PACKAGE, module)
      .replaceAll(SAMPLE_NAME, module.replaceAll("_", "-")),
  );
}

/** Whether a record has none of the plumbing that later versions brought. */
export function isAsFirstRelease(project: Project, files: Record<string, object>): boolean {
  const { base = {} } = knownFor(project).files;
  return Object.keys(files.base ?? {}).every((path) => path in base);
}

export function firstReleaseRecord(project: Project, fingerprintOf: Fingerprinter) {
  const { draft } = project;
  const known = knownFor(project);
  const files: Record<string, Record<string, string>> = {};
  for (const [overlay, paths] of Object.entries(known.files)) {
    const found = Object.entries(paths).map(([path, forms]) => {
      const text = draft.peek(path)?.replaceAll("\r\n", "\n");
      const isOurs =
        text !== undefined && forms.includes(fingerprintOf(path, asSample(project, text)));
      return { path, text, isOurs, hash: isOurs ? fingerprintOf(path, text) : (forms[0] ?? "") };
    });
    // A tool or a Dockerfile of the owner's may have the name of ours.
    const needsProof = overlay === "docker" || EXAMPLE_TOOLS.some(({ id }) => id === overlay);
    const isThere = found.some(({ path, text, isOurs }) => {
      if (path.endsWith("__init__.py")) return false;
      return needsProof ? isOurs || /launch[-_]http/.test(text ?? "") : text !== undefined;
    });
    if (isThere) files[overlay] = Object.fromEntries(found.map(({ path, hash }) => [path, hash]));
  }
  const last = ["docker", "http"].find((overlay) => files[overlay]) ?? "base";
  return { files, entries: known.entries[last] ?? {} };
}
