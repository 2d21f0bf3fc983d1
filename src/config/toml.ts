import { parse, TomlError } from "smol-toml";
import { differingKeys, type Fields, isFields, own, sameData } from "../util/json.ts";
import { type ConfigDocument, type ConfigFormat, ConfigSyntaxError } from "./format.ts";
import { addKey, appendTable, offsetOf, removeKey, replaceValue } from "./toml-splice.ts";

/** The limit is far below JSON's, since a removal needs the syntax tree of the whole file. */
export const format: ConfigFormat = { maxBytes: 2 * 1024 * 1024, open };

function open(text: string, table: string[]): ConfigDocument {
  const found = table.reduce<unknown>(own, parseData(text)) ?? {};
  if (!isFields(found)) {
    throw new ConfigSyntaxError(
      `has a "${table.join(".")}" that is not a table`,
      offsetOf(text, table),
    );
  }
  const edit: ConfigDocument["edit"] = (name, entry) => {
    const old = own(found, name);
    if (old === undefined && entry) return addTable(text, [...table, name], entry);
    return setKey(text, [...table, name], old, entry);
  };
  return { servers: found, leniencies: {}, edit };
}

function parseData(text: string): Fields {
  try {
    return parse(text, { integersAsBigInt: "asNeeded", maxDepth: 200 });
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    // The rest of the message quotes the file, which may hold secrets.
    const cause = error.message.split("\n")[0]?.replace("Invalid TOML document: ", "");
    const offset = text.split("\n", error.line - 1).join("\n").length + (error.line > 1 ? 1 : 0);
    throw new ConfigSyntaxError(`is not valid TOML: ${cause}`, offset);
  }
}

function addTable(text: string, path: string[], fields: Fields): string {
  const appended = appendTable(text, path, fields);
  try {
    parseData(appended);
    return appended;
  } catch {
    // The servers are an inline table, which no header may extend.
    return addKey(text, path, fields);
  }
}

/** Changes a table key by key, so that its comments and its other values' spelling stay. */
function setKey(text: string, path: string[], old: unknown, value: unknown): string {
  if (sameData(old, value)) return text;
  if (value === undefined) return removeKey(text, path);
  if (old === undefined) return addKey(text, path, value);
  if (!isFields(old) || !isFields(value)) {
    return replaceValue(text, path, value) ?? addKey(removeKey(text, path), path, value);
  }
  // A table made of dotted keys goes with its last key.
  if (Object.keys(value).length === 0) return addKey(removeKey(text, path), path, value);
  return differingKeys(old, value).reduce(
    (current, key) => setKey(current, [...path, key], own(old, key), own(value, key)),
    text,
  );
}
