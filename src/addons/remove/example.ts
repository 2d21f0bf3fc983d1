// Takes away what came with an example, where it is unedited and nothing else uses it.

import { posix } from "node:path";
import type { Project } from "../../languages/language.ts";
import { EXAMPLE_TOOLS, type ExampleTool } from "../../project/example-tools.ts";
import { isUnedited, readGenerated, writeGenerated } from "../../project/generated-files.ts";
import { overlayFilesFor } from "../../project/overlay.ts";
import { removeSetting, settingsPath } from "../../project/settings.ts";
import type { FeatureKind } from "../../schema/feature.ts";
import { listed } from "../../util/text.ts";
import { deleteFeature, type FoundFeature, findFeature, obstaclesTo } from "./feature.ts";
import { filesMentioning, importersOf } from "./users.ts";

const README = "README.md";
const PACKAGE_FILE = /\/__init__\.py$/;
const EMPTY_TABLE = /^\| *Example tool .*\n\|[ |-]*\n(?!\|)\n?/m;
const DOCUMENTS_PARAGRAPH = /^The files in `docs\/` are also resources.*\n(?:.+\n)*\n?/m;

/** Gives a sentence for each thing that stays. `feature` has been deleted from the draft. */
export function removeHelpers(project: Project, { kind, name }: FoundFeature): string[] {
  const example = EXAMPLE_TOOLS.find(
    ({ id, brings }) => name === (kind === "tool" ? id : brings?.[kind]),
  );
  if (!example) return [];
  const kept =
    kind === "tool"
      ? [...removeCompanions(project, example), ...removeSettings(project, example)]
      : [];
  kept.push(...(example.needs ?? []).flatMap((overlay) => removeOverlay(project, overlay)));
  reviseReadme(project, example);
  forgetEmptyOverlays(project, [example.id, ...(example.needs ?? [])]);
  return kept;
}

const companionsOf = ({ brings = {} }: ExampleTool) =>
  Object.entries(brings) as [FeatureKind, string][];

function removeCompanions(project: Project, example: ExampleTool): string[] {
  return companionsOf(example).flatMap(([kind, name]) => {
    const feature = findFeature(project, kind, name);
    if (!feature) return [];
    const reason = reasonToKeep(project, feature);
    if (reason) return `The ${kind} ${name} stays: ${reason}.`;
    deleteFeature(project, feature);
    return [];
  });
}

function reasonToKeep(project: Project, feature: FoundFeature): string | undefined {
  const edited = feature.paths.filter((path) => !isUnedited(project, path));
  if (edited.length > 0) return `you edited ${listed(edited)}`;
  const isOwn = (path: string) => !path.includes("/.") && !isUnedited(project, path);
  if (project.draft.list("docs/").some(isOwn)) return "docs/ holds documents of yours";
  const [obstacle] = obstaclesTo(project, feature);
  return obstacle && `${feature.source} ${obstacle}`;
}

function removeSettings(project: Project, { settings = [] }: ExampleTool): string[] {
  return settings.flatMap((name) => {
    const users = filesMentioning(project, name).filter((path) => path !== settingsPath(project));
    if (users.length > 0) return `The setting ${name} stays, for ${listed(users)}.`;
    removeSetting(project, name);
    return [];
  });
}

/** Its sample data goes only with its code. */
function removeOverlay(project: Project, overlay: string): string[] {
  const { draft, language } = project;
  const paths = overlayFilesFor(project, overlay)
    .map(([path]) => path)
    .filter((path) => draft.peek(path) !== undefined);
  const isCode = (path: string) => path.endsWith(language.extension);
  if (paths.filter(isCode).some((path) => importersOf(project, path).length > 0)) return [];
  const edited = paths.filter((path) => !isUnedited(project, path));
  const unedited = paths.filter((path) => !edited.includes(path));
  for (const path of unedited.filter(isCode)) draft.delete(path);
  for (const path of unedited.filter((one) => !isCode(one)))
    if (filesMentioning(project, posix.basename(path)).length === 0) draft.delete(path);
  return edited.map((path) => `${path} stays, since you edited it.`);
}

function reviseReadme(project: Project, example: ExampleTool): void {
  let text = project.draft.read(README);
  if (text === undefined) return;
  if (!findFeature(project, "tool", example.id)) {
    const row = new RegExp(`^\\| *\`${example.id}\` *\\|.*\\n`, "m");
    text = text.replace(row, "").replace(EMPTY_TABLE, "");
  }
  if (companionsOf(example).some(([kind, name]) => !findFeature(project, kind, name)))
    text = text.replace(DOCUMENTS_PARAGRAPH, "");
  project.draft.write(README, text);
}

/** Or the project would still count as having them, and get their later files. */
function forgetEmptyOverlays(project: Project, overlays: string[]): void {
  const record = readGenerated(project);
  const isLeft = (path: string) => project.draft.peek(path) !== undefined;
  for (const overlay of overlays) {
    const paths = Object.keys(record.files[overlay] ?? {}).filter(
      (path) => !PACKAGE_FILE.test(path),
    );
    if (!paths.some(isLeft)) delete record.files[overlay];
  }
  writeGenerated(project.draft, record);
}
