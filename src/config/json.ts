import { parse } from "jsonc-parser";
import { differingKeys, type Fields, isFields, nested, own, sameData } from "../util/json.ts";
import { type ConfigDocument, type ConfigFormat, ConfigSyntaxError } from "./format.ts";
import {
  type Member,
  memberOf,
  type Outline,
  outline,
  refuseRepeatedKeysIn,
} from "./json-outline.ts";
import { addMember, removeMember, render, type Style, styleOf } from "./json-splice.ts";
import { indentAt, spliced } from "./text.ts";

/** JSON, with or without comments and trailing commas. */
export const format: ConfigFormat = { maxBytes: 128 * 1024 * 1024, open };

function open(text: string, table: string[]): ConfigDocument {
  const { top, leniencies } = outline(text, table);
  const style = styleOf(text, top?.object);
  if (!top) {
    const edit: ConfigDocument["edit"] = (name, entry) => {
      if (!entry) return text;
      const comments = text.trim() && text + (/[\r\n]$/.test(text) ? "" : style.eol);
      return comments + render(nested([...table, name], entry), "", style) + style.eol;
    };
    return { servers: {}, leniencies, edit };
  }
  if (!top.object) throw new ConfigSyntaxError("does not hold a JSON object", top.valueStart);

  const { object, holder, missing } = descend(text, top.object, top, table);
  const servers = missing.length ? {} : (dataOf(text, holder) as Fields);
  const edit: ConfigDocument["edit"] = (name, entry) => {
    if (missing.length) {
      const [key = "", ...inner] = missing;
      return entry ? setMember(text, object, key, nested([...inner, name], entry), style) : text;
    }
    const member = memberOf(object, name);
    if (member && entry) refuseRepeatedKeysIn(text, member);
    return setMember(text, object, name, entry, style);
  };
  return { servers, leniencies, edit };
}

/** Sets the value at `keys` in a JSON object's text, and leaves the rest as it is written. */
export function setValue(text: string, keys: string[], value: unknown): string {
  return open(text, keys.slice(0, -1)).edit(keys.at(-1) as string, value as Fields);
}

/** The deepest object along `keys`, and the keys that are absent or null from there on. */
function descend(
  text: string,
  object: Outline,
  holder: Member,
  keys: string[],
): { object: Outline; holder: Member; missing: string[] } {
  const [key, ...rest] = keys;
  const member = key === undefined ? undefined : memberOf(object, key);
  if (member?.object) return descend(text, member.object, member, rest);
  if (member && !text.startsWith("null", member.valueStart)) {
    throw new ConfigSyntaxError(`has a "${key}" that is not an object`, member.valueStart);
  }
  return { object, holder, missing: keys };
}

function dataOf(text: string, { valueStart, end }: Member): unknown {
  return parse(text.slice(valueStart, end), [], { allowTrailingComma: true });
}

function setMember(text: string, object: Outline, key: string, value: unknown, style: Style) {
  const member = memberOf(object, key);
  if (!member) return value === undefined ? text : addMember(text, object, [key, value], style);
  if (value === undefined) return removeMember(text, object, member);
  const old = dataOf(text, member);
  if (sameData(old, value)) return text;

  const indent = indentAt(text, member.start);
  const oldText = text.slice(member.valueStart, member.end);
  const newText = renderReplacement(oldText, old, value, indent, style);
  return spliced(text, [{ start: member.valueStart, end: member.end, text: newText }]);
}

function renderReplacement(
  oldText: string,
  old: unknown,
  value: unknown,
  indent: string,
  style: Style,
): string {
  if (isFields(old) && isFields(value)) {
    return reconcile(indent + oldText, old, value, style).slice(indent.length);
  }
  const onOneLine = Array.isArray(old) && !oldText.includes("\n");
  if (onOneLine && Array.isArray(value) && oldText.includes('", "')) {
    return `[${value.map((item) => JSON.stringify(item)).join(", ")}]`;
  }
  return render(value, indent, onOneLine ? { ...style, unit: "" } : style);
}

/** Changes an object's text key by key, so that its comments and its other values' spelling stay. */
function reconcile(text: string, old: Fields, wanted: Fields, style: Style): string {
  return differingKeys(old, wanted).reduce((current, key) => {
    const object = outline(current, []).top?.object as Outline;
    return setMember(current, object, key, own(wanted, key), style);
  }, text);
}
