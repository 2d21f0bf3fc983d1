// Values -> the parts of a request, in OpenAPI's styles. A value can never leave its own part.
import { ToolError } from "../errors.ts";

export type Values = Record<string, unknown>;
export type Pair = [name: string, text: string];

type Delimited = "spaceDelimited" | "pipeDelimited" | "tabDelimited";
type Style = Delimited | "simple" | "label" | "matrix" | "form" | "deepObject" | "json";

const DELIMITERS: { [style in Style]?: string } = {
  spaceDelimited: " ",
  pipeDelimited: "|",
  tabDelimited: "\t",
};

export class Styled {
  readonly value: unknown;
  readonly style: Style;
  readonly explode: boolean;

  constructor(value: unknown, style: Style, explode: boolean) {
    this.value = value;
    this.style = style;
    this.explode = explode;
  }
}

/** For a value that is not sent in the usual style of its place. */
export function styled(value: unknown, style: Style, { explode = false } = {}): Styled | undefined {
  return value === undefined ? undefined : new Styled(value, style, explode);
}

export const isObject = (value: unknown): value is Values =>
  typeof value === "object" && value !== null && !Array.isArray(value);

export const asText = (value: unknown) =>
  typeof value === "string" ? value : JSON.stringify(value);

/** The entries that have a value. Outside JSON, null cannot be said. */
export const given = (values: Values = {}) =>
  Object.entries(values).filter(([, value]) => value !== undefined && value !== null);

/** `Buffer` replaces half of a surrogate pair, at which `encodeURIComponent` would throw. */
export const percentEncode = (text: string) => encodeURIComponent(Buffer.from(text).toString());

/** The value as one text, as in a path or a header. */
function inline(name: string, input: unknown, encode: (text: string) => string): string {
  const { value, style, explode } =
    input instanceof Styled ? input : new Styled(input, "simple", false);
  if (style === "json") return encode(JSON.stringify(value));
  const delimiter = encode(DELIMITERS[style] ?? "") || ",";
  const text = (part: unknown) => encode(asText(part));
  const parts = isObject(value)
    ? given(value).map((entry) => entry.map(text).join(explode ? "=" : delimiter))
    : [value].flat().map(text);
  if (style === "label") return `.${parts.join(explode ? "." : ",")}`;
  if (style !== "matrix") return parts.join(delimiter);
  const prefix = explode && isObject(value) ? ";" : `;${encode(name)}=`;
  return prefix + parts.join(explode ? prefix : ",");
}

export function fillPath(template: string, values: Values = {}): string {
  return template.replace(/(?:\{[^{}]+\}|[^/])+/g, (segment) => {
    if (!segment.includes("{")) return segment;
    const filled = segment.replace(/\{([^{}]+)\}/g, (_, name) =>
      inline(name, values[name], percentEncode),
    );
    // Some servers decode a slash before they resolve dots, so those are refused between slashes too.
    if (filled === "" || /(^|%2F|%5C)\.\.?($|;|%2F|%5C|%3B)/.test(filled)) {
      throw new ToolError(`${segment} in the path cannot be empty, or hold "." or ".." as a part`);
    }
    return filled;
  });
}

/** For a query, a form or cookies. `encode` is given each name and value, but no comma between. */
export function pairs(values: Values | undefined, encode = percentEncode): Pair[] {
  return given(values).flatMap(([name, input]): Pair[] => {
    const { value, style, explode } =
      input instanceof Styled ? input : new Styled(input, "form", true);
    if (value === null) return [];
    if (style === "deepObject") return pairs(Object.fromEntries(bracketed(name, value)), encode);
    if (style === "json" || !explode) return [[encode(name), inline(name, input, encode)]];
    const entries = isObject(value) ? given(value) : [[name, value] as const];
    return entries.flatMap(([key, inner]) =>
      [inner].flat().map((item): Pair => [encode(key), encode(asText(item))]),
    );
  });
}

function bracketed(name: string, value: unknown): [string, unknown][] {
  if (typeof value !== "object" || value === null) return [[name, value]];
  return Object.entries(value).flatMap(([key, inner]) => bracketed(`${name}[${key}]`, inner));
}

export const joinPairs = (all: Pair[], separator: string) =>
  all.map((pair) => pair.join("=")).join(separator);

export function headerText(name: string, value: unknown): string {
  const text = inline(name, value, String);
  if (/^[\t -~]*$/.test(text)) return text.trim();
  throw new ToolError(`The header ${name} takes only one line of ASCII text`);
}
