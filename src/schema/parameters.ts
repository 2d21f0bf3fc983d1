// A tool's parameters, read from a schema that may be anything.
import { type Fields, isFields, own } from "../util/json.ts";
import { referredTo } from "../util/json-pointer.ts";

/** More than any real schema has, and the end of a `$ref` that leads back to itself. */
const MOST_FORMS = 100;

export interface Parameter {
  name: string;
  required: boolean;
  description?: string;
  default?: unknown;
  /** Each schema that a value may match, with references followed and one type apiece. */
  forms: Fields[];
  /** The same for the items of a list. */
  itemForms: Fields[];
}

const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);

function formsOf(schema: unknown, root: unknown): Fields[] {
  const forms: Fields[] = [];
  const pending = [schema];
  for (const one of pending) {
    if (!isFields(one) || pending.length > MOST_FORMS) continue;
    const { $ref, anyOf, oneOf, allOf, ...rest } = one;
    const inner = [anyOf, oneOf, allOf].flatMap(listOf);
    if (typeof $ref === "string") inner.push(referredTo($ref, root));
    if (inner.length > 0 && rest.type === undefined)
      pending.push(...inner.slice(0, MOST_FORMS / 2));
    else forms.push(...[rest.type].flat().map((type) => ({ ...rest, type })));
  }
  return forms;
}

export function parameterOf(name: string, schema: unknown, root: unknown): Parameter {
  const forms = formsOf(schema, root);
  const description = [schema, ...forms].map((one) => own(one, "description")).find(Boolean);
  return {
    name,
    required: listOf(own(root, "required")).includes(name),
    description: typeof description === "string" ? description : undefined,
    default: own(schema, "default"),
    forms,
    itemForms: forms.flatMap(({ items }) => formsOf(items, root)),
  };
}

export function parametersOf(inputSchema: unknown, root = inputSchema): Parameter[] {
  const properties = own(inputSchema, "properties");
  return Object.entries(isFields(properties) ? properties : {}).map(([name, schema]) => ({
    ...parameterOf(name, schema, root),
    required: listOf(own(inputSchema, "required")).includes(name),
  }));
}

/** The only values that a form allows, if it names them. */
export const choicesOf = (form: Fields) => ("const" in form ? [form.const] : listOf(form.enum));

/** As in `string`, `"F" | "C"` or `number[]`. */
export function typeName(forms: Fields[], itemForms: Fields[] = []): string {
  const names = forms.flatMap((form) => {
    if (choicesOf(form).length > 0) return choicesOf(form).map((value) => JSON.stringify(value));
    if (form.type !== "array") return typeof form.type === "string" ? form.type : "any";
    const item = typeName(itemForms);
    return item.includes(" | ") ? `(${item})[]` : `${item}[]`;
  });
  return [...new Set(names)].join(" | ") || "any";
}

/** The fields of a parameter that is an object or a list of objects. */
export function fieldsWithin({ forms, itemForms }: Parameter, root: unknown): Parameter[] {
  return [...forms, ...itemForms].flatMap((form) => parametersOf(form, root));
}

/** A prompt's arguments, which are all text, as an input schema. */
export function promptSchema(prompt: Fields): Fields {
  const all = listOf(prompt.arguments).filter(isFields);
  return {
    type: "object",
    properties: Object.fromEntries(
      all.map(({ name, description }) => [name, { type: "string", description }]),
    ),
    required: all.filter(({ required }) => required).map(({ name }) => name),
  };
}
