/** The keywords of JSON Schema that say what kind of value is wanted. */
export interface Schema {
  $ref?: string;
  allOf?: unknown[];
  anyOf?: unknown[];
  oneOf?: unknown[];
  type?: string | string[];
  const?: unknown;
  enum?: unknown[];
  properties?: Record<string, unknown>;
  patternProperties?: Record<string, unknown>;
  additionalProperties?: unknown;
  required?: string[];
  prefixItems?: unknown[];
  items?: unknown;
}

export const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);

/** The forms that these schemas allow a value, each with one type and no reference or union. */
export function formsOf(schemas: unknown[], root: Schema): Schema[] {
  return [...new Set(schemas)].flatMap((schema) => (isObject(schema) ? expand(schema, root) : {}));
}

function expand(schema: Schema, root: Schema): Schema[] {
  const { $ref, allOf = [], anyOf, oneOf, ...own } = schema;
  if ("const" in own) own.enum = [own.const];
  const unions = [anyOf, oneOf, $ref ? [resolve($ref, root)] : undefined];
  let forms: Schema[] = [own.type].flat().map((type) => ({ ...own, type }));
  for (const union of [...unions, ...allOf.map((part) => [part])]) {
    if (union) forms = formsOf(union, root).flatMap((one) => forms.map((form) => merge(form, one)));
  }
  return forms;
}

function merge(first: Schema, second: Schema): Schema {
  const merged = { ...first, ...second, type: second.type ?? first.type };
  if (first.properties) merged.properties = { ...first.properties, ...second.properties };
  return { ...merged, required: [...(first.required ?? []), ...(second.required ?? [])] };
}

function resolve(reference: string, root: Schema): unknown {
  let target: unknown = root;
  for (const step of reference.split("/").slice(1)) {
    const key = step.replaceAll("~1", "/").replaceAll("~0", "~");
    target = isObject(target) ? target[key] : undefined;
  }
  return target;
}
