// Finds the changes to a JSON Schema that break callers. An input may only accept more, and an
// output may only promise more. A keyword that is not understood here must stay as it is.

import { type Fields, isFields, own, sameData } from "../util/json.ts";
import { referredTo } from "../util/json-pointer.ts";

export interface Problem {
  /** From the schema's root to the field, where `[]` is an item of a list. */
  path: string[];
  what: string;
}

/** Bounds the work where many references lead to one schema. */
const MOST_PROBLEMS = 50;
const MOST_FORMS = 1000;

const NOTES = ["title", "description", "default", "examples", "deprecated", "$comment", "$schema"];
const DEFINITIONS = ["$defs", "definitions"];
const LOWER_BOUNDS = ["minimum", "exclusiveMinimum", "minLength", "minItems", "minProperties"];
const UPPER_BOUNDS = ["maximum", "exclusiveMaximum", "maxLength", "maxItems", "maxProperties"];
/** Each only forbids values, so a schema without it accepts more. */
const RESTRICTIONS = ["pattern", "format", "multipleOf", "uniqueItems", "propertyNames"];
const STRUCTURE = [
  "type",
  "enum",
  "const",
  "properties",
  "required",
  "additionalProperties",
  "items",
];
/** Their keys are names, which may be the same as a keyword. */
const NAMED_SCHEMAS = ["properties", "patternProperties", "dependentSchemas"];

const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);
const fieldsOf = (value: unknown): Fields => (isFields(value) ? value : {});
const keysOf = (a: Fields, b: Fields) => [...new Set([...Object.keys(a), ...Object.keys(b)])];
const isNote = (key: string) =>
  NOTES.includes(key) || DEFINITIONS.includes(key) || key.startsWith("x-");
const here = (what: string): Problem[] => [{ path: [], what }];
const below = (step: string, problems: Problem[]) =>
  problems.map(({ path, what }) => ({ path: [step, ...path], what }));
const valuesOf = (form: Fields) =>
  "const" in form ? [form.const] : (form.enum as unknown[] | undefined);

/** The alternatives that a schema allows, with references followed and one type apiece. */
function formsOf(schema: unknown, root: unknown): Fields[] {
  const forms: Fields[] = [];
  const pending = schema === false ? [] : [fieldsOf(schema)];
  for (const one of pending) {
    const alternatives = pending.length < MOST_FORMS ? expand(one, root) : undefined;
    if (alternatives) pending.push(...alternatives);
    else forms.push(one);
  }
  return forms;
}

function expand(schema: Fields, root: unknown): Fields[] | undefined {
  if (Array.isArray(schema.type)) return schema.type.map((type) => ({ ...schema, type }));
  const keyword = typeof schema.$ref === "string" ? "$ref" : "anyOf";
  const { [keyword]: value, ...rest } = schema;
  const inner = typeof value === "string" ? [referredTo(value, root)] : value;
  if (!Array.isArray(inner) || !inner.every(isFields)) return undefined;
  // Where both have a keyword, merging would lose one of the two.
  const clashes = (key: string) =>
    !isNote(key) && inner.some((one) => key in one && !sameData(one[key], rest[key]));
  return Object.keys(rest).some(clashes) ? undefined : inner.map((one) => ({ ...rest, ...one }));
}

/** Remembers each pair's answer. A pair that is reached again through itself counts as `assumed`. */
function memoized<Answer>(assumed: Answer, work: (old: unknown, now: unknown) => Answer) {
  const answers = new Map<unknown, Map<unknown, Answer>>();
  return (old: unknown, now: unknown): Answer => {
    const known = answers.get(old) ?? new Map<unknown, Answer>();
    answers.set(old, known);
    if (!known.has(now)) known.set(now, assumed).set(now, work(old, now));
    return known.get(now) as Answer;
  };
}

class Comparison {
  readonly #isInput: boolean;
  readonly #oldRoot: unknown;
  readonly #newRoot: unknown;

  constructor(isInput: boolean, oldRoot: unknown, newRoot: unknown) {
    this.#isInput = isInput;
    this.#oldRoot = oldRoot;
    this.#newRoot = newRoot;
  }

