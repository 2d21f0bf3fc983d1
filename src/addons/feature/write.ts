// What `add tool`, `add resource` and `add prompt` write: a feature that answers at once, and its test.

import { renderTemplate } from "../../draft/templates.ts";
import { type FeatureFiles, type Project, sourcePath } from "../../languages/language.ts";
import { SKIP_ENV_FILE } from "../../languages/settings-syntax.ts";
import { definedFeatures, hasTestClient } from "../../project/features.ts";
import { makeEnvFileSkippable } from "../../project/settings.ts";
import { exampleOf } from "../../schema/example.ts";
import { type FeatureSpec, uriOf } from "../../schema/feature.ts";

export function addStarter(project: Project, feature: FeatureSpec): FeatureFiles {
  const { draft, language } = project;
  const { features } = language;
  const { kind, name } = feature;
  const files = features.files(project, kind, name);
  const code = features.starter(feature, files.identifier);
  const defined = definedFeatures(project, kind).get(name);
  if (defined) {
    draft.conflict(defined, `already defines the ${kind} ${name}`);
    return files;
  }
  draft.readRequired(sourcePath(project, features.baseModule), `a new ${kind} imports it`);
  draft.create(files.source, code);
  if (hasTestClient(project) && makeEnvFileSkippable(project)) {
    const test = renderTemplate(`${language.id}/starters/${kind}-test${language.extension}.hbs`, {
      name,
      uri: uriOf(feature, () => "example"),
      example: features.literal(exampleOf(feature.inputSchema)),
      clientSkipsEnvFile: draft.read(features.testClient)?.includes(SKIP_ENV_FILE),
    });
    draft.create(files.test, test);
  }
  features.register(project, kind, [files]);
  return files;
}
