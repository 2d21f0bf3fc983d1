import { LANGUAGES, languageOf } from "../../../languages/index.ts";
import type { Language, LanguageId } from "../../../languages/language.ts";
import { EXAMPLE_TOOLS } from "../../../project/example-tools.ts";
import { UsageError } from "../../../util/errors.ts";
import { type FlagsOf, listOf, type OptionTable, oneOf } from "../../../util/options.ts";
import { listed } from "../../../util/text.ts";
import { dryRunOption, jsonOption, REGISTER_OPTIONS, yesOption } from "../../options.ts";
import { ADDON_OPTIONS } from "./addons.ts";

const TOOL_IDS = EXAMPLE_TOOLS.map(({ id }) => id);

export const DEFAULT_TOOLS = EXAMPLE_TOOLS.filter(({ isDefault }) => isDefault).map(({ id }) => id);
const LANGUAGE_IDS = LANGUAGES.map(({ id }) => id);
const ALL_MANAGERS = LANGUAGES.flatMap(({ packageManagers }) => packageManagers);

export const CREATE_OPTIONS = {
  language: {
    short: "-l",
    value: "<language>",
    description: listed(
      LANGUAGE_IDS.map((id, index) => (index ? id : `${id} (the default)`)),
      "or",
    ),
    parse: parseLanguage,
  },
  name: { value: "<name>", description: "the server's name (default: from the folder)" },
  description: { value: "<text>", description: "what the server is for" },
  tools: {
    value: "<list>",
    description: `all, none, or some of: ${TOOL_IDS.join(", ")} (default: the first five)`,
    parse: listOf(oneOf("--tools", [...TOOL_IDS, "all", "none"])),
  },
  packageManager: {
    value: "<name>",
    description: `${ALL_MANAGERS.join(", ")} (default: the workspace's, or the one that ran this; for Python, uv if it is installed)`,
    parse: oneOf("--package-manager", ALL_MANAGERS),
  },
  install: { negated: true, description: "only write the files" },
  git: { negated: true, description: "do not run git init" },
  // Spread as a plain object, so that the flags' type keeps its exact keys.
  ...(ADDON_OPTIONS as object),
  ...REGISTER_OPTIONS,
  yes: yesOption,
  dryRun: dryRunOption,
  json: jsonOption,
} satisfies OptionTable;

export type CreateFlags = FlagsOf<typeof CREATE_OPTIONS>;

function parseLanguage(typed: string): LanguageId {
  const aliased = LANGUAGES.find(({ aliases }) => aliases.includes(typed.trim().toLowerCase()));
  return aliased?.id ?? oneOf("--language", LANGUAGE_IDS)(typed);
}

/** The language that `--language` gives, or the only one that has the `--package-manager`. */
export function givenLanguage({
  language: id,
  packageManager = "",
}: CreateFlags): Language | undefined {
  const language = id && languageOf(id);
  const implied = LANGUAGES.find(({ packageManagers }) => packageManagers.includes(packageManager));
  if (!language || !implied || language === implied) return language ?? implied;
  throw new UsageError(
    `${packageManager} does not install ${language.label} projects.`,
    `Choose from: ${language.packageManagers.join(", ")}.`,
  );
}

export function checkToolsFlag(chosen: string[]): void {
  if (chosen.includes("none") && chosen.length > 1) {
    throw new UsageError(
      '--tools has "none" beside other values.',
      "Give either none or the tools that you want.",
    );
  }
}

/** The tools that `--tools` means, in their usual order. */
export function expandTools(chosen: string[]): string[] {
  return TOOL_IDS.filter((id) => chosen.includes(id) || chosen.includes("all"));
}

/** The value of `--tools` that gives these, unless they are what `--yes` would give anyway. */
export function toolsAsFlag(tools: string[], fallback: string[]): string[] | undefined {
  if (tools.join() === fallback.join()) return undefined;
  if (tools.length === 0) return ["none"];
  return tools.length === TOOL_IDS.length ? ["all"] : tools;
}
