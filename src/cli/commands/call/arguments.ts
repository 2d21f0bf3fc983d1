// Words typed at a shell, as the values that a tool's schema asks for.

import { MAX_DEPTH, nestsTooDeep } from "../../../mcp/limits.ts";
import {
  choicesOf,
  type Parameter,
  parameterOf,
  parametersOf,
  typeName,
} from "../../../schema/parameters.ts";
import { messageOf, UsageError } from "../../../util/errors.ts";
import { type Fields, isFields, own } from "../../../util/json.ts";
import type { Pair } from "../../../util/options.ts";

const JSON_STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;

const NUMBER = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i;
const BOOLEANS = { true: true, yes: true, 1: true, false: false, no: false, 0: false };

export function parsePair(word: string, index: number): Pair {
  const [key = "", ...value] = word.split("=");
  if (key.trim() && value.length > 0) return [key.trim(), value.join("=")];
  // What was typed may be a secret, so it is not repeated.
  throw new UsageError(
    `Argument ${index + 1} is not in the form key=value.`,
    'Quote a value that has spaces, as in city="New York". Name the server with --server, or put its command after "--", with the quotes in PowerShell.',
  );
}

/** JSON would send such a number rounded, or as null. */
function refuseInexact(digits: string, what: string): void {
  const number = Number(digits);
  const isLong = /^[+-]?\d+$/.test(digits) && !Number.isSafeInteger(number);
  if (Number.isFinite(number) && !(isLong && String(number) !== digits)) return;
  throw new UsageError(`${what} holds ${digits}, which is too large to be sent exactly.`);
}

function jsonHint(text: string, what: string): string {
  const cause = text.includes('"')
    ? "Put keys and strings in double quotes."
    : "It has no double quotes. PowerShell 5.1 and cmd.exe remove them from an argument.";
  return `${cause} In any shell, key=value works, and so does a file: ${what === "--answer" ? what : "--args"} FILE.`;
}

function parseJson(text: string, what: string): unknown {
  let value: unknown;
  try {
    value = JSON.parse(text.trim());
  } catch (error) {
    const position = messageOf(error).match(/ at position \d+/)?.[0] ?? "";
    throw new UsageError(`${what} is not valid JSON${position}.`, jsonHint(text, what));
  }
  if (nestsTooDeep(value)) throw new UsageError(`${what} nests deeper than ${MAX_DEPTH} levels.`);
  for (const [token] of text.matchAll(JSON_STRING_OR_NUMBER)) {
    if (!token.startsWith('"')) refuseInexact(token, what);
  }
  return value;
}

export function parseObject(text: string, what: string): Fields {
  const value = parseJson(text, what);
  if (isFields(value)) return value;
  throw new UsageError(`${what} takes a JSON object, such as {"city": "Tokyo"}.`);
}

/** The item that is spelt exactly so, or else the only one that differs just in letter case. */
export function closest<Item>(items: Item[], typed: string, spell: (item: Item) => string) {
  const alike = items.filter((item) => spell(item).toLowerCase() === typed.trim().toLowerCase());
  return items.find((item) => spell(item) === typed) ?? (alike.length === 1 ? alike[0] : undefined);
}

export function typedValue(text: string, parameter: Omit<Parameter, "required">): unknown {
  const { name, forms, itemForms } = parameter;
  const word = text.trim();
  const choice = closest(forms.flatMap(choicesOf), text, (one) =>
    isFields(one) ? "{}" : String(one),
  );
  if (choice !== undefined) return choice;
  const isOpen = forms.length === 0 || forms.some((form) => !form.type);
  const takes: Takes = (type) => isOpen || forms.some((form) => form.type === type);
  if (takes("string")) return spellsOtherType(word, takes) ? parseJson(word, name) : text;
  const scalar = scalarValue(word, name, takes);
  if (scalar !== undefined) return scalar;
  if (takes("object") && word.startsWith("{")) return parseJson(word, name);
  if (takes("array")) return arrayValue(word, parameter);
  throw new UsageError(`${name} takes a value of type ${typeName(forms, itemForms)}.`);
}

/** Whether the parameter accepts values of a JSON Schema type. */
type Takes = (type: string) => boolean;

/** Where text is allowed too, only a value's own JSON spelling means that value: 007 stays text. */
function spellsOtherType(word: string, takes: Takes): boolean {
  const value = jsonOrNothing(word);
  if (value === undefined || typeof value === "string") return false;
  if (value === null) return takes("null");
  if (typeof value !== "number") return takes(Array.isArray(value) ? "array" : typeof value);
  return String(value) === word && takesNumber(value, takes);
}

const takesNumber = (value: number, takes: Takes) =>
  takes("number") || (takes("integer") && Number.isInteger(value));

function scalarValue(word: string, name: string, takes: Takes): unknown {
  if (takes("null") && word.toLowerCase() === "null") return null;
  if (NUMBER.test(word) && takesNumber(Number(word), takes)) {
    refuseInexact(word, name);
    return Number(word);
  }
  return takes("boolean") ? own(BOOLEANS, word.toLowerCase()) : undefined;
}

function arrayValue(word: string, parameter: Omit<Parameter, "required">): unknown {
  if (word.startsWith("[")) return parseJson(word, parameter.name);
  const items = word.startsWith("{") ? [word] : itemsIn(word, parameter.itemForms);
  return listValue(word ? items : [], parameter);
}

/** PowerShell turns commas into spaces, which can be undone only where no item holds a space. */
function itemsIn(word: string, itemForms: Fields[]): string[] {
  const isOneWord = (form: Fields) =>
    choicesOf(form).length > 0
      ? choicesOf(form).every((choice) => !/\s/.test(String(choice)))
      : ["number", "integer", "boolean", "null"].includes(String(form.type));
  const splitsAtSpaces = !word.includes(",") && itemForms.length > 0 && itemForms.every(isOneWord);
  return word.split(splitsAtSpaces ? /\s+/ : ",").map((item) => item.trim());
}

function jsonOrNothing(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

function listValue(texts: string[], { name, itemForms }: Omit<Parameter, "required">): unknown[] {
  const item = { name: `Each item of ${name}`, forms: itemForms, itemForms: [] };
  return texts.map((text) => typedValue(text, item));
}

export function typedArguments(pairs: Pair[], inputSchema: unknown, kind = "tool"): Fields {
  const parameters = parametersOf(inputSchema);
  const others = own(inputSchema, "additionalProperties");
  const given = new Map<string, [Parameter, ...string[]]>();
  for (const [key, text] of pairs) {
    const known = closest(parameters, key, ({ name }) => name);
    // Most servers drop an unknown argument in silence, so a typo would go unnoticed.
    if (!known && !others && (others === false || own(inputSchema, "properties"))) {
      const names = parameters.map(({ name }) => name).join(", ");
      throw new UsageError(
        `The ${kind} has no parameter "${key}".`,
        `It takes ${names || "none"}.`,
      );
    }
    const parameter = known ?? parameterOf(key, others, inputSchema);
    given.set(parameter.name, [...(given.get(parameter.name) ?? [parameter]), text]);
  }
  const values = [...given].map(([name, [parameter, ...texts]]) => {
    if (texts.length === 1) return [name, typedValue(texts[0] as string, parameter)];
    if (parameter.forms.some(({ type }) => type === "array"))
      return [name, listValue(texts, parameter)];
    throw new UsageError(`${name} is given more than once, and is not a list.`);
  });
  return Object.fromEntries(values);
}
