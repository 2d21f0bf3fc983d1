/** The part of JSON Schema that every host takes. One with no type and no `anyOf` allows anything. */
export interface JsonSchema {
  type?: string;
  description?: string;
  enum?: (string | number | boolean)[];
  anyOf?: JsonSchema[];
  minimum?: number;
  maximum?: number;
  minLength?: number;
  maxLength?: number;
  pattern?: string;
  minItems?: number;
  maxItems?: number;
  uniqueItems?: boolean;
  minProperties?: number;
  maxProperties?: number;
  additionalProperties?: boolean | JsonSchema;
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

export const optionsOf = (schema: JsonSchema) => schema.anyOf ?? [schema];

export const isNullable = (schema: JsonSchema) =>
  optionsOf(schema).some(({ type }) => type === "null");

/** An object that lists its properties has no others, unless its schema says so. */
export const isClosed = (schema: JsonSchema) =>
  !(schema.additionalProperties ?? propertiesOf(schema).length === 0);

/** Whether it has a rule that neither zod nor pydantic both checks and lists. */
export function needsJsonSchema(schema: JsonSchema): boolean {
  return Boolean(schema.uniqueItems || schema.minProperties || schema.maxProperties);
}
