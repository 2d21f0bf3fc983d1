import {
  isClosed,
  type JsonSchema,
  needsJsonSchema,
  propertiesOf,
} from "../../schema/json-schema.ts";
import { typescriptObject, typescriptText, typescriptValue } from "./literals.ts";

const SCALARS: Record<string, string> = {
  string: "z.string()",
  number: "z.number()",
  integer: "z.int()",
  boolean: "z.boolean()",
  null: "z.null()",
};

/** The object of a tool's arguments. `defineTool` refuses the names that it does not list. */
export function zodArguments(schema: JsonSchema): string {
  return `z.object(${shapeOf(schema)})`;
}

/** Whether the code for this schema calls the project's `jsonSchema`. */
export function usesJsonSchema(schema: JsonSchema | boolean | undefined): boolean {
  if (typeof schema !== "object") return false;
  const { items, additionalProperties, anyOf = [] } = schema;
  const inner = [
    items,
    additionalProperties,
    ...anyOf,
    ...ownProperties(schema).map((one) => one.schema),
  ];
  return needsJsonSchema(schema) || inner.some(usesJsonSchema);
}

function zodExpression({ description, ...schema }: JsonSchema, required = true): string {
  const described = description ? `.describe(${typescriptText(description)})` : "";
  return `${zodType(schema)}${required ? "" : ".optional()"}${described}`;
}

function zodType(schema: JsonSchema): string {
  if (needsJsonSchema(schema)) return `jsonSchema(${typescriptValue(schema)})`;
  if (schema.anyOf) return zodUnion(schema.anyOf);
  if (schema.enum) {
    return `z.${schema.type === "string" ? "enum" : "literal"}(${typescriptValue(schema.enum)})`;
  }
  if (schema.type === "object") return zodObject(schema);
  const least = schema.minimum ?? schema.minLength ?? schema.minItems;
  const most = schema.maximum ?? schema.maxLength ?? schema.maxItems;
  return [
    schema.type === "array"
      ? `z.array(${zodExpression(schema.items ?? {})})`
      : (SCALARS[schema.type ?? ""] ?? "z.unknown()"),
    least === undefined ? "" : `.min(${least})`,
    most === undefined ? "" : `.max(${most})`,
    schema.pattern ? `.regex(${new RegExp(schema.pattern, "u")})` : "",
  ].join("");
}

function zodUnion(anyOf: JsonSchema[]): string {
  const options = anyOf.filter(({ type }) => type !== "null").map((one) => zodExpression(one));
  const union = options.length === 1 ? options.join("") : `z.union([${options.join(", ")}])`;
  return options.length < anyOf.length ? `${union}.nullable()` : union;
}

function zodObject(schema: JsonSchema): string {
  const others = schema.additionalProperties;
  const shape = shapeOf(schema);
  if (ownProperties(schema).length < propertiesOf(schema).length) return `z.looseObject(${shape})`;
  // z.record would be listed with `propertyNames`, which some hosts refuse.
  if (typeof others === "object") return `z.object(${shape}).catchall(${zodExpression(others)})`;
  return `z.${isClosed(schema) ? "strictObject" : "looseObject"}(${shape})`;
}

/** zod would find `constructor` and the like on every object, given or not. */
const ownProperties = (schema: JsonSchema) =>
  propertiesOf(schema).filter(({ name }) => !(name in Object.prototype));

function shapeOf(schema: JsonSchema): string {
  return typescriptObject(
    ownProperties(schema).map(({ name, schema, required }) => [
      name,
      zodExpression(schema, required),
    ]),
  );
}
