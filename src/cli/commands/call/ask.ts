// Asks at a terminal for the values that a schema describes.

import { choicesOf, type Parameter, parametersOf, typeName } from "../../../schema/parameters.ts";
import { isSecretName } from "../../../secrets/names.ts";
import { UsageError } from "../../../util/errors.ts";
import type { Fields } from "../../../util/json.ts";
import { listed, printable, printableJson } from "../../../util/text.ts";
import { type Prompts, promptsFor, type Ui } from "../../../util/ui.ts";
import { typedValue } from "./arguments.ts";

const LONGEST_GIST = 80;

/** The first sentence, or as many of its words as fit beside a name. */
export function gistOf(text: unknown): string | undefined {
  if (typeof text !== "string") return undefined;
  const [paragraph = ""] = printable(text)
    .trim()
    .split(/\n\s*\n/);
  const [sentence = ""] = paragraph.replace(/\s+/g, " ").split(/(?<=\w\w[.!?]) (?=[A-Z])/);
  if (sentence.length <= LONGEST_GIST) return sentence;
  return `${sentence.slice(0, LONGEST_GIST - 2).replace(/ \S*$/, "")}...`;
}

export async function withMissing(ui: Ui, schema: unknown, given: Fields): Promise<Fields> {
  const missing = parametersOf(schema).filter(
    ({ name, required }) => required && !Object.hasOwn(given, name),
  );
  if (missing.length === 0) return given;
  const names = missing.map(({ name }) => name);
  const ask = promptsFor(
    ui,
    `A value for ${listed(names)}`,
    names.map((name) => `${name}=VALUE`).join(" "),
  );
  const answers = [];
  for (const parameter of missing) answers.push([parameter.name, await askFor(ask, parameter)]);
  return { ...given, ...Object.fromEntries(answers) };
}

/** Gives nothing where an optional value is left out. */
export async function askFor(ask: Prompts, parameter: Parameter): Promise<unknown> {
  const { name, forms, itemForms, description, required } = parameter;
  const message = printable(`${name} (${typeName(forms, itemForms)}) ${gistOf(description) ?? ""}`);
  const values = forms.map((form) => (form.type === "boolean" ? [true, false] : choicesOf(form)));
  if (values.length > 0 && values.every(({ length }) => length > 0)) {
    const all = required ? values.flat() : [undefined, ...values.flat()];
    const choices = all.map((value, index) => ({
      value: String(index),
      label: value === undefined ? "Leave it out" : printableJson(value),
    }));
    // A stray Enter must not confirm anything.
    const initial = all.indexOf(parameter.default ?? (required ? false : undefined));
    return all[Number(await ask.one(message, choices, String(Math.max(initial, 0))))];
  }
  const read = (text: string) => (text || required ? typedValue(text, parameter) : undefined);
  if (isSecretName(name) && typeName(forms) === "string") return read(await ask.secret(message));
  const validate = (text: string) => {
    try {
      return void read(text);
    } catch (error) {
      if (error instanceof UsageError) return printable(error.message);
      throw error;
    }
  };
  return read(await ask.text({ message, validate }));
}
