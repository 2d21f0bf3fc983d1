// A hash of a file that a formatter's choices do not change, and that an edit does.

import type { Language } from "../languages/language.ts";
import { hashOf } from "./tracked-files.ts";

const CODE_FILE = /\.([jt]s|json|py)$/;
/** A line break with the next line's indent, a word, an arrow, or any other character. */
const TOKEN = /\n[ \t]*|\w+|=>|==|\S/g;
const QUOTED_TEXT = /^("""|'''|"|'|`)(.*)\1$/s;
const [OPENERS, CLOSERS] = [new Set("([{"), new Set(")]}")];
/** Parentheses that lie between one of each only let a formatter break the line. */
const BEFORE_GROUP = new Set("= => return import assert in , : (".split(" "));
const AFTER_GROUP = new Set(";:,)}=");
/** After these words, they are spare only before the token that ends the clause. */
const CLAUSE_ENDS = new Map(
  Object.entries({ if: ":", elif: ":", while: ":", with: ":", for: "in" }),
);
/** The space before a regular expression, which is told from a division by what it follows. */
const BEFORE_REGEX = /(?<=[(=])\n[ \t]*(?=\/[^/*])/g;

export function fingerprint(language: Language, path: string, text: string): string {
  if (!CODE_FILE.test(path)) return hashOf(text.trimEnd());
  const joined = text.replace(BEFORE_REGEX, " ");
  const tokens = withoutSpareParentheses(tokensOf(joined, language.settings.stringsAndComments));
  return hashOf(withBlockEnds(tokens).filter(isMeaningful).join("\n"));
}

function isMeaningful(token: string, index: number, code: string[]): boolean {
  if (token === ",") return !CLOSERS.has(code[index + 1] ?? "");
  // A union over several lines begins with a bar.
  if (token === "|") return !["=", ":"].includes(code[index - 1] ?? "");
  return token !== ";";
}

function tokensOf(text: string, stringsAndComments: RegExp): string[] {
  const parts: string[][] = [];
  let end = 0;
  for (const { 0: found, index, groups } of text.matchAll(stringsAndComments)) {
    const token = groups?.comment ? found.replace(/\s+/g, " ").trim() : withPlainQuotes(found);
    parts.push(text.slice(end, index).match(TOKEN) ?? [], [token]);
    end = index + found.length;
  }
  return [...parts.flat(), ...(text.slice(end).match(TOKEN) ?? [])];
}

function withPlainQuotes(literal: string): string {
  const [, quotes = "", content] = literal.match(QUOTED_TEXT) ?? [];
  if (content === undefined) return literal;
  // A docstring is indented with its block.
  const text = quotes.length > 1 ? content.replace(/\n[ \t]+/g, "\n") : content;
  const plain = text.replace(/\\(["'])/g, "$1");
  // Braces may hold code, whose quotes a formatter changes too.
  const body = plain.includes("{") ? plain.replaceAll("'", '"') : plain;
  return quotes === "`" ? `\`${body}\`` : `"${body}"`;
}

const isLineBreak = (token = "\n") => token.startsWith("\n");

/** Also drops the line breaks within brackets, which mean nothing. */
function withoutSpareParentheses(tokens: string[]): string[] {
  const kept: string[] = [];
  const open: number[] = [];
  for (const [index, token] of tokens.entries()) {
    if (isLineBreak(token) && open.length > 0) continue;
    if (OPENERS.has(token)) open.push(kept.length);
    const start = CLOSERS.has(token) ? open.pop() : undefined;
    if (token === ")" && start !== undefined && isSpareGroup(kept, start, tokens[index + 1])) {
      kept[start] = "";
      if (kept.at(-1) === ",") kept.pop();
    } else kept.push(token);
  }
  return kept.filter(Boolean);
}

function isSpareGroup(kept: string[], start: number, next: string | undefined): boolean {
  if (next === "=>") return kept.length === start + 2;
  const before = kept[start - 1] ?? "";
  if (CLAUSE_ENDS.has(before)) return next === CLAUSE_ENDS.get(before);
  return BEFORE_GROUP.has(before) && (isLineBreak(next) || AFTER_GROUP.has(next ?? ""));
}

/** Drops line breaks, and marks where a block ends that a colon and an indent began. */
function withBlockEnds(tokens: string[]): string[] {
  const blocks: number[] = [];
  let indent = 1;
  return tokens.flatMap((token, index) => {
    if (token === ":" && isLineBreak(tokens[index + 1])) blocks.push(indent);
    if (!isLineBreak(token)) return token;
    if (isLineBreak(tokens[index + 1])) return [];
    indent = token.length;
    const ended = blocks.findIndex((opening) => opening >= indent);
    return ended === -1 ? [] : blocks.splice(ended).map(() => "<end>");
  });
}
