import {
  isClosed,
  isNullable,
  type JsonSchema,
  needsJsonSchema,
  propertiesOf,
} from "../../schema/json-schema.ts";
import { pascalCase } from "../../util/case.ts";
import { quote } from "../../util/quote.ts";
import { indent } from "../../util/text.ts";
import { isPythonField, pythonIdentifiers } from "./identifiers.ts";
import { pythonText, pythonValue } from "./literals.ts";

const SCALARS: Record<string, string> = {
  string: "str",
  number: "float",
  integer: "int",
  boolean: "bool",
  null: "None",
};

/** What a module has imported, or Python has, under a name that a class could be given. */
const TAKEN =
  /^(Annotated|Any|CallToolResult|False|Field|JsonSchema|Literal|None|NotRequired|Styled|ToolAnnotations|True|TypedDict|[IO])$/;

export interface PythonParameter {
  /** On the wire. */
  name: string;
  identifier: string;
  required: boolean;
  /** As it stands in the signature. */
  code: string;
}

/** The code of each nested object's class, by its name. Each comes after those that it uses. */
type Classes = Map<string, string>;

/** A function's parameters for an object's properties, with the required ones first. */
export function pythonParameters(
  schema: JsonSchema,
  classes: Classes = new Map(),
  omittable: string[] = [],
  namesInUse: string[] = [],
): PythonParameter[] {
  const properties = propertiesOf(schema).sort((a, b) => Number(b.required) - Number(a.required));
  const identifiers = pythonIdentifiers(
    properties.map(({ name }) => name),
    namesInUse,
  );
  const omitted = new Set(omittable);
  return properties.map(({ name, schema: inner, required }, index) => {
    const identifier = identifiers[index] as string;
    const unset = omitted.has(name) ? " = OMITTED" : " = None";
    const fallback = required ? "" : unset;
    const type = annotation(inner, name, classes, {
      // With `alias`, the SDK would call the function by the wire's name too.
      field: identifier === name ? [] : [`validation_alias=${quote(name)}`],
      orNone: fallback === " = None" && !isNullable(inner),
    });
    return { name, identifier, required, code: `${identifier}: ${type}${fallback}` };
  });
}

function annotation(
  { description, ...schema }: JsonSchema,
  name: string,
  classes: Classes,
  { field = [] as string[], orNone = false } = {},
): string {
  const isExact = isExactInPydantic(schema);
  const type = isExact ? pythonType(schema, name, classes) : "Any";
  const options = [
    ...field,
    ...(isExact ? limitsOf(schema) : []),
    ...(description ? [`description=${pythonText(description)}`] : []),
  ];
  const parts = [
    orNone && type !== "Any" ? `${type} | None` : type,
    ...(isExact ? [] : [`JsonSchema(${pythonValue(schema)})`]),
    ...(options.length > 0 ? [`Field(${options.join(", ")})`] : []),
  ];
  return parts.length > 1 ? `Annotated[${parts.join(", ")}]` : parts.join("");
}

function isExactInPydantic(schema: JsonSchema): boolean {
  const names = Object.keys(schema.properties ?? {});
  return (
    !needsJsonSchema(schema) &&
    // Literal takes no float.
    !(schema.type === "number" && schema.enum) &&
    names.every(isPythonField) &&
    (names.length > 0
      ? typeof schema.additionalProperties !== "object"
      : schema.additionalProperties !== false)
  );
}

function limitsOf(schema: JsonSchema): string[] {
  return Object.entries({
    ge: schema.minimum,
    le: schema.maximum,
    min_length: schema.minLength ?? schema.minItems,
    max_length: schema.maxLength ?? schema.maxItems,
    pattern:
      schema.pattern &&
      (schema.pattern.includes('"') ? quote(schema.pattern) : `r"${schema.pattern}"`),
  }).flatMap(([option, value]) => (value === undefined ? [] : `${option}=${value}`));
}

function pythonType(schema: JsonSchema, name: string, classes: Classes): string {
  const inner = (part: JsonSchema, suffix = "") => annotation(part, name + suffix, classes);
  if (schema.anyOf) {
    const isNull = ({ type }: JsonSchema) => Number(type === "null");
    const options = schema.anyOf.toSorted((a, b) => isNull(a) - isNull(b));
    return [...new Set(options.map((one) => (isNull(one) ? "None" : inner(one))))].join(" | ");
  }
  if (schema.enum) return `Literal[${schema.enum.map(pythonValue).join(", ")}]`;
  if (schema.type === "array") return `list[${inner(schema.items ?? {}, " item")}]`;
  if (schema.type !== "object") return SCALARS[schema.type ?? ""] ?? "Any";
  if (propertiesOf(schema).length > 0) return typedDict(schema, name, classes);
  const others = schema.additionalProperties;
  return `dict[str, ${inner(typeof others === "object" ? others : {}, " value")}]`;
}

/** Not a `BaseModel`, so that the value stays the dict that was sent, with no key added or lost. */
function typedDict(schema: JsonSchema, name: string, classes: Classes): string {
  const fields = propertiesOf(schema).map((property) => {
    const type = annotation(property.schema, property.name, classes);
    return `${property.name}: ${property.required ? type : `NotRequired[${type}]`}`;
  });
  const extra = isClosed(schema) ? "forbid" : "allow";
  const stem = pascalCase(name).replace(/^(?![A-Z])/, "Value");
  for (let count = 1; ; count++) {
    const className = count === 1 ? stem : `${stem}${count}`;
    const code = `@with_config(extra="${extra}")\nclass ${className}(TypedDict):\n${indent(fields.join("\n"), 4)}`;
    if (TAKEN.test(className) || (classes.get(className) ?? code) !== code) continue;
    classes.set(className, code);
    return className;
  }
}
