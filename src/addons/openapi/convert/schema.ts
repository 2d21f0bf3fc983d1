// A schema of any OpenAPI version -> one that every host takes: written out in place, with one
// type a value, `anyOf` as its only combinator, and a bounded size. Where it cannot say the same
// as the original it allows more, never less, since the API has the last word.

import { isClosed, type JsonSchema, optionsOf, propertiesOf } from "../../../schema/json-schema.ts";
import { type Fields, isFields } from "../../../util/json.ts";
import { fieldsOf, itemsOf, type OpenapiDocument } from "../read/document.ts";
import { UnusableError } from "../read/limits.ts";
import { constraintsOf, notesOn } from "./constraints.ts";
import { prose, sentences } from "./prose.ts";
import { anyOf, described, enumValuesOf, FILE, typeOfValue, typesOf } from "./shapes.ts";

/** Levels of nesting to try in turn, until the schema fits its budget. */
const DEPTHS = [8, 5, 4, 3, 2, 1];
/** About as many characters of JSON. */
const BUDGET = 12_000;
const LAST_BUDGET = 500_000;
const LONGEST_DESCRIPTION = 300;
const MOST_CHOICES = 100;
const ADDS_PROPERTIES = ["then", "else", "dependentSchemas", "unevaluatedProperties"];

interface Walk {
  document: OpenapiDocument;
  /** Binary strings this many levels down or less are files. */
  fileDepth: number;
  deepest: number;
  budget: number;
  /** The schemas that we are inside of, each as the parts that give it its structure. */
  ancestors: Fields[][];
}

class OverBudget extends Error {}

export function portableSchema(
  document: OpenapiDocument,
  schema: unknown,
  fileDepth = -1,
): JsonSchema {
  for (const deepest of DEPTHS) {
    const budget = deepest > 1 ? BUDGET : LAST_BUDGET;
    try {
      return convert({ document, fileDepth, deepest, budget, ancestors: [] }, [schema], 0);
    } catch (error) {
      if (!(error instanceof OverBudget)) throw error;
    }
  }
  throw new UnusableError("has a schema that is too large, even with nothing nested in it");
}

/** The schemas that all apply: these, what they refer to, and their `allOf`. The nearest is first. */
function partsOf(walk: Walk, schemas: unknown[]): Fields[] {
  // The loop also visits what it adds.
  const parts = new Set(schemas.filter(isFields));
  for (const part of parts) {
    const referred = typeof part.$ref === "string" ? walk.document.target(part.$ref) : undefined;
    const choices = choicesOf(part);
    for (const inner of [referred, ...itemsOf(part.allOf), choices.length === 1 && choices[0]]) {
      if (isFields(inner)) parts.add(inner);
    }
  }
  walk.budget -= parts.size;
  if (walk.budget < 0) throw new OverBudget();
  return [...parts];
}

const choicesOf = (part: Fields) => itemsOf(part.oneOf ?? part.anyOf);
const isUnion = (part: Fields) => choicesOf(part).length > 1;

function convert(
  walk: Walk,
  schemas: unknown[],
  depth: number,
  settled: Fields[] = [],
): JsonSchema {
  const parts = partsOf(walk, schemas);
  const merged: Fields = Object.assign({}, ...parts.toReversed());
  const text = prose(merged.description, LONGEST_DESCRIPTION);
  walk.budget -= 25 + text.length;

  const structure = parts.filter(
    (part) => part.properties || part.items || isFields(part.additionalProperties) || isUnion(part),
  );
  const isCircular =
    settled.length === 0 &&
    structure.length > 0 &&
    walk.ancestors.some(
      (above) =>
        above.length === structure.length && above.every((part) => structure.includes(part)),
    );
  const inner = {
    walk,
    parts,
    depth,
    isCut: isCircular || depth >= walk.deepest || walk.ancestors.length > 4 * walk.deepest,
  };
  const notes = notesOn(merged);
  if (isCircular) notes.push("Nests: it has the same shape as the value that it is part of");

  walk.ancestors.push(structure);
  const union = parts.find((part) => isUnion(part) && !settled.includes(part));
  const options = union
    ? unionOptions(inner, union, settled, merged, notes)
    : typesOf(merged).map((type) => ofType(inner, type, merged, notes));
  walk.ancestors.pop();

  const isNullable =
    merged.nullable === true ||
    merged["x-nullable"] === true ||
    [merged.type].flat().includes("null") ||
    (merged.type === undefined && itemsOf(merged.enum).includes(null));
  const isOnlyNull = merged.type === "null";
  if (isOnlyNull || (isNullable && options.length > 0)) options.push({ type: "null" });
  return described(anyOf(options), sentences(text, ...notes));
}

