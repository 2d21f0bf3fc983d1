// What `add tool`, `add resource` and `add prompt` write: a feature that answers at once, and its test.

import { renderTemplate } from "../../draft/templates.ts";
import { type FeatureFiles, type Project, sourcePath } from "../../languages/language.ts";
import { SKIP_ENV_FILE } from "../../languages/settings-syntax.ts";
import { definedFeatures, hasTestClient } from "../../project/features.ts";
import { makeEnvFileSkippable } from "../../project/settings.ts";
import { exampleOf } from "../../schema/example.ts";
import { type FeatureSpec, starterName, uriOf } from "../../schema/feature.ts";
import { requirePlumbing } from "./plumbing.ts";

export function addStarter(
  project: Project,
  feature: FeatureSpec,
): FeatureFiles & { helpers: string[] } {
  const { draft, language } = project;
  const { features } = language;
  const { kind, name } = feature;
  const files = features.files(project, kind, name);
  const code = features.starter(feature, files.identifier);
  const defined = definedFeatures(project, kind).get(name);
  if (defined) {
    draft.conflict(defined, `already defines the ${kind} ${name}`);
    return { ...files, helpers: [] };
  }
  requirePlumbing(project, feature);
  draft.readRequired(sourcePath(project, features.baseModule), `a new ${kind} imports it`);
  draft.create(files.source, code);
  // A helper that is already there is its owner's, edited or not.
  const helpers = features
    .helpers(project, code)
    .filter(([path]) => draft.read(path) === undefined);
  for (const [path, text] of helpers) draft.create(path, text);
  if (hasTestClient(project) && makeEnvFileSkippable(project)) {
    const template = `${starterName(feature)}-test${language.extension}.hbs`;
    const test = renderTemplate(`${language.id}/starters/${template}`, {
      name,
      uri: uriOf(feature, () => "example"),
      example: features.literal(exampleOf(feature.inputSchema)),
      clientSkipsEnvFile: draft.read(features.testClient)?.includes(SKIP_ENV_FILE),
    });
    draft.create(files.test, test);
  }
  features.register(project, kind, [files]);
  return { ...files, helpers: helpers.map(([path]) => path) };
}
