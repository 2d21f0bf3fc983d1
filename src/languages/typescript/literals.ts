import { quote } from "../../util/quote.ts";
import { indent } from "../../util/text.ts";
import { quotedPieces } from "../literals.ts";

export const typescriptText = (text: string) => quotedPieces(text).join(" +\n");

/** An object literal of these keys and expressions. */
export function typescriptObject(
  entries: [key: string, code: string][],
  { oneLine = false } = {},
): string {
  const members = entries.map(([key, code]) => {
    const excuse =
      key === "then"
        ? `${oneLine ? "\n" : ""}// biome-ignore lint/suspicious/noThenProperty: it is data\n`
        : "";
    // Written plainly, this key would set the object's prototype.
    if (key === "__proto__") return `[${quote(key)}]: ${code}`;
    return `${excuse}${/^[A-Za-z_$][\w$]*$/.test(key) ? key : quote(key)}: ${code}`;
  });
  if (members.length === 0) return "{}";
  return oneLine ? `{ ${members.join(", ")} }` : `{\n${indent(members.join(",\n"), 2)},\n}`;
}

export function typescriptValue(value: unknown): string {
  if (typeof value === "string") return quote(value);
  if (Array.isArray(value)) return `[${value.map(typescriptValue).join(", ")}]`;
  if (typeof value !== "object" || value === null) return String(value);
  return typescriptObject(
    Object.entries(value).map(([key, inner]) => [key, typescriptValue(inner)]),
    { oneLine: true },
  );
}

/** The fields that have code, for `typescriptObject`. */
export function present(fields: Record<string, string | false | undefined>) {
  return Object.entries(fields).filter((entry): entry is [string, string] => Boolean(entry[1]));
}