interface SchemaPosition {
  walk: Walk;
  parts: Fields[];
  depth: number;
  /** Whether it is too deep, or circular, so that its properties and items are left out. */
  isCut: boolean;
}

function unionOptions(
  position: SchemaPosition,
  union: Fields,
  settled: Fields[],
  merged: Fields,
  notes: string[],
) {
  const { walk, parts, depth, isCut } = position;
  const choices = choicesOf(union);
  if (isCut || settled.length > 2) return bareTypesOf(walk, choices, merged);
  const convertChoice = (...schemas: unknown[]) =>
    convert(walk, schemas, depth, [...settled, union]);
  if (!parts.some(({ properties }) => properties)) {
    // What stands beside the union holds for each choice, but is described once.
    const unsaid = { description: "", default: "", format: "", deprecated: false };
    const all = choices.map((choice) =>
      convertChoice(...partsOf(walk, [choice]), unsaid, ...parts),
    );
    // Under `anyOf`, one object may hold the properties of several choices.
    const mayMix = !union.oneOf && all.filter(({ properties }) => properties).length > 1;
    return mayMix ? all.map(opened) : all;
  }
  // An object with properties of its own stays one object, and each choice adds optional ones.
  const base = ofType(position, "object", merged, notes);
  const added = propertiesAddedBy(
    choices.map((choice) => convertChoice(choice)),
    parts,
  );
  const extra = Object.fromEntries([...added].map(([name, schemas]) => [name, anyOf(schemas)]));
  const whole = added.size > 0 ? { ...base, properties: { ...base.properties, ...extra } } : base;
  const isPartial =
    parts.filter(isUnion).length > 1 ||
    partsOf(walk, choices).some((part) => part.additionalProperties);
  return [isPartial ? opened(whole) : whole];
}

/** A tool refuses the names that an object does not list, so one that lists only some says so. */
const opened = (schema: JsonSchema): JsonSchema =>
  schema.properties ? { additionalProperties: true, ...schema } : schema;

/** Whether the document gives an object properties in a way that `membersOf` does not follow. */
function hasUnlistedMembers(parts: Fields[]): boolean {
  const [first, ...others] = parts.filter((part) => part.properties);
  const isBaseOfSubtypes = first?.discriminator && others.length === 0 && !parts.some(isUnion);
  return (
    !first ||
    Boolean(isBaseOfSubtypes) ||
    parts.some((part) => ADDS_PROPERTIES.some((keyword) => part[keyword]))
  );
}

/** For each property that only some choices declare, its schema in each of them. */
function propertiesAddedBy(choices: JsonSchema[], parts: Fields[]): Map<string, JsonSchema[]> {
  const added = new Map<string, JsonSchema[]>();
  const options = choices.flatMap(optionsOf);
  for (const { name, schema } of options.flatMap(propertiesOf)) {
    const isDeclared = parts.some((part) => Object.hasOwn(fieldsOf(part.properties), name));
    if (!isDeclared) added.set(name, [...(added.get(name) ?? []), schema]);
  }
  // A choice that takes unlisted names also takes another choice's property, with its own type.
  const open = options.filter((option) => option.type === "object" && !isClosed(option));
  for (const { properties = {}, additionalProperties: others } of open) {
    for (const [name, schemas] of added) {
      if (!Object.hasOwn(properties, name)) schemas.push(typeof others === "object" ? others : {});
    }
  }
  return added;
}

