import type { StandardSchemaWithJSON } from "@modelcontextprotocol/server";

type Schema = Record<string, unknown>;

/**
 * A schema for the SDK to list, without the forms that some hosts refuse or that only cost tokens.
 * It lets any value through: `defineTool` checks it, so that a refusal reads like any other failure.
 */
export function portable(schema: StandardSchemaWithJSON, tool: string): StandardSchemaWithJSON {
  const standard = schema["~standard"];
  // Kept, since over HTTP the SDK asks for it again on every call.
  let listed: Schema | undefined;
  const input: typeof standard.jsonSchema.input = (options) => {
    try {
      listed ??= tidy(standard.jsonSchema.input(options));
      return listed;
    } catch (error) {
      throw new Error(`The inputSchema of ${tool} cannot be listed. ${error}`);
    }
  };
  return {
    "~standard": {
      ...standard,
      validate: (value) => ({ value }),
      jsonSchema: { ...standard.jsonSchema, input },
    },
  };
}

function tidy(original: Schema): Schema {
  const schema = { ...original };
  if (schema.minimum === Number.MIN_SAFE_INTEGER) delete schema.minimum;
  if (schema.maximum === Number.MAX_SAFE_INTEGER) delete schema.maximum;
  if (JSON.stringify(schema.additionalProperties) === "{}") schema.additionalProperties = true;
  if ("const" in schema) {
    schema.enum = [schema.const];
    delete schema.const;
  }
  if (Array.isArray(schema.type) && !schema.anyOf) {
    schema.anyOf = schema.type.map((type) => ({ type }));
    delete schema.type;
  }
  for (const key of ["anyOf", "items", "additionalProperties"]) {
    if (key in schema) schema[key] = tidyInner(schema[key]);
  }
  if (schema.properties) {
    const entries = Object.entries(schema.properties);
    schema.properties = Object.fromEntries(entries.map(([name, one]) => [name, tidyInner(one)]));
  }
  return schema;
}

function tidyInner(inner: unknown): unknown {
  if (Array.isArray(inner)) return inner.map(tidyInner);
  return inner && typeof inner === "object" ? tidy(inner as Schema) : inner;
}
