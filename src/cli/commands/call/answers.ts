// Answers a server's questions, from --answer or at a terminal.

import type { ElicitResult, QuestionHandler } from "../../../mcp/connect.ts";
import { type Parameter, parameterOf, parametersOf, typeName } from "../../../schema/parameters.ts";
import { isSecretName } from "../../../secrets/names.ts";
import { UsageError } from "../../../util/errors.ts";
import { isFile, resolveTyped } from "../../../util/files.ts";
import { type Fields, isFields, own } from "../../../util/json.ts";
import { listed, printable } from "../../../util/text.ts";
import type { Prompts } from "../../../util/ui.ts";
import type { CliContext } from "../../command.ts";
import { closest, parseObject, typedValue } from "./arguments.ts";
import { askFor } from "./ask.ts";
import { jsonText } from "./json-source.ts";

const ACTIONS = ["accept", "decline", "cancel"] as const;
const KEY_AND_VALUE = /^([^={]+)=(.*)$/s;

/** A value for the field `key`, or else an action for a whole question. */
interface Answer {
  key: string;
  action?: ElicitResult["action"];
  valueFor?(field: Parameter): unknown;
}

export async function readAnswers(context: CliContext, typed: string[]) {
  const { ui } = context;
  const unused: Answer[] = [];
  for (const text of typed) unused.push(...(await parseAnswer(text, context)));

  /** Each is used once, so that one yes cannot confirm a second question. */
  function take(matches: (answer: Answer) => unknown): Answer | undefined {
    const index = unused.findIndex(matches);
    return index < 0 ? undefined : unused.splice(index, 1)[0];
  }

  function takeValues(fields: Parameter[]): Fields {
    const pairs = fields.flatMap((field) => {
      const given = take(({ key, action }) => !action && closest(fields, key, nameOf) === field);
      return given ? [[field.name, given.valueFor?.(field)]] : [];
    });
    return Object.fromEntries(pairs);
  }

  async function answerOne({ message, requestedSchema }: Fields): Promise<ElicitResult> {
    ui.info(`The server asks: ${printable(String(message))}`);
    const fields = fieldsOf(requestedSchema);
    const action = unused[0]?.action && unused.shift()?.action;
    if (action && action !== "accept") return { action };
    const given = takeValues(fields);
    const isAnswered = Boolean(action) || Object.keys(given).length > 0;
    const open = fields.filter(({ name }) => !Object.hasOwn(given, name));
    const missing = open.filter((field) => field.required && field.default === undefined);
    if (isAnswered && missing.length === 0) return accepted(fields, given);
    if (!ui.consent) throw unanswered(missing);
    if (!isAnswered && !(await agrees(ui.consent, fields))) return { action: "decline" };
    return accepted(fields, {
      ...given,
      ...(await askAll(ui.consent, isAnswered ? missing : open)),
    });
  }

  // A server may ask several at once, and a terminal shows one at a time.
  let last: Promise<unknown> = Promise.resolve();
  const answer: QuestionHandler = (question) => {
    const next = last.then(() => answerOne(question));
    last = next;
    return next;
  };

  function warnOfUnused(): void {
    if (unused.length === 0) return;
    ui.warn(
      printable(`The server did not ask for --answer ${listed(unused.map(({ key }) => key))}.`),
    );
  }
  return { answer, warnOfUnused };
}

const nameOf = ({ name }: Parameter) => name;

async function parseAnswer(typed: string, { host, redactor }: CliContext): Promise<Answer[]> {
  const action = ACTIONS.find((word) => word === typed.trim().toLowerCase());
  if (action) return [{ key: action, action }];
  const hide = (key: string, value: unknown) => {
    if (typeof value === "string" && isSecretName(key)) redactor.add([value]);
  };
  const [, key, text = ""] = typed.match(KEY_AND_VALUE) ?? [];
  if (key && !isFile(resolveTyped(typed, host))) {
    hide(key, text);
    return [{ key: key.trim(), valueFor: (field) => typedValue(text, field) }];
  }
  const values = Object.entries(parseObject(await jsonText(typed, "--answer", host), "--answer"));
  for (const [name, value] of values) hide(name, value);
  const answers = values.map(([name, value]) => ({ key: name, valueFor: () => value }));
  return answers.length > 0 ? answers : [{ key: "accept", action: "accept" }];
}

/** A form labels a field with its title, and lists titled choices under `oneOf`. */
function fieldsOf(schema: unknown): Parameter[] {
  return parametersOf(schema).map((field) => {
    const property = own(own(schema, "properties"), field.name);
    if (!isFields(property)) return field;
    const { type, title, description = title, ...rest } = property;
    return parameterOf(field.name, { ...rest, description, ...(!rest.oneOf && { type }) }, schema);
  });
}

function accepted(fields: Parameter[], given: Fields): ElicitResult {
  const defaults = Object.fromEntries(fields.map((field) => [field.name, field.default]));
  const pairs = [...Object.entries(defaults), ...Object.entries(given)];
  const content = Object.fromEntries(pairs.filter(([, value]) => value !== undefined));
  return { action: "accept", content: content as ElicitResult["content"] };
}

function agrees(ask: Prompts, fields: Parameter[]): Promise<boolean> {
  return fields.length > 0 ? ask.confirm("Answer it?", true) : ask.confirm("Accept?", false);
}

async function askAll(ask: Prompts, fields: Parameter[]): Promise<Fields> {
  const pairs = [];
  for (const field of fields) {
    const required = field.required && field.default === undefined;
    pairs.push([field.name, await askFor(ask, { ...field, required })]);
  }
  return Object.fromEntries(pairs);
}

function unanswered(missing: Parameter[]): UsageError {
  const flags = missing.map(({ name }) => `--answer ${name}=VALUE`).join(" ");
  const types = missing.map(
    ({ name, forms, itemForms }) => `${name} (${typeName(forms, itemForms)})`,
  );
  return new UsageError(
    `The server's question needs ${listed(types) || "an answer"}.`,
    `Pass ${flags || "--answer accept"}, or --answer decline.`,
  );
}
