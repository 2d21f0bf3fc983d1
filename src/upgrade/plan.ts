// Works out an upgrade in the project's draft. Nothing is written.

import type { FileChange } from "../draft/draft.ts";
import type { Project } from "../languages/language.ts";
import { readGenerated, writeGenerated } from "../project/generated-files.ts";
import { HTTP_SETTINGS, hasHttp } from "../project/http-settings.ts";
import { addHttpToken } from "../project/http-token.ts";
import { outdatedFiles } from "../project/outdated.ts";
import { referenceFor } from "../project/reference.ts";
import { declareSetting, recordDeclaredSecrets, settingsPath } from "../project/settings.ts";
import type { Runtime } from "../util/host.ts";
import { sameData } from "../util/json.ts";
import { upgradeEntries } from "./entries.ts";
import { type KeptFile, upgradeFiles } from "./files.ts";
import { upgradeApiClient } from "./openapi.ts";

export interface UpgradePlan {
  changes: FileChange[];
  kept: KeptFile[];
  /** The files among the changes that `.openapi-tools.json` tracks. */
  apiFiles: string[];
  hasNewToken: boolean;
}

export async function planUpgrade(project: Project, runtime: Runtime): Promise<UpgradePlan> {
  const { draft } = project;
  const reference = await referenceFor(project, runtime);
  const outdated = outdatedFiles(project, reference);
  const record = readGenerated(project);
  const earlier = structuredClone(record);

  const api = upgradeApiClient(project);
  const kept = [...upgradeFiles(project, record, outdated), ...api.kept];
  const onlyAdds = kept.some(({ path }) => !path.endsWith(".md"));
  upgradeEntries(draft, record, readGenerated(reference).entries, { onlyAdds });
  if (!sameData(record, earlier)) writeGenerated(draft, record);

  const changed = new Set(draft.changes().map(({ path }) => path));
  if (changed.has(settingsPath(project))) recordDeclaredSecrets(project);
  const hasNewHttp =
    hasHttp(project) &&
    outdated.some(({ overlay, path }) => overlay === "http" && changed.has(path));
  if (hasNewHttp) for (const setting of HTTP_SETTINGS) declareSetting(project, setting);
  const hasNewToken = hasNewHttp && addHttpToken(project, runtime.host.env);
  return { changes: draft.changes(), kept, apiFiles: api.written, hasNewToken };
}
