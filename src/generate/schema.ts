export interface JsonSchema {
  type?: string;
  description?: string;
  enum?: string[];
  items?: JsonSchema;
  properties?: Record<string, JsonSchema>;
  required?: string[];
}

export interface Property {
  name: string;
  schema: JsonSchema;
  required: boolean;
}

export function propertiesOf({ properties = {}, required = [] }: JsonSchema): Property[] {
  return Object.entries(properties).map(([name, schema]) => ({
    name,
    schema,
    required: required.includes(name),
  }));
}

/** A value that the schema accepts, for a generated test. */
export function exampleOf(schema: JsonSchema): unknown {
  if (schema.enum) return schema.enum[0];
  if (schema.type === "array") return [exampleOf(schema.items ?? {})];
  if (schema.type === "object") {
    return Object.fromEntries(
      propertiesOf(schema).map((property) => [property.name, exampleOf(property.schema)]),
    );
  }
  return { integer: 1, number: 1.5, boolean: true }[schema.type ?? ""] ?? "example";
}
