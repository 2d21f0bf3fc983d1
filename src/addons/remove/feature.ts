import type { FeatureFiles, Project } from "../../languages/language.ts";
import { EXAMPLE_TOOLS } from "../../project/example-tools.ts";
import { definedFeatures } from "../../project/features.ts";
import { FEATURE_KINDS, type FeatureKind } from "../../schema/feature.ts";
import { listed } from "../../util/text.ts";
import { importersOf } from "./users.ts";

export interface FoundFeature extends FeatureFiles {
  kind: FeatureKind;
  name: string;
  /** Its source, and its test if it has one. */
  paths: string[];
}

export function findFeature(
  project: Project,
  kind: FeatureKind,
  name: string,
): FoundFeature | undefined {
  const source = definedFeatures(project, kind).get(name);
  if (!source) return undefined;
  const { features } = project.language;
  const files = features.files(project, kind, name);
  // The test of a resource or a prompt that came with an example is named as a tool's is.
  const isCompanion = EXAMPLE_TOOLS.some(({ brings }) => brings?.[kind] === name);
  const tests = [files.test];
  if (isCompanion && !definedFeatures(project, "tool").has(name))
    tests.push(features.files(project, "tool", name).test);
  const test = tests.find((path) => project.draft.peek(path) !== undefined);
  return { ...files, kind, name, source, paths: test ? [source, test] : [source] };
}

/** Why its source cannot go, each as the end of a sentence about that file. */
export function obstaclesTo(project: Project, feature: FoundFeature): string[] {
  const { source, paths } = feature;
  const others = FEATURE_KINDS.flatMap((kind) =>
    [...definedFeatures(project, kind)]
      .filter(([name, path]) => path === source && (kind !== feature.kind || name !== feature.name))
      .map(([name]) => `the ${kind} ${name}`),
  );
  if (others.length > 0)
    return [`also defines ${listed(others)}. Take ${feature.name} out of it by hand`];
  const { registry } = project.language.features;
  const importers = importersOf(project, source).filter(
    (path) => path !== registry && !paths.includes(path),
  );
  return importers.length > 0 ? [`is imported by ${listed(importers)}`] : [];
}

export function deleteFeature(project: Project, feature: FoundFeature): void {
  const { draft, language } = project;
  for (const path of feature.paths) draft.delete(path);
  language.features.unregister?.(project, [feature]);
  for (const path of importersOf(project, feature.source))
    draft.conflict(path, `loads ${feature.source} in a way of its own. Take that out by hand`);
}
