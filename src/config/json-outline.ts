import { type ParseErrorCode, printParseErrorCode, visit } from "jsonc-parser";
import { type ConfigDocument, ConfigSyntaxError } from "./format.ts";
import type { Span } from "./text.ts";

const MAX_DEPTH = 200;

/** Spans from its key to the end of its value. */
export interface Member extends Span {
  key: string;
  valueStart: number;
  /** The offset of the comma after it. */
  comma?: number;
  /** Set where its value is an object that was outlined too. */
  object?: Outline;
}

/** Where an object's members and comments lie. It spans both braces. */
export interface Outline extends Span {
  members: Member[];
  comments: Span[];
}

const CAUSES: Record<string, string> = {
  CommaExpected: "a comma is missing before this",
  ColonExpected: "a colon is missing",
  ValueExpected: "a value is missing",
  PropertyNameExpected: "a key in double quotes is missing",
  CloseBraceExpected: "a closing } is missing",
  CloseBracketExpected: "a closing ] is missing",
  EndOfFileExpected: "there is more text after the end",
  UnexpectedEndOfComment: "a comment is not closed",
  UnexpectedEndOfString: "a string is not closed",
  InvalidEscapeCharacter: "a backslash in a string is not doubled",
  InvalidUnicode: "a backslash in a string is not doubled",
  InvalidCharacter: "a string holds a tab or another control character",
  InvalidSymbol: "there is text outside double quotes",
};

/** One that stands where a string begins or ends, as a word processor leaves it. */
const CURLY_QUOTE = /(^|[{[,:])\s*[“”„‘’]|[“”‘’]\s*([:,}\]]|$)/;
const NEARBY = 200;

function syntaxFault(code: ParseErrorCode, offset: number, text: string): ConfigSyntaxError {
  const name = printParseErrorCode(code);
  const before = text
    .slice(Math.max(offset - NEARBY, 0), offset)
    .split("\n")
    .at(-1);
  const [after] = text.slice(offset, offset + NEARBY).split("\n");
  const cause =
    /InvalidSymbol|EndOfString/.test(name) && CURLY_QUOTE.test(`${before}${after}`)
      ? 'it has curly quotes (“ ”) where straight ones (") belong'
      : (CAUSES[name] ?? "a number is malformed");
  return new ConfigSyntaxError(`is not valid JSON: ${cause}`, offset);
}

/**
 * Checks a whole text in one pass, and outlines only the objects along `keys`, so that memory
 * does not grow with the rest. `top` stands for the text's one value, if it has any.
 */
export function outline(text: string, keys: string[]) {
  const leniencies: ConfigDocument["leniencies"] = {};
  const top: Member = { key: "", start: 0, valueStart: -1, end: 0 };
  const open: Outline[] = [];
  let depth = 0;
  let pendingComma = -1;

  /** The object that we are directly in, and the member, unless it is being skipped. */
  const object = () => (depth === open.length ? open.at(-1) : undefined);
  const member = () => (depth === 0 ? top : object()?.members.at(-1));

  function beginValue(offset: number, length: number): Member | undefined {
    pendingComma = -1;
    const owner = member();
    return owner && Object.assign(owner, { valueStart: offset, end: offset + length });
  }
  function descend(offset: number): void {
    if (++depth > MAX_DEPTH)
      throw new ConfigSyntaxError(`nests deeper than ${MAX_DEPTH} levels`, offset);
  }
  function ascend(offset: number): void {
    if (pendingComma !== -1) leniencies["trailing commas"] ??= pendingComma;
    pendingComma = -1;
    const closed = object() && open.pop();
    if (closed) closed.end = offset + 1;
    depth--;
    const owner = member();
    if (owner) owner.end = offset + 1;
  }

  visit(
    text,
    {
      onObjectBegin(offset) {
        const owner = beginValue(offset, 1);
        if (owner && (owner === top || owner.key === keys[depth - 1])) {
          owner.object = { start: offset, end: offset, members: [], comments: [] };
          open.push(owner.object);
        }
        descend(offset);
      },
      onArrayBegin(offset) {
        beginValue(offset, 1);
        descend(offset);
      },
      onObjectEnd: ascend,
      onArrayEnd: ascend,
      onLiteralValue: (_, offset, length) => void beginValue(offset, length),
      onObjectProperty(key, start) {
        object()?.members.push({ key, start, valueStart: start, end: start });
      },
      onSeparator(character, offset) {
        if (character !== ",") return;
        pendingComma = offset;
        const owner = member();
        if (owner) owner.comma = offset;
      },
      onComment(start, length) {
        leniencies.comments ??= start;
        object()?.comments.push({ start, end: start + length });
      },
      onError(code, offset) {
        throw syntaxFault(code, offset, text);
      },
    },
    { allowTrailingComma: true, allowEmptyContent: true },
  );
  return { top: top.valueStart === -1 ? undefined : top, leniencies };
}

function repeatedKey(key: string, offset: number): ConfigSyntaxError {
  return new ConfigSyntaxError(
    `repeats the key "${key}", and clients differ on which one counts`,
    offset,
  );
}

/** The one member with this key. */
export function memberOf(object: Outline, key: string): Member | undefined {
  const [first, second] = object.members.filter((member) => member.key === key);
  if (second) throw repeatedKey(key, second.start);
  return first;
}

export function refuseRepeatedKeysIn(text: string, { valueStart, end }: Member): void {
  const seen: Set<string>[] = [];
  visit(text.slice(valueStart, end), {
    onObjectBegin: () => void seen.push(new Set()),
    onObjectEnd: () => void seen.pop(),
    onObjectProperty(key, offset) {
      if (seen.at(-1)?.has(key)) throw repeatedKey(key, valueStart + offset);
      seen.at(-1)?.add(key);
    },
  });
}
