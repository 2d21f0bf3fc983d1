import { MAX_NESTING, tooDeep } from "./limits.ts";

export async function parseText(text: string): Promise<unknown> {
  if (!/^\s*[{[]/.test(text)) return parseYaml(text);
  checkJsonNesting(text);
  try {
    return JSON.parse(text);
  } catch {
    // YAML takes JSON with trailing commas too, and its errors name a line.
    return parseYaml(text);
  }
}

/** Before parsing, since megabytes of `[` would take gigabytes as arrays. */
function checkJsonNesting(text: string): void {
  const untilBracket = /(?:[^"{}[\]]+|"[^"\\]*(?:\\.[^"\\]*)*"){0,1000}/y;
  let depth = 0;
  for (let at = 0; at < text.length; ) {
    untilBracket.lastIndex = at;
    untilBracket.test(text);
    const character = text[untilBracket.lastIndex];
    // A string that never ends is for the parser to report.
    if (character === '"' && untilBracket.lastIndex === at) return;
    if (character === "}" || character === "]") depth--;
    else if ((character === "{" || character === "[") && ++depth > MAX_NESTING) throw tooDeep();
    at = untilBracket.lastIndex + Number(character !== '"');
  }
}

async function parseYaml(text: string): Promise<unknown> {
  return (await import("./yaml.ts")).parseYaml(text);
}
