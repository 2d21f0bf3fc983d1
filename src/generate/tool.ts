import type { ToolAnnotations } from "@modelcontextprotocol/client";
import { type Imports, pythonHandler, pythonModule } from "../languages/python/module.ts";
import { type PythonParameter, pythonParameters } from "../languages/python/pydantic.ts";
import { usesJsonSchema, zodArguments } from "../languages/typescript/zod.ts";
import type { JsonSchema } from "../schema/json-schema.ts";
import { snakeCase } from "../util/case.ts";
import { quote } from "../util/quote.ts";
import { indent } from "../util/text.ts";
import {
  present,
  pythonValue,
  typescriptObject,
  typescriptText,
  typescriptValue,
} from "./literals.ts";

/** A tool in no language's particular form. */
export interface ToolDescription {
  name: string;
  title?: string;
  description: string;
  inputSchema: JsonSchema;
  annotations: ToolAnnotations;
}

export interface TypescriptCode {
  /** Lines that import the project's own modules. */
  imports?: string[];
  outputSchema?: string;
  /** The whole `run` method. */
  run: string;
}

export interface PythonCode {
  imports?: Imports;
  returns: string;
  /** Optional parameters whose absence the body must tell from null. */
  omittable?: string[];
  body(parameters: PythonParameter[]): string;
}

export function typescriptTool(
  tool: ToolDescription,
  identifier: string,
  code: TypescriptCode,
): string {
  const fields = present({
    name: quote(tool.name),
    title: tool.title && quote(tool.title),
    description: typescriptText(tool.description),
    inputSchema: zodArguments(tool.inputSchema),
    outputSchema: code.outputSchema,
    annotations: typescriptValue(tool.annotations),
  });
  const definition = typescriptObject(fields).replace(/\}$/, () => `${indent(code.run, 2)},\n}`);
  const imports = [
    'import * as z from "zod";',
    ...[
      ...(code.imports ?? []),
      ...(usesJsonSchema(tool.inputSchema)
        ? ['import { jsonSchema } from "../json-schema.ts";']
        : []),
      'import { defineTool } from "../tool.ts";',
    ].sort((a, b) => (a.replace(/.* from /, "") < b.replace(/.* from /, "") ? -1 : 1)),
  ];
  return `${imports.join("\n")}\n\nexport const ${identifier} = defineTool(${definition});\n`;
}

export function pythonTool(tool: ToolDescription, identifier: string, code: PythonCode): string {
  const classes = new Map<string, string>();
  const parameters = pythonParameters(tool.inputSchema, classes, code.omittable);
  const hints = Object.entries(tool.annotations).map(
    ([hint, value]) => `${snakeCase(hint)}=${pythonValue(value)}`,
  );
  const handler = pythonHandler({
    ...tool,
    decorator: "server.tool",
    options: [
      ...(tool.title ? [`title=${quote(tool.title)}`] : []),
      `annotations=ToolAnnotations(${hints.join(", ")})`,
    ],
    identifier,
    parameters,
    returns: code.returns,
    body: code.body(parameters),
  });
  return pythonModule([...classes.values(), handler].join("\n\n\n"), code.imports);
}