  /** The side whose values are sent, then the side that must accept them. It is its own inverse. */
  #orient<Side>(old: Side, now: Side): [Side, Side] {
    return this.#isInput ? [old, now] : [now, old];
  }

  readonly schemas = memoized<Problem[]>([], (old, now) => {
    const forms = [formsOf(old, this.#oldRoot), formsOf(now, this.#newRoot)] as const;
    const [sent, accepted] = this.#orient(...forms);
    const problems = sent.flatMap((form) => {
      const attempts = accepted
        .filter(
          ({ type }) =>
            type === undefined ||
            type === form.type ||
            (type === "number" && form.type === "integer"),
        )
        .map((other) => this.#forms(...this.#orient(form, other)));
      const [best] = attempts.sort((a, b) => a.length - b.length);
      return best ?? here(`changed type from ${typeText(forms[0])} to ${typeText(forms[1])}`);
    });
    const distinct = new Map(problems.map((problem) => [JSON.stringify(problem), problem]));
    return [...distinct.values()].slice(0, MOST_PROBLEMS);
  });

  #forms(old: Fields, now: Fields): Problem[] {
    const [, accepted] = this.#orient(old, now);
    if (!this.#isInput && Object.keys(accepted).every(isNote)) return [];
    const keywords = keysOf(old, now)
      .filter((key) => !isNote(key) && !STRUCTURE.includes(key) && !this.#allows(key, old, now))
      .flatMap((key) => here(keywordChange(key, old[key], now[key])));
    return [
      ...this.#values(old, now),
      ...keywords,
      ...keysOf(namesIn(old), namesIn(now)).flatMap((name) =>
        below(name, this.#field(name, old, now)),
      ),
      ...this.#otherFields(old, now),
      ...this.#items(old.items, now.items),
    ];
  }

  #allows(key: string, old: Fields, now: Fields): boolean {
    const [sent, accepted] = this.#orient(old[key], now[key]);
    const isBound = LOWER_BOUNDS.includes(key) || UPPER_BOUNDS.includes(key);
    if (accepted === undefined && (isBound || RESTRICTIONS.includes(key))) return true;
    if (isBound && typeof sent === "number" && typeof accepted === "number")
      return LOWER_BOUNDS.includes(key) ? accepted <= sent : accepted >= sent;
    if (key === "$ref") return this.#same({ $ref: old.$ref }, { $ref: now.$ref });
    return this.#same(old[key], now[key]);
  }

  #values(old: Fields, now: Fields): Problem[] {
    const [sent, accepted] = this.#orient(valuesOf(old), valuesOf(now));
    if (!accepted) return [];
    if (!sent) return here(`is ${this.#isInput ? "now" : "no longer"} limited to a list of values`);
    const spelt = (values: unknown) => listOf(values).map((value) => JSON.stringify(value));
    const allowed = new Set(spelt(accepted));
    const refused = spelt(sent).filter((value) => !allowed.has(value));
    if (refused.length === 0) return [];
    return here(`${this.#isInput ? "no longer takes" : "may now be"} ${refused.join(", ")}`);
  }

  #field(name: string, old: Fields, now: Fields): Problem[] {
    const [before, after] = [own(old.properties, name), own(now.properties, name)];
    if (before !== undefined && after === undefined) return here("was removed");
    const [isSent, isNeeded] = this.#orient(old, now).map(({ required }) =>
      listOf(required).includes(name),
    );
    const need =
      isNeeded && !isSent ? here(this.#isInput ? "is now required" : "may now be missing") : [];
    if (before !== undefined) return [...need, ...this.schemas(before, after)];
    if (old.additionalProperties === false && !this.#isInput)
      return here("was added, and the old schema allows no other fields");
    const others = isFields(old.additionalProperties)
      ? this.schemas(old.additionalProperties, after)
      : [];
    return [...need, ...others];
  }

  #otherFields(old: Fields, now: Fields): Problem[] {
    const [sent, accepted] = this.#orient(old.additionalProperties, now.additionalProperties);
    if (sent === false || accepted === undefined) return [];
    if (accepted === false)
      return here(`${this.#isInput ? "no longer takes" : "may now have"} other fields`);
    return below("*", this.schemas(old.additionalProperties, now.additionalProperties));
  }

  #items(old: unknown, now: unknown): Problem[] {
    if (old === undefined && now === undefined) return [];
    if (!Array.isArray(old) && !Array.isArray(now)) return below("[]", this.schemas(old, now));
    return this.#same(old, now) ? [] : here(keywordChange("items", old, now));
  }

  /** Equality, but for notes, with references followed. */
  readonly #same = memoized(true, (old, now): boolean => {
    if (Array.isArray(old) && Array.isArray(now))
      return old.length === now.length && old.every((item, index) => this.#same(item, now[index]));
    if (!isFields(old) || !isFields(now)) return old === now;
    return keysOf(old, now).every(
      (key) => isNote(key) || this.#sameKeyword(key, old[key], now[key]),
    );
  });

  #sameKeyword(key: string, old: unknown, now: unknown): boolean {
    if (key === "$ref" && typeof old === "string" && typeof now === "string")
      return this.#same(
        referredTo(old, this.#oldRoot) ?? old,
        referredTo(now, this.#newRoot) ?? now,
      );
    if (key === "const" || key === "enum") return sameData(old, now);
    if (!NAMED_SCHEMAS.includes(key)) return this.#same(old, now);
    return keysOf(fieldsOf(old), fieldsOf(now)).every((name) =>
      this.#same(own(old, name), own(now, name)),
    );
  }
}

/** A name may be required without being described. */
function namesIn({ properties, required }: Fields): Fields {
  return {
    ...fieldsOf(properties),
    ...Object.fromEntries(listOf(required).map((name) => [name, true])),
  };
}

function typeText(forms: Fields[]): string {
  return [...new Set(forms.map(({ type }) => String(type ?? "any")))].join(" | ") || "nothing";
}

function keywordChange(key: string, old: unknown, now: unknown): string {
  if (typeof old === "object" || typeof now === "object") return `changed its ${key}`;
  const shown = (value: unknown) => JSON.stringify(value) ?? "none";
  return `changed its ${key} from ${shown(old)} to ${shown(now)}`;
}

export function breakingChanges(side: "input" | "output", old: unknown, now: unknown): Problem[] {
  return new Comparison(side === "input", old, now).schemas(old, now);
}
