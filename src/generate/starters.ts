// What `add tool`, `add resource` and `add prompt` write: a feature that answers at once, and its test.
import { quote } from "../languages/quote.ts";
import { kebabCase } from "../scaffold/case.ts";
import { renderTemplate } from "../scaffold/render.ts";
import { exampleOf } from "./example.ts";
import {
  definedFeatures,
  type FeatureKind,
  type FeaturePlace,
  placeOf,
  registerFeatures,
} from "./features.ts";
import { pythonValue, typescriptText, typescriptValue } from "./literals.ts";
import { type PythonParameter, pythonParameters } from "./pydantic.ts";
import { pythonHandler, pythonModule } from "./python-module.ts";
import { type JsonSchema, propertiesOf } from "./schema.ts";
import { makeEnvFileSkippable, SKIP_ENV_FILE } from "./skip-env-file.ts";
import { sourcePath, type Target } from "./target.ts";
import { pythonTool, typescriptTool } from "./tool.ts";
import { zodArguments } from "./zod.ts";

export interface Starter {
  kind: FeatureKind;
  name: string;
  description: string;
  inputSchema: JsonSchema;
}

const MARK = "TODO: your code goes here. For now it gives back its arguments.";
/** What a client assumes anyway, written out for the owner to correct. */
const CAUTIOUS = { readOnlyHint: false, openWorldHint: true };

export function addStarter(target: Target, starter: Starter): FeaturePlace {
  const { draft, language } = target;
  const { kind, name } = starter;
  const place = placeOf(target, kind, name);
  const defined = definedFeatures(target, kind).get(name);
  if (defined) {
    draft.conflict(defined, `already defines the ${kind} ${name}`);
    return place;
  }
  const base = sourcePath(target, language === "python" ? "server.py" : "tool.ts");
  if (draft.read(base) === undefined)
    draft.conflict(base, `is missing, and a new ${kind} imports it`);

  const source = language === "python" ? pythonSource : typescriptSource;
  draft.create(place.source, source(starter, place.identifier));
  // An owner who removed the tests' client has another way of testing, or none.
  const extension = language === "python" ? "py" : "ts";
  const client = draft.read(`tests/client.${extension}`);
  if (client !== undefined && makeEnvFileSkippable(target)) {
    const example = exampleOf(starter.inputSchema);
    const values = {
      name,
      clientSkipsEnvFile: client.includes(SKIP_ENV_FILE),
      uri: uriOf(starter, () => "example"),
      example: (language === "python" ? pythonValue : typescriptValue)(example),
    };
    draft.create(
      place.test,
      renderTemplate(`${language}/starters/${kind}-test.${extension}.hbs`, values),
    );
  }
  registerFeatures(target, kind, [place]);
  return place;
}

export function uriOf(
  { name, inputSchema }: Starter,
  segment = (variable: string) => `{${variable}}`,
): string {
  return [
    "resource://",
    kebabCase(name),
    ...propertiesOf(inputSchema).map((property) => segment(property.name)),
  ].join("/");
}

function typescriptSource(starter: Starter, identifier: string): string {
  if (starter.kind === "tool") {
    const run = `async run(input) {\n  // ${MARK}\n  return input;\n}`;
    return typescriptTool({ ...starter, annotations: CAUTIOUS }, identifier, {
      outputSchema: "z.looseObject({})",
      run,
    });
  }
  return renderTemplate(`typescript/starters/${starter.kind}.ts.hbs`, {
    identifier,
    name: starter.name,
    description: typescriptText(starter.description),
    schema: zodArguments(starter.inputSchema),
    uri: uriOf(starter),
    hasParameters: propertiesOf(starter.inputSchema).length > 0,
    mark: MARK,
  });
}

function pythonSource(starter: Starter, identifier: string): string {
  if (starter.kind === "tool") {
    const body = (parameters: PythonParameter[]) =>
      `# ${MARK}\n${pythonEcho(parameters, (value) => value)}`;
    return pythonTool({ ...starter, annotations: CAUTIOUS }, identifier, {
      returns: "dict[str, Any]",
      body,
    });
  }
  const parameters = pythonParameters(starter.inputSchema);
  const isResource = starter.kind === "resource";
  const echo = (value: string) =>
    `${isResource ? "" : `${quote(`${starter.name}: `)} + `}dumps(${value})`;
  const handler = pythonHandler({
    ...starter,
    decorator: `server.${starter.kind}`,
    options: isResource ? [quote(uriOf(starter)), 'mime_type="application/json"'] : [],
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
