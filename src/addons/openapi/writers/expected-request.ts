// What a tool's test sends, and what it expects the API to get.

import { unescape as decode } from "node:querystring";
import { exampleOf } from "../../../schema/example.ts";
import { isScalar } from "../convert/constraints.ts";
import type { Argument, Endpoint } from "../convert/endpoint.ts";
import { isUpload } from "../convert/shapes.ts";

const OPTIONAL_ARGUMENTS = 3;

export interface ExpectedRequest {
  input: Record<string, unknown>;
  /** The method and the decoded path. */
  line: string;
  query: [string, string][];
  headers: [string, string][];
  json?: unknown;
  /** Texts that a body other than JSON holds. */
  contains: string[];
}

export function expectedRequest(endpoint: Endpoint): ExpectedRequest {
  const { operation, body, server } = endpoint;
  const input = exampleOf(endpoint.inputSchema, OPTIONAL_ARGUMENTS) as Record<string, unknown>;
  const given = endpoint.arguments.filter(({ argument }) => Object.hasOwn(input, argument));
  const at = (place: Argument["in"]) => given.filter((one) => one.in === place);
  const plain = (place: Argument["in"]) =>
    at(place).flatMap(({ name, argument, style }): [string, string][] => {
      const items = [input[argument]].flat();
      const isPlain =
        items.length === 1 && isScalar(items[0]) && !/json|deep/.test(style?.style ?? "");
      return isPlain ? [[name, String(items[0])]] : [];
    });
  const path = endpoint.path.replace(/\{([^{}]+)\}|[^{]+/g, (text, name?: string) => {
    const one = at("path").find((argument) => argument.name === name);
    return one ? inPath(one, input[one.argument]) : decode(text);
  });
  const [whole] = at("body");
  const fields = Object.fromEntries(
    at("field").map(({ name, argument }) => [name, input[argument]]),
  );
  const hasFields = endpoint.arguments.some((one) => one.in === "field");
  return {
    input,
    line: `${operation.method} ${server?.startsWith("/") ? server : ""}${path}`,
    query: [...endpoint.fixedQuery, ...plain("query")],
    headers: plain("header").map(([name, text]) => [name.toLowerCase(), text.trim()]),
    ...(body?.kind === "json" &&
      (whole || hasFields) && { json: whole ? input[whole.argument] : fields }),
    contains: {
      json: [],
      form: plain("field")
        .filter((pair) => /^[\w.-]+$/.test(pair.join("")))
        .map((pair) => pair.join("=")),
      multipart: at("field")
        .filter(({ name, style }) => /^\w+$/.test(name) && !style)
        .map(({ name }) => `name="${name}"`),
      raw: whole ? [isUpload(whole.schema) ? "example" : String(input[whole.argument])] : [],
    }[body?.kind ?? "json"],
  };
}

function inPath(
  { name, style: { style, explode } = { style: "simple", explode: false } }: Argument,
  value: unknown,
): string {
  const asText = (part: unknown) => (typeof part === "string" ? part : JSON.stringify(part));
  if (style === "json") return JSON.stringify(value);
  const isObject = typeof value === "object" && !Array.isArray(value);
  const delimiter = { spaceDelimited: " ", pipeDelimited: "|", tabDelimited: "\t" }[style] ?? ",";
  const parts = isObject
    ? Object.entries(value ?? {}).map((entry) => entry.map(asText).join(explode ? "=" : delimiter))
    : [value].flat().map(asText);
  const prefix = { label: ".", matrix: isObject && explode ? ";" : `;${name}=` }[style] ?? "";
  return prefix + parts.join((explode && prefix) || delimiter);
}

/** Each query parameter and header that a test checks. */
export function expectedValues(expected: ExpectedRequest) {
  return (["query", "headers"] as const).flatMap((part) =>
    expected[part].map(([key, text]) => ({ part, key, text })),
  );
}
