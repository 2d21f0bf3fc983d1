import { UsageError } from "../../util/errors.ts";
import { type FlagsOf, listOf, type OptionTable } from "../../util/options.ts";

export const USUAL_MAX_TOOLS = 40;

function parseMaxTools(typed: string): number {
  if (/^\s*[1-9]\d*\s*$/.test(typed)) return Number(typed);
  throw new UsageError(`--max-tools takes a whole number above 0, not "${typed}".`);
}

export const BASE_URL_FORM = "a whole http or https URL, with no query, password or {variable}";
export const isBaseUrl = (text: string) =>
  /^https?:\/\/[^?#@{}]+$/i.test(text) && URL.canParse(text);

export function parseBaseUrl(typed: string): string {
  const text = typed.trim();
  // What was typed may hold a password, so it is not repeated.
  if (!isBaseUrl(text)) {
    throw new UsageError(
      `--base-url takes ${BASE_URL_FORM}.`,
      "Give the base path too, as in https://api.example.com/v1.",
    );
  }
  return new URL(text).href.replace(/\/+$/, "");
}

export const SELECTION_OPTIONS = {
  include: {
    value: "<list>",
    description: 'operations to make tools of: ids, tags, or paths such as "/pets/*"',
    parse: listOf(String),
  },
  exclude: {
    value: "<list>",
    description: "operations to leave out, in the same forms",
    parse: listOf(String),
  },
  allowWrites: {
    description: "also take operations that change data (default: only those that read)",
  },
  maxTools: {
    value: "<number>",
    description: `ask for a selection above this many (default: ${USUAL_MAX_TOOLS})`,
    parse: parseMaxTools,
  },
  baseUrl: {
    value: "<url>",
    description: "where the API is, with its base path (default: from the document)",
    parse: parseBaseUrl,
  },
} satisfies OptionTable;

export const UPDATE_OPTIONS = {
  api: {
    value: "<name>",
    description: "which of the project's APIs this is (default: by the document's place or title)",
  },
  replace: {
    value: "<list>",
    description: "tools or files to write afresh though you edited or deleted them, or all",
    parse: listOf(String),
  },
} satisfies OptionTable;

export type OpenapiFlags = FlagsOf<typeof SELECTION_OPTIONS & typeof UPDATE_OPTIONS> & {
  dryRun?: boolean;
};
