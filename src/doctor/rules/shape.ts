// Whether an entry has a form that its client can use at all.

import type { ConfigLocation } from "../../clients/locations.ts";
import { flattened, fromFields, URL_KEYS } from "../../clients/shape.ts";
import type { RegisteredEntry } from "../../targets/inventory.ts";
import { type Fields, isFields } from "../../util/json.ts";
import { listed } from "../../util/text.ts";
import { error, type Finding } from "../finding.ts";
import { firstFinding, type Rule } from "../rule.ts";

interface EntryShape {
  name: string;
  fields: Fields;
  location: ConfigLocation;
}

const REMOTE_RULES: Rule<EntryShape>[] = [
  refusedName,
  urlUnsupported,
  urlNotText,
  remoteTypeMissing,
];

const LOCAL_RULES: Rule<EntryShape>[] = [
  refusedName,
  commandMissing,
  commandOfWrongType,
  argsOfWrongType,
  ignoredKey,
  envOfWrongType,
  backslashEscape,
];

export function shapeFinding({
  name,
  raw,
  location,
}: RegisteredEntry): Promise<Finding | undefined> {
  const fields = isFields(raw) ? flattened(raw) : {};
  const isRemote = !("command" in fields) && URL_KEYS.some((key) => key in fields);
  return firstFinding(isRemote ? REMOTE_RULES : LOCAL_RULES, { name, fields, location });
}

const isText = (value: unknown) => typeof value === "string";
const invalid = (message: string, fix: string) => error("entry-invalid", message, fix);

function refusedName({ name, location: { client } }: EntryShape) {
  const { label, names } = client;
  if (names?.reserved?.includes(name))
    return invalid(`${label} keeps the name "${name}" for itself.`, "Rename the entry.");
  if (!names?.onLoad || names.pattern.test(name)) return undefined;
  return invalid(`${label} allows only ${names.allowed} in a name.`, "Rename the entry.");
}

function urlUnsupported({ location: { client, shape } }: EntryShape) {
  if (shape.http) return undefined;
  const fix = "Remove the entry, and add the URL in the app under Settings, Connectors.";
  return invalid(`${client.label}'s config file cannot hold a URL.`, fix);
}

function urlNotText({ fields }: EntryShape) {
  if (URL_KEYS.some((key) => isText(fields[key]))) return undefined;
  return invalid("Its URL is not a string.", "Put the address in quotes.");
}

function remoteTypeMissing({ fields, location: { client } }: EntryShape) {
  const types = client.remoteTypes;
  if (!types || types.includes(fields.type as string)) return undefined;
  return invalid(`${client.label} needs a type beside a URL.`, `Set "type": "${types[0]}".`);
}

function commandMissing({ fields, location: { shape } }: EntryShape) {
  if (fields.command) return undefined;
  const inner = Object.keys(fields).find((key) => fromFields(fields[key], shape));
  return inner
    ? invalid(`It has no command, but "${inner}" inside it has one.`, `Move "${inner}" up a level.`)
    : invalid("It has neither a command nor a URL.", 'Give it a "command" or a "url".');
}

function commandOfWrongType({
  fields: { command, type },
  location: { client, shape },
}: EntryShape) {
  if (shape.commandIsArray) {
    if (Array.isArray(command) && type === shape.stdio.type) return undefined;
    const fix = 'Write it as "type": "local", "command": ["program", "argument"].';
    return invalid(
      `It is in another client's form, and ${client.label} then refuses the file.`,
      fix,
    );
  }
  if (isText(command)) return undefined;
  return invalid(
    "Its command is not a string.",
    'Give the program as "command", and the rest as "args".',
  );
}

function argsOfWrongType({ fields: { args = [] } }: EntryShape) {
  if (Array.isArray(args) && args.every(isText)) return undefined;
  return invalid('Its "args" are not a list of strings.', 'Write them as in ["--port", "8080"].');
}

function ignoredKey({ fields, location: { client, shape } }: EntryShape) {
  const misspelt = ["arg", "arguments", "argv"].find((key) => key in fields && !("args" in fields));
  if (misspelt) return invalid(`${client.label} ignores "${misspelt}".`, 'Rename it to "args".');
  const otherKey = ["env", "environment"].find((key) => key !== shape.envKey && key in fields);
  if (!otherKey) return undefined;
  return invalid(`${client.label} ignores "${otherKey}".`, `Rename it to "${shape.envKey}".`);
}

function envOfWrongType({ fields, location: { client, shape } }: EntryShape) {
  const env = fields[shape.envKey] ?? {};
  if (!isFields(env))
    return invalid(`Its "${shape.envKey}" is not an object.`, "Map names to values.");
  const unquoted = Object.keys(env).filter((key) => !isText(env[key]));
  if (unquoted.length === 0 || client.acceptsUnquotedValues) return undefined;
  return invalid(`The value of ${listed(unquoted)} is not a string.`, "Put it in quotes.");
}

/** "C:\new\tools" is valid JSON, and holds a line feed and a tab. */
function backslashEscape({ fields: { command, args = [] } }: EntryShape) {
  const words = [command, args].flat().map(String);
  if (!words.some((word) => /^[A-Za-z]:.*[\b\f\n\r\t]/.test(word))) return undefined;
  const message = "A backslash in a Windows path is read as an escape, such as \\n or \\t.";
  return invalid(message, "Double each backslash, or use forward slashes.");
}
