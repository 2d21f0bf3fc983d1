import { Option } from "commander";
import type { AddFlags } from "../../commands/add.ts";
import type { Extra } from "../../commands/create-extras.ts";
import type { Define } from "../../util/context.ts";
import { UsageError } from "../../util/errors.ts";
import { listOf } from "../../util/options.ts";

export const USUAL_MAX_TOOLS = 40;

export interface OpenapiFlags extends AddFlags {
  include?: string[];
  exclude?: string[];
  allowWrites?: boolean;
  maxTools?: number;
  baseUrl?: string;
  api?: string;
  replace?: string[];
}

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

const choiceFlags = () => [
  new Option(
    "--include <list>",
    "operations to make tools of: ids, tags, or paths such as '/pets/*'",
  ).argParser(listOf(String)),
  new Option("--exclude <list>", "operations to leave out, in the same forms").argParser(
    listOf(String),
  ),
  new Option(
    "--allow-writes",
    "also take operations that change data (default: only those that read)",
  ),
  new Option(
    "--max-tools <number>",
    `ask for a selection above this many (default: ${USUAL_MAX_TOOLS})`,
  ).argParser(parseMaxTools),
  new Option(
    "--base-url <url>",
    "where the API is, with its base path (default: from the document)",
  ).argParser(parseBaseUrl),
];

export const define: Define = (add, act) => {
  const command = add
    .command("openapi")
    .description("tools for a REST API, from its OpenAPI document; run it again to update them")
    .argument("<spec>", "the document's path or URL");
  for (const flag of choiceFlags()) command.addOption(flag);
  command
    .option(
      "--api <name>",
      "which of the project's APIs this is (default: by the document's place or title)",
    )
    .option(
      "--replace <list>",
      "tools or files to write afresh though you edited or deleted them, or all",
      listOf(String),
    )
    .action(
      act(async (context, spec: string, flags: OpenapiFlags) => {
        const { addOpenapi } = await import("./apply.ts");
        return addOpenapi(context, spec, flags);
      }),
    );
};

export const openapiExtra: Extra<OpenapiFlags & { fromOpenapi?: string }> = {
  flags: () => [
    new Option(
      "--from-openapi <spec>",
      "make tools for a REST API, from its OpenAPI document's path or URL. The next five flags go with it",
    ),
    ...choiceFlags(),
  ],
  async settle(context, flags, basics) {
    if (flags.fromOpenapi !== undefined) {
      const { settleOpenapi } = await import("./apply.ts");
      return settleOpenapi(context, flags.fromOpenapi, flags, basics);
    }
    const stray = choiceFlags().find((flag) => flag.attributeName() in flags);
    if (stray) throw new UsageError(`${stray.long} goes with --from-openapi.`);
    return undefined;
  },
};
