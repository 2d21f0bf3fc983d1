// The project as we would generate it today, for comparing with what it holds.

import { type Project, sourcePath } from "../languages/language.ts";
import type { Runtime } from "../util/host.ts";
import { EXAMPLE_TOOLS } from "./example-tools.ts";
import { openapiFiles, readGenerated, recordChanges } from "./generated-files.ts";
import { draftProject } from "./new-project.ts";
import { mergeOverlay } from "./overlay.ts";

const NOTES = "AGENTS.md";

/** It has the project's examples and add-ons, and exists only in its draft. */
export async function referenceFor(project: Project, runtime: Runtime): Promise<Project> {
  const { dir, language, name, record, draft } = project;
  const { files } = readGenerated(project);
  const has = (overlay: string) =>
    Object.keys(files[overlay] ?? {}).some((path) => draft.peek(path) !== undefined);
  const tools = EXAMPLE_TOOLS.map(({ id }) => id).filter(has);
  const helpers = EXAMPLE_TOOLS.flatMap(({ needs = [] }) => needs).filter(has);
  const packageManager =
    language.packageManagers.find((one) => one === record?.packageManager) ??
    project.packageManager;
  const { description = "" } = language.packer.metadata(project);
  const reference = draftProject(
    { dir, language, name, description, tools, packageManager, workspace: project.workspace },
    runtime.host,
    { overlays: helpers, values: record?.package ? { package: record.package } : {} },
  );

  const additions = [];
  if (has("http")) additions.push(addHttp);
  if (Object.keys(openapiFiles(project)).length > 0) additions.push(addApi);
  // Each adds a section to the notes, which keep their order.
  if (/add openapi.*^#+ HTTP/ms.test(draft.peek(NOTES) ?? "")) additions.reverse();
  for (const add of additions) add(reference);
  if (has("docker")) {
    const values = (await language.dockerValues?.(project, runtime)) ?? {};
    mergeOverlay(reference, "docker", { build: "", run: "", ...values }, () => true);
  }
  recordChanges(reference);
  return reference;
}

function addHttp(reference: Project): void {
  const { startCommand, caller, registerLauncher, addDependencies } = reference.language.http;
  const values = { start: startCommand(reference), caller, folder: sourcePath(reference, "http/") };
  mergeOverlay(reference, "http", values, (path) => !path.endsWith(".json"));
  registerLauncher?.(reference);
  addDependencies(reference);
}

/** Only what an API changes in other files. Its own have a record of their own. */
function addApi(reference: Project): void {
  const { mockFile, registerMock } = reference.language.plumbing;
  const values = { folder: reference.sourceFolder, mock: mockFile };
  mergeOverlay(reference, "openapi-notes", values, (path) => path === NOTES);
  registerMock?.(reference.draft);
}
