import type { Project } from "../languages/language.ts";
import type { FeatureKind } from "../schema/feature.ts";

/** The file that defines each name of this kind, however the owner has moved things about. */
export function definedFeatures(project: Project, kind: FeatureKind): Map<string, string> {
  const { draft, language, sourceFolder } = project;
  const definition = language.features.definitionPattern(kind);
  const files = draft.list(sourceFolder).filter((path) => path.endsWith(language.extension));
  return new Map(
    files.flatMap((path) =>
      [...(draft.read(path) ?? "").matchAll(definition)].map(
        ([, name, fallback]) => [name ?? fallback ?? "", path] as const,
      ),
    ),
  );
}

/** An owner who removed the tests' client has another way of testing, or none. */
export const hasTestClient = ({ draft, language }: Project) =>
  draft.read(language.features.testClient) !== undefined;
