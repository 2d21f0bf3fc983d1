import type { ClientId } from "./ids.ts";
import { clientOf } from "./table.ts";

const MAX_LENGTH = 64;

/** What is wrong with a server's name for any of these clients, as a sentence. */
export function serverNameProblem(name: string, clients: readonly ClientId[]): string | undefined {
  const wellFormed = /^[\p{L}\p{N}@][^\p{C}${}]*$/u.test(name);
  if (!wellFormed || name !== name.trim()) {
    return "A server's name starts with a letter or digit, and has no $, braces or control characters.";
  }
  if (name.length > MAX_LENGTH) return `A server's name has at most ${MAX_LENGTH} characters.`;
  for (const { label, names } of clients.map(clientOf)) {
    if (names?.reserved?.includes(name)) return `${label} keeps the name "${name}" for itself.`;
    if (names && !names.pattern.test(name)) {
      return `${label} does not take the name "${name}": it allows only ${names.allowed}.`;
    }
  }
  return undefined;
}

/** A name in the characters that every client takes, from a package's or a folder's. */
export function serverNameFrom(text: string): string {
  return text
    .replace(/^@[^/]+\//, "")
    .normalize("NFKD")
    .replace(/\p{M}/gu, "")
    .replace(/[^\w-]+/g, "-")
    .slice(0, MAX_LENGTH)
    .replace(/^[-_]+|-+$/g, "");
}
