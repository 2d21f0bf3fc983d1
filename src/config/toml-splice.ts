// Removing a table undoes adding it, byte for byte.

import { stringify } from "smol-toml";
import { type AST, getStaticTOMLValue, type ParseError, parseTOML } from "toml-eslint-parser";
import { type Fields, isFields } from "../util/json.ts";
import { ConfigSyntaxError } from "./format.ts";
import {
  indentAt,
  insertion,
  lineEndingBefore,
  lineEndingOf,
  type Span,
  spacesAfter,
  spacesBefore,
  spliced,
} from "./text.ts";

type Path = (string | number)[];

/** A `[header]` with its body, or a `key = value`, under its full path. */
interface Item {
  node: AST.TOMLTable | AST.TOMLKeyValue;
  path: Path;
  /** How many of the path's keys belong to the table that holds it. */
  depth: number;
}

const startsWith = (path: Path, prefix: Path) => prefix.every((key, index) => path[index] === key);
const isAt = (item: Item, path: Path) =>
  item.path.length === path.length && startsWith(item.path, path);

function syntaxTree(text: string): AST.TOMLProgram {
  try {
    return parseTOML(text, { tomlVersion: "1.1" });
  } catch (error) {
    if (!isParseError(error)) throw error;
    throw new ConfigSyntaxError(`is not valid TOML: ${error.message.toLowerCase()}`, error.index);
  }
}

/** In the order of the text, each before what it holds. */
function itemsOf(program: AST.TOMLProgram): Item[] {
  const within = (nodes: Item["node"][], base: Path): Item[] =>
    nodes.flatMap((node) => {
      if (node.type === "TOMLTable") {
        return [{ node, path: node.resolvedKey, depth: 0 }, ...within(node.body, node.resolvedKey)];
      }
      const path = [...base, ...getStaticTOMLValue(node.key)];
      const inner = node.value.type === "TOMLInlineTable" ? within(node.value.body, path) : [];
      return [{ node, path, depth: base.length }, ...inner];
    });
  return within(program.body[0].body, []);
}

export function offsetOf(text: string, path: string[]): number {
  const items = itemsOf(syntaxTree(text));
  return items.find((item) => startsWith(item.path, path))?.node.range[0] ?? 0;
}

function renderKeys(keys: string[]): string {
  return keys.map((key) => (/^[\w-]+$/.test(key) ? key : renderValue(key))).join(".");
}

function renderPair(keys: string[], value: unknown): string {
  return `${renderKeys(keys)} = ${renderValue(value)}`;
}

function renderPairs(fields: Fields): string[] {
  return Object.entries(fields).map(([key, value]) => renderPair([key], value));
}

