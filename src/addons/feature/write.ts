// What `add tool`, `add resource` and `add prompt` write: a feature that answers at once, and its test.

import { renderTemplate } from "../../draft/templates.ts";
import { pythonValue, typescriptText, typescriptValue } from "../../generate/literals.ts";
import { type ProjectDraft, sourcePath } from "../../generate/target.ts";
import { pythonTool, typescriptTool } from "../../generate/tool.ts";
import { pythonHandler, pythonModule } from "../../languages/python/module.ts";
import { type PythonParameter, pythonParameters } from "../../languages/python/pydantic.ts";
import { zodArguments } from "../../languages/typescript/zod.ts";
import {
  definedFeatures,
  type FeatureFiles,
  type FeatureKind,
  featureFiles,
  registerFeatures,
} from "../../project/features.ts";
import { exampleOf } from "../../schema/example.ts";
import { type JsonSchema, propertiesOf } from "../../schema/json-schema.ts";
import { kebabCase } from "../../util/case.ts";
import { quote } from "../../util/quote.ts";
import { makeEnvFileSkippable, SKIP_ENV_FILE } from "./skip-env-file.ts";

export interface FeatureSpec {
  kind: FeatureKind;
  name: string;
  description: string;
  inputSchema: JsonSchema;
}

const MARK = "TODO: your code goes here. For now it gives back its arguments.";
/** What a client assumes anyway, written out for the owner to correct. */
const CAUTIOUS = { readOnlyHint: false, openWorldHint: true };

export function addStarter(target: ProjectDraft, feature: FeatureSpec): FeatureFiles {
  const { draft, language } = target;
  const { kind, name } = feature;
  const files = featureFiles(target, kind, name);
  const defined = definedFeatures(target, kind).get(name);
  if (defined) {
    draft.conflict(defined, `already defines the ${kind} ${name}`);
    return files;
  }
  const base = sourcePath(target, language === "python" ? "server.py" : "tool.ts");
  if (draft.read(base) === undefined)
    draft.conflict(base, `is missing, and a new ${kind} imports it`);

  const source = language === "python" ? pythonSource : typescriptSource;
  draft.create(files.source, source(feature, files.identifier));
  // An owner who removed the tests' client has another way of testing, or none.
  const extension = language === "python" ? "py" : "ts";
  const client = draft.read(`tests/client.${extension}`);
  if (client !== undefined && makeEnvFileSkippable(target)) {
    const example = exampleOf(feature.inputSchema);
    const values = {
      name,
      clientSkipsEnvFile: client.includes(SKIP_ENV_FILE),
      uri: uriOf(feature, () => "example"),
      example: (language === "python" ? pythonValue : typescriptValue)(example),
    };
    draft.create(
      files.test,
      renderTemplate(`${language}/starters/${kind}-test.${extension}.hbs`, values),
    );
  }
  registerFeatures(target, kind, [files]);
  return files;
}

export function uriOf(
  { name, inputSchema }: FeatureSpec,
  segment = (variable: string) => `{${variable}}`,
): string {
  return [
    "resource://",
    kebabCase(name),
    ...propertiesOf(inputSchema).map((property) => segment(property.name)),
  ].join("/");
}

function typescriptSource(feature: FeatureSpec, identifier: string): string {
  if (feature.kind === "tool") {
    const run = `async run(input) {\n  // ${MARK}\n  return input;\n}`;
    return typescriptTool({ ...feature, annotations: CAUTIOUS }, identifier, {
      outputSchema: "z.looseObject({})",
      run,
    });
  }
  return renderTemplate(`typescript/starters/${feature.kind}.ts.hbs`, {
    identifier,
    name: feature.name,
    description: typescriptText(feature.description),
    schema: zodArguments(feature.inputSchema),
    uri: uriOf(feature),
    hasParameters: propertiesOf(feature.inputSchema).length > 0,
    mark: MARK,
  });
}

function pythonSource(feature: FeatureSpec, identifier: string): string {
  if (feature.kind === "tool") {
    const body = (parameters: PythonParameter[]) =>
      `# ${MARK}\n${pythonEcho(parameters, (value) => value)}`;
    return pythonTool({ ...feature, annotations: CAUTIOUS }, identifier, {
      returns: "dict[str, Any]",
      body,
    });
  }
  const parameters = pythonParameters(feature.inputSchema);
  const isResource = feature.kind === "resource";
  const echo = (value: string) =>
    `${isResource ? "" : `${quote(`${feature.name}: `)} + `}dumps(${value})`;
  const handler = pythonHandler({
    ...feature,
    decorator: `server.${feature.kind}`,
    options: isResource ? [quote(uriOf(feature)), 'mime_type="application/json"'] : [],
    identifier,
    parameters,
    returns: "str",
    body: `# ${MARK}\n${pythonEcho(parameters, echo)}`,
  });
  return pythonModule(handler, { dumps: "json" });
}

function pythonEcho(parameters: PythonParameter[], wrap: (value: string) => string): string {
  const all = `{${parameters.map(({ name, identifier }) => `${quote(name)}: ${identifier}`).join(", ")}}`;
  if (parameters.every(({ required }) => required)) return `return ${wrap(all)}`;
  return `received = ${all}\nreturn ${wrap("{key: value for key, value in received.items() if value is not None}")}`;
}
