import { present, typescriptObject, typescriptValue } from "../../../generate/literals.ts";
import { typescriptTool } from "../../../generate/tool.ts";
import { kebabCase } from "../../../util/case.ts";
import { quote } from "../../../util/quote.ts";
import { indent } from "../../../util/text.ts";
import type { Argument } from "../convert/endpoint.ts";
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
    const definition = present({
      urlSetting: quote(urlSetting),
      defaultUrl: defaultUrl && quote(defaultUrl),
      credentials: typescriptObject(
        credentials.map((one) => [
          one.id,
          `${one.kind}(${credentialArguments(one, "??").join(", ")})`,
        ]),
      ),
    });
    return [
      'import { defineApi } from "../rest/client.ts";\n',
      kinds.length > 0 ? `import { ${kinds.join(", ")} } from "../rest/credentials.ts";\n` : "",
      kinds.includes("clientCredentials") ? 'import { settings } from "../settings.ts";\n' : "",
      `\nexport const api = defineApi(${typescriptObject(definition)});\n`,
    ].join("");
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
    const input = endpoint.arguments.length > 0 ? "input" : "_";
    const isStyled = endpoint.arguments.some((one) => one.style && !holdsFiles(one));
    return typescriptTool(tool, identifier, {
      imports: [
        `import { api } from "../apis/${typescriptWriter.moduleFile(api)}";`,
        ...(endpoint.arguments.some(holdsFiles)
          ? ['import { upload } from "../rest/body.ts";']
          : []),
        ...(isStyled ? ['import { styled } from "../rest/encode.ts";'] : []),
      ],
      run: `run: (${input}, context) =>\n${indent(`api.call(context, ${typescriptObject(call)})`, 2)}`,
    });
  },

  test(name, { operation }, expected) {
    const lines = [
      `const request = await requestOf(t, ${quote(name)}, ${typescriptValue(expected.input)});`,
      `assert.equal(request.line, ${quote(expected.line)});`,
      ...(["query", "headers"] as const).flatMap((part) =>
        expected[part].map(
          ([key, text]) => `assert.equal(request.${part}${member(key)}, ${quote(text)});`,
        ),
      ),
      ...("json" in expected
        ? [`assert.deepEqual(JSON.parse(request.body), ${typescriptValue(expected.json)});`]
        : []),
      ...expected.contains.map((text) => `assert.ok(request.body.includes(${quote(text)}));`),
    ];
    return [
      'import assert from "node:assert/strict";',
      'import { test } from "node:test";',
      'import { requestOf } from "./mock-api.ts";\n',
      `test(${quote(`${name} sends ${operation.key}`)}, async (t) => {`,
      indent(lines.join("\n"), 2),
      "});\n",
    ].join("\n");
  },
};