function renderValue(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(renderValue).join(", ")}]`;
  if (isFields(value)) return `{ ${renderPairs(value).join(", ")} }`.replace(/^{ {2}}$/, "{}");
  return stringify({ v: value }).slice("v = ".length).trimEnd();
}

/** Where the line that holds `offset` ends, before its line ending. */
function lineEndAt(text: string, offset: number): number {
  const feed = text.indexOf("\n", offset);
  return feed === -1 ? text.length : feed + 1 - lineEndingBefore(text, feed + 1).length;
}

/** An inline table is closed to additions from outside its braces. */
function addInline(text: string, items: Item[], path: string[], value: unknown) {
  for (const { node, path: holder } of items.toReversed()) {
    if (node.type !== "TOMLKeyValue" || node.value.type !== "TOMLInlineTable") continue;
    if (!startsWith(path, holder)) continue;
    const pair = renderPair(path.slice(holder.length), value);
    const last = node.value.body.at(-1);
    return spliced(text, [
      last ? insertion(last.range[1], `, ${pair}`) : insertion(node.value.range[0] + 1, ` ${pair}`),
    ]);
  }
  return undefined;
}

export function appendTable(text: string, path: string[], fields: Fields): string {
  const eol = lineEndingOf(text);
  const block = [`[${renderKeys(path)}]`, ...renderPairs(fields)].join(eol);
  if (text === "") return block + eol;
  return text.endsWith("\n") ? text + eol + block + eol : text + eol + eol + block;
}

/** Adds a key on the line after its last sibling, spelled from the same table. */
export function addKey(text: string, path: string[], value: unknown): string {
  const items = itemsOf(syntaxTree(text));
  const inline = addInline(text, items, path, value);
  if (inline) return inline;
  const parent = path.slice(0, -1);
  const anchor = items.findLast((item) =>
    item.node.type === "TOMLTable"
      ? isAt(item, parent)
      : item.depth <= parent.length && startsWith(item.path, parent),
  );
  if (!anchor) return appendTable(text, parent, { [path.at(-1) as string]: value });
  const { node } = anchor;
  const [depth, end] =
    node.type === "TOMLTable" ? [parent.length, node.key.range[1]] : [anchor.depth, node.range[1]];
  const line = indentAt(text, node.range[0]) + renderPair(path.slice(depth), value);
  return spliced(text, [insertion(lineEndAt(text, end), lineEndingOf(text) + line)]);
}

/** Gives `undefined` where the key is not written as `key = value`. */
export function replaceValue(text: string, path: string[], value: unknown): string | undefined {
  const node = itemsOf(syntaxTree(text)).find((item) => isAt(item, path))?.node;
  if (node?.type !== "TOMLKeyValue") return undefined;
  const [start, end] = node.value.range;
  return spliced(text, [{ start, end, text: renderValue(value) }]);
}

/** Adds to the end of an array, in its layout. Gives `undefined` where there is no such array. */
export function addItem(text: string, path: string[], value: unknown): string | undefined {
  const program = syntaxTree(text);
  const node = itemsOf(program).find((item) => isAt(item, path))?.node;
  if (node?.type !== "TOMLKeyValue" || node.value.type !== "TOMLArray") return undefined;
  const [open, close] = node.value.range;
  const item = renderValue(value);
  const last = node.value.elements.at(-1);
  if (!last) return spliced(text, [insertion(open + 1, item)]);
  const [start, end] = last.range;
  const next = program.tokens.find(({ range }) => range[0] >= end) as AST.Token;
  const lineEnd = lineEndAt(text, next.value === "," ? next.range[1] : end);
  if (lineEnd >= close) return spliced(text, [insertion(end, `, ${item}`)]);
  const line = lineEndingOf(text) + indentAt(text, start) + item;
  return next.value === ","
    ? spliced(text, [insertion(lineEnd, `${line},`)])
    : spliced(text, [insertion(end, ","), insertion(lineEnd, line)]);
}

/** Sets an array that has an item on each line, and keeps the comments between and after them. */
export function setItems(text: string, path: string[], values: unknown[]): string | undefined {
  const node = itemsOf(syntaxTree(text)).find((item) => isAt(item, path))?.node;
  if (node?.type !== "TOMLKeyValue" || node.value.type !== "TOMLArray") return undefined;
  const [open, close] = node.value.range;
  const { elements } = node.value;
  const eol = lineEndingOf(text);
  const ends = [open, ...elements.map(({ range }) => range[1])].map((at) => lineEndAt(text, at));
  const isOneALine = ends.every((end, index) => end < (elements[index]?.range[0] ?? close));
  if (!isOneALine || !elements[0]) return undefined;
  const indent = indentAt(text, elements[0].range[0]);
  const lines = new Map(
    elements.map((element, index) => {
      const rest = text.slice(element.range[1], ends[index + 1]).replace(/^\s*,/, "");
      const line = `${text.slice(ends[index], element.range[1])},${rest}`;
      return [renderValue(getStaticTOMLValue(element)), line];
    }),
  );
  const body = values.map(renderValue).map((item) => lines.get(item) ?? `${eol}${indent}${item},`);
  return text.slice(0, ends[0]) + body.join("") + text.slice(ends.at(-1));
}

/** Removes every table and key under `path`, which may lie far apart. */
export function removeKey(text: string, path: string[]): string {
  const program = syntaxTree(text);
  const nodes = itemsOf(program)
    .filter((item) => startsWith(item.path, path) && item.depth < path.length)
    .map((item) => item.node);
  const [first] = nodes;
  if (first?.type === "TOMLKeyValue" && first.parent.type === "TOMLInlineTable") {
    // One at a time, since neighbours share their commas.
    return removeKey(spliced(text, inlineSpans(text, program, first, first.parent)), path);
  }
  // From the end, since removing the last line of a file also removes the line end before it.
  return nodes.reduceRight((current, node) => spliced(current, [lineSpan(current, node)]), text);
}

/** The whole lines of a key or a table, with the blank line that sets a table off. */
function lineSpan(text: string, node: Item["node"]): Span {
  let start = spacesBefore(text, node.range[0]);
  const end = lineEndAt(text, node.range[1]);
  const eol = lineEndingBefore(text, start);
  const setOff = eol && (start === eol.length || lineEndingBefore(text, start - eol.length));
  if (node.type === "TOMLTable" && setOff) start -= eol.length;
  return end === text.length
    ? { start: start - lineEndingBefore(text, start).length, end }
    : { start, end: text.indexOf("\n", end) + 1 };
}

function inlineSpans(
  text: string,
  program: AST.TOMLProgram,
  pair: AST.TOMLKeyValue,
  table: AST.TOMLInlineTable,
): Span[] {
  const [start, end] = pair.range;
  const before = program.tokens.findLast(({ range }) => range[1] <= start) as AST.Token;
  const after = program.tokens.find(({ range }) => range[0] >= end) as AST.Token;
  const spanOf = ({ range }: AST.Token) => ({ start: range[0], end: range[1] });
  if (table.body[0] !== pair) return [spanOf(before), { start: spacesBefore(text, start), end }];
  if (after.value !== ",") return [{ start: spacesBefore(text, start), end }];
  return [
    { start, end },
    { start: after.range[0], end: spacesAfter(text, after.range[1]) },
  ];
}

const isParseError = (error: unknown): error is ParseError =>
  error instanceof SyntaxError && "index" in error;
