import { quote } from "../util/quote.ts";
import { indent } from "../util/text.ts";

/** Leaves room for the indent and the key before a string, in a line of 100. */
const PIECE_LENGTH = 84;

/** A long text as several literals, cut after spaces and line ends, for the caller to join. */
function quotedPieces(text: string): string[] {
  const pieces = [""];
  for (const word of text.split(/(?<=[ \n])/)) {
    const last = pieces.at(-1) as string;
    if (last && (last.endsWith("\n") || last.length + word.length > PIECE_LENGTH))
      pieces.push(word);
    else pieces[pieces.length - 1] = last + word;
  }
  return pieces.map(quote);
}

export const typescriptText = (text: string) => quotedPieces(text).join(" +\n");

export function pythonText(text: string): string {
  const pieces = quotedPieces(text);
  return pieces.length === 1 ? pieces.join("") : `(\n${indent(pieces.join("\n"), 4)}\n)`;
}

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

export function pythonValue(value: unknown): string {
  if (typeof value === "string") return quote(value);
  if (typeof value === "boolean") return value ? "True" : "False";
  if (value === null) return "None";
  if (Array.isArray(value)) return `[${value.map(pythonValue).join(", ")}]`;
  if (typeof value !== "object") return String(value);
  return `{${Object.entries(value)
    .map(([key, inner]) => `${quote(key)}: ${pythonValue(inner)}`)
    .join(", ")}}`;
}

/** The fields that have code, for `typescriptObject`. */
export function present(fields: Record<string, string | false | undefined>) {
  return Object.entries(fields).filter((entry): entry is [string, string] => Boolean(entry[1]));
}
