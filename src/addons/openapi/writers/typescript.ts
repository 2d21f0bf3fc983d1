import { renderTemplate } from "../../../draft/templates.ts";
import {
  present,
  typescriptObject,
  typescriptText,
  typescriptValue,
} from "../../../languages/typescript/literals.ts";
import { usesJsonSchema, zodArguments } from "../../../languages/typescript/zod.ts";
import { kebabCase } from "../../../util/case.ts";
import { quote } from "../../../util/quote.ts";
import type { Argument } from "../convert/endpoint.ts";
import { expectedValues } from "./expected-request.ts";
import {
  type ApiWriter,
  authOf,
  contentTypeOf,
  credentialArguments,
  holdsFiles,
  requestParts,
} from "./writer.ts";

type Entry = [key: string, code: string];

const object = (entries: Entry[]) =>
  typescriptObject(entries, { oneLine: entries.flat().join("  ").length < 70 });

const member = (name: string) =>
  /^[A-Za-z_$][\w$]*$/.test(name) ? `.${name}` : `[${quote(name)}]`;

function codeOf(one: Argument): string {
  const value = `input.${one.argument}`;
  if (holdsFiles(one)) return `upload(${value})`;
  if (!one.style) return value;
  return `styled(${value}, ${quote(one.style.style)}${one.style.explode ? ", { explode: true }" : ""})`;
}

export const typescriptWriter: ApiWriter = {
  moduleFile: (name) => `${kebabCase(name)}.ts`,

  module({ urlSetting, defaultUrl, credentials }) {
    const kinds = [...new Set(credentials.map(({ kind }) => kind))].sort();
    const entries = credentials.map(
      (one): Entry => [one.id, `${one.kind}(${credentialArguments(one, "??").join(", ")})`],
    );
    return renderTemplate("typescript/starters/api.ts.hbs", {
      kinds: kinds.join(", "),
      usesSettings: kinds.includes("clientCredentials"),
      urlSetting,
      defaultUrl,
      credentials: typescriptObject(entries),
    });
  },

  tool(tool, identifier, endpoint, api) {
    const { operation, body, server, scopes } = endpoint;
    const { named, fields, whole } = requestParts(endpoint, codeOf);
    const [auth, contentType] = [authOf(endpoint), contentTypeOf(endpoint)];
    const call = present({
      method: quote(operation.method),
      server: server && quote(server),
      path: quote(endpoint.path),
      ...Object.fromEntries(named.map(([part, entries]) => [part, object(entries)])),
      ...(body && { [body.kind]: whole ?? object(fields) }),
      contentType: contentType && quote(contentType),
      auth: auth && typescriptValue(auth),
      scopes: scopes.length > 0 && typescriptValue(scopes),
    });
    return renderTemplate("typescript/starters/api-tool.ts.hbs", {
      identifier,
      name: tool.name,
      title: tool.title,
      description: typescriptText(tool.description),
      schema: zodArguments(tool.inputSchema),
      annotations: typescriptValue(tool.annotations),
      module: this.moduleFile(api),
      usesJsonSchema: usesJsonSchema(tool.inputSchema),
      usesUpload: endpoint.arguments.some(holdsFiles),
      usesStyle: endpoint.arguments.some((one) => one.style && !holdsFiles(one)),
      hasInput: endpoint.arguments.length > 0,
      call: typescriptObject(call),
    });
  },

  test: (name, { operation }, expected) =>
    renderTemplate("typescript/starters/api-tool-test.ts.hbs", {
      name,
      title: `${name} sends ${operation.key}`,
      input: typescriptValue(expected.input),
      line: expected.line,
      values: expectedValues(expected).map((value) => ({ ...value, member: member(value.key) })),
      json: "json" in expected && typescriptValue(expected.json),
      contains: expected.contains,
    }),
};
