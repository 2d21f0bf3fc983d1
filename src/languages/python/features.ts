import { readTemplate, renderTemplate } from "../../draft/templates.ts";
import {
  type FeatureKind,
  type FeatureSpec,
  featureStems,
  starterName,
  uriOf,
} from "../../schema/feature.ts";
import { type Property, propertiesOf } from "../../schema/json-schema.ts";
import { UsageError } from "../../util/errors.ts";
import { quote } from "../../util/quote.ts";
import { type FeatureWriter, sourcePath } from "../language.ts";
import { PYTHON_RESERVED, pythonIdentifiers } from "./identifiers.ts";
import { pythonValue } from "./literals.ts";
import { pythonHandler, pythonModule, pythonTool } from "./module.ts";
import { type PythonParameter, pythonParameters } from "./pydantic.ts";
import { PYTHON_TOOL_KINDS } from "./tool-kinds.ts";

/** What a client assumes anyway, written out for the owner to correct. */
const CAUTIOUS = { readOnlyHint: false, openWorldHint: true };

export const pythonFeatures: FeatureWriter = {
  baseModule: "server.py",
  testClient: "tests/client.py",
  literal: pythonValue,
  starter,

  helpers(project, code) {
    const templates = {
      confirm: "python/starters/confirm.py",
      schemas: "python/openapi/src/__package__/schemas.py",
    };
    return Object.entries(templates)
      .filter(([module]) => code.includes(`\nfrom ..${module} import `))
      .map(([module, template]) => [sourcePath(project, `${module}.py`), readTemplate(template)]);
  },

  plumbingFor: (_, kind) =>
    kind === "confirm" ? [{ path: "tests/client.py", mark: "on_elicit" }] : [],

  files(project, kind, name) {
    const { stem, uniqueStem } = featureStems(kind, name, PYTHON_RESERVED.has(name));
    return {
      identifier: stem,
      source: sourcePath(project, `${kind}s/${stem}.py`),
      test: `tests/test_${uniqueStem}.py`,
    };
  },

  definitionPattern(kind) {
    const decorator = String.raw`@server\.${kind}\((?:(?!\bdef ).)*?`;
    const nameOrFunction = String.raw`(?:\bname\s*=\s*["']([\w.-]+)|\bdef (\w+))`;
    return new RegExp(decorator + nameOrFunction, "gs");
  },

  // The server imports every module of the package, so only the package has to exist.
  register(project, kind) {
    const init = sourcePath(project, `${kind}s/__init__.py`);
    if (project.draft.read(init) !== undefined) return;
    project.draft.create(init, renderTemplate("python/starters/package.py.hbs", { kind }));
  },
};

function starter(feature: FeatureSpec, identifier: string): string {
  const { kind, toolKind = "plain", name, inputSchema } = feature;
  const template = toolKind === "plain" ? "body" : starterName(feature);
  const body = (parameters: PythonParameter[]) =>
    renderTemplate(`python/starters/${template}.py.hbs`, {
      name,
      parameters,
      hasOptional: parameters.some(({ required }) => !required),
      prefix: kind === "prompt" && `${name}: `,
      returnsText: kind !== "tool",
    });
  if (kind === "tool") {
    const code = PYTHON_TOOL_KINDS[toolKind];
    const annotations = { ...CAUTIOUS, ...(toolKind === "confirm" && { destructiveHint: true }) };
    const functionName = code.bodyNames?.includes(identifier) ? `${identifier}_tool` : identifier;
    return pythonTool({ ...feature, annotations }, functionName, { ...code, body });
  }
  refuseRenamed(kind, propertiesOf(inputSchema));
  const parameters = pythonParameters(inputSchema);
  const handler = pythonHandler({
    ...feature,
    decorator: `server.${kind}`,
    options: kind === "resource" ? [quote(uriOf(feature)), 'mime_type="application/json"'] : [],
    identifier,
    parameters,
    returns: "str",
    body: body(parameters),
  });
  return pythonModule(handler, { dumps: "json" });
}

/** The SDK maps a tool's parameters to other names, but not a resource's or a prompt's. */
function refuseRenamed(kind: FeatureKind, parameters: Property[]): void {
  const identifiers = pythonIdentifiers(parameters.map(({ name }) => name));
  for (const [index, { name }] of parameters.entries()) {
    if (name === identifiers[index]) continue;
    throw new UsageError(
      `A Python ${kind}'s parameter must be a snake_case name that Python does not reserve, and "${name}" is not.`,
      `Try ${identifiers[index]}.`,
    );
  }
}
