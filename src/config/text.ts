export interface Span {
  start: number;
  end: number;
}

/** Replaces a span with `text`, or deletes it. */
export interface Splice extends Span {
  text?: string;
}

export const insertion = (at: number, text: string): Splice => ({ start: at, end: at, text });

/** Splices at one offset apply in the order given. Where deletions overlap, they merge. */
export function spliced(text: string, splices: Splice[]): string {
  let result = "";
  let position = 0;
  for (const splice of splices.toSorted((a, b) => a.start - b.start)) {
    result += text.slice(position, splice.start) + (splice.text ?? "");
    position = Math.max(position, splice.end);
  }
  return result + text.slice(position);
}

export const lineEndingOf = (text: string) => text.match(/\r\n|\n|\r/)?.[0] ?? "\n";

const isSpace = (character: string | undefined) => character === " " || character === "\t";

/** Where the spaces and tabs that end at `offset` begin. */
export function spacesBefore(text: string, offset: number): number {
  let start = offset;
  while (isSpace(text[start - 1])) start--;
  return start;
}

export function spacesAfter(text: string, offset: number): number {
  let end = offset;
  while (isSpace(text[end])) end++;
  return end;
}

/** The line ending that stops at `offset`, or "". */
export function lineEndingBefore(text: string, offset: number): string {
  return text.slice(Math.max(0, offset - 2), offset).match(/(\r\n|\n|\r)$/)?.[0] ?? "";
}

/** The indentation of the line that holds `offset`. */
export function indentAt(text: string, offset: number): string {
  const start = text.lastIndexOf("\n", offset) + 1;
  return text.slice(start, spacesAfter(text, start));
}

export function lineNumberAt(text: string, offset: number): number {
  let line = 1;
  for (let at = text.indexOf("\n"); at !== -1 && at < offset; at = text.indexOf("\n", at + 1)) {
    line++;
  }
  return line;
}