/** Only the type of each choice, or nothing if one of them allows any type. */
function bareTypesOf(walk: Walk, choices: unknown[], merged: Fields): JsonSchema[] {
  const kinds = choices.map((choice) => {
    const own = Object.assign({}, ...partsOf(walk, [choice]).toReversed());
    return own.type === "null" ? ["null"] : typesOf({ type: merged.type, ...own });
  });
  if (kinds.some((types) => types.length === 0)) return [];
  return kinds.flat().map((type) => (type === "array" ? { type, items: {} } : { type }));
}

function ofType(
  position: SchemaPosition,
  type: string,
  merged: Fields,
  notes: string[],
): JsonSchema {
  const { walk, depth, isCut } = position;
  const isBinary =
    merged.type === "file" ||
    merged.format === "binary" ||
    (merged.contentMediaType && !merged.contentEncoding);
  if (type === "string" && isBinary && depth <= walk.fileDepth) {
    notes.length = 0;
    return FILE;
  }
  // YAML reads the unquoted choices of a string as numbers or booleans.
  const choices = enumValuesOf(merged).map((value) =>
    merged.type === "string" ? String(value) : value,
  );
  const values = [...new Set(choices)].filter(
    (value) => typeOfValue(value) === type || typeof value === type,
  );
  if (values.length > MOST_CHOICES) {
    notes.push(
      `One of ${values.length} values, such as ${prose(values.slice(0, 3).join(", "), 80)}`,
    );
  } else if (values.length > 0 && !(type === "boolean" && values.length === 2)) {
    walk.budget -= values.join('","').length;
    return { type, enum: values };
  }
  const schema = { type, ...constraintsOf(type, merged, notes) };
  if (type === "object") return isCut ? { type } : { ...schema, ...membersOf(position) };
  return type === "array" ? { ...schema, items: itemSchemaOf(position, merged) } : schema;
}

function itemSchemaOf({ walk, parts, depth, isCut }: SchemaPosition, merged: Fields): JsonSchema {
  const isTuple = merged.prefixItems || Array.isArray(merged.items);
  const items = isTuple ? [] : parts.map((part) => part.items);
  // A list of scalars adds no depth, so its items are described even past the limit.
  const itemParts = partsOf(walk, items);
  const holdsLists = itemParts.some((part) => part.items);
  if (isCut && (holdsLists || itemParts.some(isUnion))) return {};
  const itemDepth = isCut ? Math.max(depth, walk.deepest) : depth + Number(holdsLists);
  return convert(walk, items, itemDepth);
}

function declaredProperties(parts: Fields[]) {
  const declared = new Map<string, unknown[]>();
  const required = new Set<string>();
  for (const part of parts) {
    for (const [name, schema] of Object.entries(fieldsOf(part.properties))) {
      declared.set(name, [schema, ...(declared.get(name) ?? [])]);
      if (fieldsOf(schema).required === true) required.add(name);
    }
    for (const name of itemsOf(part.required).filter((item) => typeof item === "string")) {
      required.add(name);
    }
  }
  return { declared, required };
}

function membersOf({ walk, parts, depth }: SchemaPosition): JsonSchema {
  const { declared, required } = declaredProperties(parts);
  const names = [...new Set([...declared.keys(), ...required])].filter((name) => {
    const schemas = declared.get(name) ?? [];
    return (
      !schemas.includes(false) && !partsOf(walk, schemas).some(({ readOnly }) => readOnly === true)
    );
  });
  const members: JsonSchema = {};
  if (names.length > 0) {
    members.properties = Object.fromEntries(
      names.map((name) => [name, convert(walk, declared.get(name) ?? [], depth + 1)]),
    );
  }
  if (names.some((name) => required.has(name))) {
    members.required = names.filter((name) => required.has(name));
  }
  const others = parts.find((part) => "additionalProperties" in part)?.additionalProperties;
  if (parts.some((part) => part.patternProperties)) members.additionalProperties = true;
  else if (others === false && !parts.some(isUnion)) members.additionalProperties = false;
  else if (others) {
    const schema = convert(walk, [others], depth + 1);
    members.additionalProperties = schema.type || schema.anyOf ? schema : true;
  }
  return hasUnlistedMembers(parts) ? opened(members) : members;
}
