import { renderTemplate } from "../../../draft/templates.ts";
import { pythonValue } from "../../../languages/python/literals.ts";
import { pythonModule, pythonTool } from "../../../languages/python/module.ts";
import { pascalCase } from "../../../util/case.ts";
import { quote } from "../../../util/quote.ts";
import { indent } from "../../../util/text.ts";
import type { Argument, Endpoint } from "../convert/endpoint.ts";
import { expectedValues } from "./expected-request.ts";
import {
  type ApiWriter,
  authOf,
  contentTypeOf,
  credentialArguments,
  holdsFiles,
  requestParts,
} from "./writer.ts";

const from = (module: string, names: string) =>
  Object.fromEntries(names.split(" ").map((name) => [name, module]));

const MODULE_IMPORTS = {
  ...from("..rest.credentials", "ApiKey Basic Bearer ClientCredentials"),
  Api: "..rest.client",
  settings: "..settings",
};

const TOOL_IMPORTS = {
  ...from("..rest.body", "form_body json_body multipart_body raw_body upload"),
  CallToolResult: "mcp.types",
  Styled: "..rest.encode",
};

/** On one line if that is short, and else one item a line. */
function enclosed(opening: string, items: string[], closing: string): string {
  const line = opening + items.join(", ") + closing;
  if (line.length <= 80 && !line.includes("\n")) return line;
  return `${opening}\n${indent(items.join(",\n"), 4)},\n${closing}`;
}

const dict = (entries: [string, string][]) =>
  enclosed(
    "{",
    entries.map(([key, code]) => `${quote(key)}: ${code}`),
    "}",
  );

function callCode(endpoint: Endpoint, identifiers: Map<string, string>): string {
  const { operation, body, server, scopes } = endpoint;
  const codeOf = (one: Argument) => {
    const value = identifiers.get(one.argument) as string;
    if (holdsFiles(one)) return `upload(${value})`;
    if (!one.style) return value;
    return `Styled(${value}, ${quote(one.style.style)}${one.style.explode ? ", explode=True" : ""})`;
  };
  const { named, fields, whole } = requestParts(endpoint, codeOf);
  const [auth, contentType] = [authOf(endpoint), contentTypeOf(endpoint)];
  const content = [whole ?? dict(fields), ...(contentType ? [quote(contentType)] : [])];
  const options = [
    quote(operation.method),
    quote(endpoint.path),
    server && `server=${quote(server)}`,
    ...named.map(([part, entries]) => `${part}=${dict(entries)}`),
    body && `body=${body.kind}_body(${content.join(", ")})`,
    auth && `auth=${pythonValue(auth)}`,
    scopes.length > 0 && `scopes=${pythonValue(scopes)}`,
  ];
  return enclosed(
    "return await api.call(",
    options.filter((option): option is string => Boolean(option)),
    ")",
  );
}

export const pythonWriter: ApiWriter = {
  // The ending keeps it from being a keyword.
  moduleFile: (name) => `${name}_api.py`,

  module({ urlSetting, defaultUrl, credentials }) {
    const options = [
      `url_setting=${quote(urlSetting)}`,
      ...(defaultUrl ? [`default_url=${quote(defaultUrl)}`] : []),
      `credentials=${dict(credentials.map((one) => [one.id, enclosed(`${pascalCase(one.kind)}(`, credentialArguments(one, "or"), ")")]))}`,
    ];
    return pythonModule(enclosed("api = Api(", options, ")"), MODULE_IMPORTS);
  },

  tool(tool, identifier, endpoint, api) {
    const inBody = endpoint.arguments.filter((one) => one.in === "field" || one.in === "body");
    return pythonTool(tool, identifier, {
      imports: {
        ...TOOL_IMPORTS,
        api: `..apis.${pythonWriter.moduleFile(api).replace(/\.py$/, "")}`,
      },
      returns: "CallToolResult",
      omittable: endpoint.body?.kind === "json" ? inBody.map(({ argument }) => argument) : [],
      body: (parameters) =>
        callCode(endpoint, new Map(parameters.map(({ name, identifier }) => [name, identifier]))),
    });
  },

  test: (name, _, expected) =>
    renderTemplate("python/starters/api-tool-test.py.hbs", {
      name,
      input: pythonValue(expected.input),
      line: expected.line,
      values: expectedValues(expected),
      json: "json" in expected && comparison(expected.json),
      contains: expected.contains,
    }),
};

const comparison = (value: unknown) =>
  `${value === null || typeof value === "boolean" ? "is" : "=="} ${pythonValue(value)}`;
