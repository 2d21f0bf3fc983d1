import { quote } from "../../util/quote.ts";
import { indent } from "../../util/text.ts";
import { quotedPieces } from "../literals.ts";

export function pythonText(text: string): string {
  const pieces = quotedPieces(text);
  return pieces.length === 1 ? pieces.join("") : `(\n${indent(pieces.join("\n"), 4)}\n)`;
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
