import type { StandardSchemaWithJSON } from "@modelcontextprotocol/server";

/**
 * A schema for the SDK to list, without the forms that some hosts refuse or that only cost tokens.
 * It lets any value through: `defineTool` checks it, so that a refusal reads like any other failure.
 */
export function portable(schema: StandardSchemaWithJSON): StandardSchemaWithJSON {
  const standard = schema["~standard"];
  // Kept, since over HTTP the SDK asks for it again on every call.
  let listed: Record<string, unknown> | undefined;
  const input: typeof standard.jsonSchema.input = (options) =>
    (listed ??= tidy(structuredClone(standard.jsonSchema.input(options))));
  return {
    "~standard": {
      ...standard,
      validate: (value) => ({ value }),
      jsonSchema: { ...standard.jsonSchema, input },
    },
  };
}

function tidy(schema: Record<string, unknown>): Record<string, unknown> {
  const { type, properties, anyOf, items, additionalProperties: others } = schema;
  if (schema.minimum === Number.MIN_SAFE_INTEGER) delete schema.minimum;
  if (schema.maximum === Number.MAX_SAFE_INTEGER) delete schema.maximum;
  if (JSON.stringify(others) === "{}") schema.additionalProperties = true;
  if ("const" in schema) {
    schema.enum = [schema.const];
    delete schema.const;
  }
  if (Array.isArray(type) && !anyOf) {
    schema.anyOf = type.map((one) => ({ type: one }));
    delete schema.type;
  }
  for (const inner of [Object.values(properties ?? {}), anyOf, items, others].flat()) {
    if (inner && typeof inner === "object") tidy(inner as typeof schema);
  }
  return schema;
}
