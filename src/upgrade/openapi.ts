// Upgrades the client that OpenAPI tools share, which `.openapi-tools.json` tracks.

import type { Project } from "../languages/language.ts";
import { fingerprint } from "../project/fingerprint.ts";
import { openapiFiles } from "../project/generated-files.ts";
import { overlayFilesFor } from "../project/overlay.ts";
import { hashOf, OPENAPI_RECORD, TrackedFiles } from "../project/tracked-files.ts";
import type { KeptFile } from "./files.ts";

/** Every API needs these. The others come with the first tool or test that does. */
const CLIENT_FILE = /\/rest\/[^/]+$/;

export function upgradeApiClient(project: Project): { written: string[]; kept: KeptFile[] } {
  const { draft, language } = project;
  const records = openapiFiles(project);
  const tracked = new TrackedFiles(draft, records, []);
  const kept: KeptFile[] = [];
  const isDue = ([path, text]: [string, string]) => {
    const [record, isThere] = [records[path], draft.read(path) !== undefined];
    if (record) return isThere && record.generated !== hashOf(text);
    return !isThere && CLIENT_FILE.test(path) && Object.keys(records).length > 0;
  };
  for (const [path, text] of overlayFilesFor(project, "openapi").filter(isDue)) {
    if (tracked.write(path, text)) continue;
    const saved = draft.read(path);
    if (fingerprint(language, path, saved ?? "") !== fingerprint(language, path, text))
      kept.push({ path, reason: "edited", text });
  }
  if (tracked.written.length > 0) {
    const record = { ...JSON.parse(draft.read(OPENAPI_RECORD) ?? "{}"), files: records };
    draft.write(OPENAPI_RECORD, `${JSON.stringify(record, null, 2)}\n`);
  }
  return { written: tracked.written, kept };
}
