// `removeMember` undoes `addMember` byte for byte, so a change to one needs a change to the other.
import type { Member, Outline } from "./json-outline.ts";
import {
  indentAt,
  insertion,
  lineEndingBefore,
  lineEndingOf,
  type Splice,
  spacesAfter,
  spacesBefore,
  spliced,
} from "./text.ts";

/** How a file is laid out. `unit` is one level of indentation, and empty in a minified file. */
export interface Style {
  eol: string;
  unit: string;
}

export function styleOf(text: string, root: Outline | undefined): Style {
  const eol = lineEndingOf(text);
  const first = root?.members[0];
  if (!first) return { eol, unit: "  " };
  if (beginsLine(text, first.start)) return { eol, unit: indentAt(text, first.start) || "  " };
  return { eol, unit: text.slice(root.start, root.end).includes("\n") ? "  " : "" };
}

export function render(value: unknown, indent: string, { eol, unit }: Style): string {
  return JSON.stringify(value, null, unit).replaceAll("\n", eol + indent);
}

function renderMember(key: string, value: unknown, indent: string, style: Style): string {
  return `${JSON.stringify(key)}:${style.unit && " "}${render(value, indent, style)}`;
}

function beginsLine(text: string, offset: number): boolean {
  return lineEndingBefore(text, spacesBefore(text, offset)) !== "";
}

/** Where an object's last member or comment ends, and whether that is a comment. */
function endOfContent({ members, comments, start }: Outline) {
  const last = members.at(-1);
  const lastEnd = last ? (last.comma ?? last.end - 1) + 1 : start + 1;
  const contentEnd = Math.max(lastEnd, comments.at(-1)?.end ?? 0);
  return { contentEnd, commented: contentEnd > lastEnd };
}

/** Adds a member after all others, and after any comments that follow them. */
export function addMember(
  text: string,
  object: Outline,
  [key, value]: [string, unknown],
  style: Style,
): string {
  const last = object.members.at(-1);
  const { contentEnd, commented } = endOfContent(object);
  const outer = indentAt(text, object.start);
  const ownLine = last && beginsLine(text, last.start);
  const indent = ownLine ? indentAt(text, last.start) : outer + style.unit;
  const onNewLine = style.eol + indent + renderMember(key, value, indent, style);
  const inline = renderMember(key, value, "", { ...style, unit: "" });

  if (!last && !commented) {
    // Whatever space lay between the braces stays, so that it is there again after a removal.
    const closing = insertion(object.end - 1, style.unit && style.eol + outer);
    return spliced(text, [insertion(contentEnd, style.unit ? onNewLine : inline), closing]);
  }
  const trailingComma = last?.comma === undefined ? "" : ",";
  const comma = last && !trailingComma ? [insertion(last.end, ",")] : [];
  if (last && !ownLine && !commented) {
    const gap = text.slice(spacesBefore(text, last.start), last.start);
    return spliced(text, [...comma, insertion(contentEnd, gap + inline + trailingComma)]);
  }
  const lineEnd = spacesAfter(text, contentEnd);
  const at = /[\r\n]/.test(text.charAt(lineEnd)) ? lineEnd : contentEnd;
  return spliced(text, [...comma, insertion(at, onNewLine + trailingComma)]);
}

/** Removes a member and one comma. Comments outside its value stay. */
export function removeMember(text: string, object: Outline, member: Member): string {
  const comma = member.comma ?? object.members[object.members.indexOf(member) - 1]?.comma;
  const splices: Splice[] = comma === undefined ? [] : [{ start: comma, end: comma + 1 }];
  const indentStart = spacesBefore(text, member.start);
  const eol = lineEndingBefore(text, indentStart);
  const lineStart = indentStart - eol.length;
  const next = spacesAfter(text, member.comma === member.end ? member.end + 1 : member.end);
  const afterLineComment = object.comments.some(
    ({ start, end }) => end >= lineStart && end <= indentStart && text.startsWith("//", start),
  );
  const endsLine = /[\r\n]/.test(text.charAt(next)) || (text[next] === "}" && !afterLineComment);
  if (eol && !endsLine) return spliced(text, [...splices, { start: member.start, end: next }]);

  splices.push({ start: lineStart, end: member.end });
  if (eol && object.members.length === 1 && object.comments.length === 0) {
    const close = object.end - 1;
    const closeIndent = spacesBefore(text, close);
    splices.push({ start: closeIndent - lineEndingBefore(text, closeIndent).length, end: close });
  }
  return spliced(text, splices);
}
