import { isFields } from "../../util/json.ts";

const LINES_AT_EACH_END = 6;
/** In Python, a frame goes on in the lines that are indented further. */
const LIBRARY_FRAME =
  /^ +at .*(node_modules|[( ]node:|dist[\\/]sdk-).*\n|^([ |]+)File "(<frozen|.*[\\/](site-packages|lib[\\/]python[\d.]+)[\\/]).*\n(\2 +.*\n)*/gm;

/** A JSON log line with a trace in `error` becomes the rest of the line, then the trace. */
export function expandLogLine(line: string): string {
  const { error, ...rest } = fieldsIn(line);
  const trace = isFields(error) ? (error.stack ?? error.message) : error;
  if (typeof trace !== "string") return line;
  const lines = `${trace}\n`
    .replace(LIBRARY_FRAME, "")
    .split("\n")
    .filter((text) => /[^\s^~|]/.test(text));
  // Node names the exception first, and Python last.
  const left = lines.length - 2 * LINES_AT_EACH_END;
  if (left > 1) lines.splice(LINES_AT_EACH_END, left, "  ...");
  return [JSON.stringify(rest), ...lines].join("\n");
}

function fieldsIn(line: string): Record<string, unknown> {
  try {
    return line.startsWith("{") ? JSON.parse(line) : {};
  } catch {
    // Any text may begin with a brace.
    return {};
  }
}
