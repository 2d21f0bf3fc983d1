import { typescriptObject, typescriptText, typescriptValue } from "./literals.ts";
import { type JsonSchema, propertiesOf } from "./schema.ts";

const SCALARS: Record<string, string> = {
  string: "z.string()",
  number: "z.number()",
  integer: "z.int()",
  boolean: "z.boolean()",
};

export function zodExpression(schema: JsonSchema, required = true): string {
  const described = schema.description ? `.describe(${typescriptText(schema.description)})` : "";
  return `${zodType(schema)}${required ? "" : ".optional()"}${described}`;
}

function zodType(schema: JsonSchema): string {
  if (schema.enum) return `z.enum(${typescriptValue(schema.enum)})`;
  if (schema.type === "array" && schema.items) return `z.array(${zodExpression(schema.items)})`;
  if (schema.type === "object") {
    const shape = propertiesOf(schema).map(
      ({ name, schema: inner, required }): [string, string] => [
        name,
        zodExpression(inner, required),
      ],
    );
    return `z.object(${typescriptObject(shape)})`;
  }
  const scalar = SCALARS[schema.type ?? ""];
  if (!scalar) throw new Error(`No zod form for the type ${schema.type}`);
  return scalar;
}
