import { quote } from "../languages/quote.ts";
import { pythonIdentifiers } from "./identifiers.ts";
import { pythonText } from "./literals.ts";
import { type JsonSchema, propertiesOf } from "./schema.ts";

const SCALARS: Record<string, string> = {
  string: "str",
  number: "float",
  integer: "int",
  boolean: "bool",
};

export interface PythonParameter {
  /** On the wire. */
  name: string;
  identifier: string;
  required: boolean;
  /** As it stands in the signature. */
  code: string;
}

/** A function's parameters for an object's properties, with the required ones first. */
export function pythonParameters(schema: JsonSchema): PythonParameter[] {
  const properties = propertiesOf(schema).sort((a, b) => Number(b.required) - Number(a.required));
  const identifiers = pythonIdentifiers(properties.map(({ name }) => name));
  return properties.map(({ name, schema: inner, required }, index) => {
    const identifier = identifiers[index] as string;
    const field = [
      // With `alias`, the SDK would call the function by the wire's name too.
      identifier !== name && `validation_alias=${quote(name)}`,
      inner.description && `description=${pythonText(inner.description)}`,
    ].filter(Boolean);
    const type = `${pythonType(inner)}${required ? "" : " | None"}`;
    const annotation = field.length > 0 ? `Annotated[${type}, Field(${field.join(", ")})]` : type;
    return {
      name,
      identifier,
      required,
      code: `${identifier}: ${annotation}${required ? "" : " = None"}`,
    };
  });
}

function pythonType(schema: JsonSchema): string {
  if (schema.enum) return `Literal[${schema.enum.map(quote).join(", ")}]`;
  if (schema.type === "array" && schema.items) return `list[${pythonType(schema.items)}]`;
  const scalar = SCALARS[schema.type ?? ""];
  if (!scalar) throw new Error(`No pydantic form for the type ${schema.type}`);
  return scalar;
}
