import { readTemplate, renderTemplate } from "../../draft/templates.ts";
import { featureStems, starterName, uriOf } from "../../schema/feature.ts";
import { propertiesOf } from "../../schema/json-schema.ts";
import { camelCase, kebabCase, pascalCase } from "../../util/case.ts";
import { wordSet } from "../../util/text.ts";
import type { FeatureWriter } from "../language.ts";
import { typescriptText, typescriptValue } from "./literals.ts";
import { exportFeatures, REGISTRY, unexportFeatures } from "./registry.ts";
import { zodArguments } from "./zod.ts";

/** Keywords, what a linter will not let code hide, and what a generated file itself uses. */
const RESERVED = wordSet(`
  arguments await break case catch class const continue debugger default delete do else enum eval
  export extends false finally for function if implements import in instanceof interface let new
  null package private protected public return static super switch then this throw true try typeof
  undefined var void while with yield constructor escape unescape globalThis hasOwnProperty isFinite
  isPrototypeOf parseFloat parseInt propertyIsEnumerable toLocaleString toString valueOf
  z defineTool guarded argsSchema template api jsonSchema styled upload`);

export const typescriptFeatures: FeatureWriter = {
  baseModule: "tool.ts",
  testClient: "tests/client.ts",
  literal: typescriptValue,
  registry: REGISTRY,
  register: (project, _, features) => exportFeatures(project, features),
  unregister: unexportFeatures,

  files(_, kind, name) {
    const { stem, uniqueStem } = featureStems(kind, name, RESERVED.has(camelCase(name)));
    return {
      identifier: camelCase(uniqueStem),
      source: `src/${kind}s/${kebabCase(stem)}.ts`,
      test: `tests/${kebabCase(uniqueStem)}.test.ts`,
    };
  },

  definitionPattern(kind) {
    const openings = [`register${pascalCase(kind)}\\(`];
    if (kind === "tool") openings.push(String.raw`defineTool\(\s*\{.*?\bname:`);
    return new RegExp(`(?:${openings.join("|")})\\s*["'\`]([\\w.-]+)`, "gs");
  },

  helpers: (_, code) =>
    code.includes(' from "../confirm.ts";\n')
      ? [["src/confirm.ts", readTemplate("typescript/starters/confirm.ts")]]
      : [],

  plumbingFor: (_, kind) => [
    // The `defineTool` that can ask is also the first to type an image and to expect cancellation.
    ...(kind === "plain" ? [] : [{ path: "src/tool.ts", mark: "InputRequiredResult" }]),
    ...(kind === "confirm" ? [{ path: "tests/client.ts", mark: "onElicit" }] : []),
  ],

  starter: (feature, identifier) =>
    renderTemplate(`typescript/starters/${starterName(feature)}.ts.hbs`, {
      identifier,
      // The tool's own name would hide what its example calls.
      isNamedConfirm: identifier === "confirm",
      isNamedSetTimeout: identifier === "setTimeout",
      name: feature.name,
      description: typescriptText(feature.description),
      schema: zodArguments(feature.inputSchema),
      uri: uriOf(feature),
      hasParameters: propertiesOf(feature.inputSchema).length > 0,
    }),
};
