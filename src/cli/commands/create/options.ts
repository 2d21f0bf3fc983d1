// Each of create's options once: its flag, its question, its default, and how to repeat it.

import { Option } from "commander";
import { LANGUAGES, type LanguageId, PACKAGE_MANAGERS } from "../../../languages/project.ts";
import { EXAMPLE_TOOLS } from "../../../project/example-tools.ts";
import { UsageError } from "../../../util/errors.ts";
import { listOf, oneOf } from "../../../util/options.ts";
import type { Prompts, Ui } from "../../../util/ui.ts";
import type { RegisterFlags } from "../../options.ts";

export interface CreateFlags extends RegisterFlags {
  language?: LanguageId;
  name?: string;
  description?: string;
  tools?: string[];
  packageManager?: string;
  install: boolean;
  git: boolean;
  dryRun?: boolean;
}

interface Question<Value> {
  flag: Option;
  fallback: Value;
  ask(prompts: Prompts, fallback: Value): Promise<Value>;
}

/** The flag's value, or else the answer at a prompt, or else the default. */
export async function settle<Value>(
  question: Question<Value>,
  given: Value | undefined,
  ui: Ui,
): Promise<Value> {
  return given ?? (await (ui.ask && question.ask(ui.ask, question.fallback))) ?? question.fallback;
}

export const LANGUAGE_LABELS = { typescript: "TypeScript", python: "Python" };
const LANGUAGE_ALIASES: Record<string, string> = { ts: "typescript", py: "python" };

export const languageQuestion: Question<LanguageId> = {
  flag: new Option("-l, --language <language>", "typescript (the default) or python").argParser(
    (typed) =>
      oneOf("--language", LANGUAGES)(LANGUAGE_ALIASES[typed.trim().toLowerCase()] ?? typed),
  ),
  fallback: "typescript",
  ask: (prompts, fallback) =>
    prompts.one(
      "Which language?",
      LANGUAGES.map((value) => ({ value, label: LANGUAGE_LABELS[value] })),
      fallback,
    ),
};

const TOOL_IDS = EXAMPLE_TOOLS.map(({ id }) => id);

export const toolsQuestion: Question<string[]> = {
  flag: new Option(
    "--tools <list>",
    `all, none, or some of: ${TOOL_IDS.join(", ")} (default: the first five)`,
  ).argParser(listOf(oneOf("--tools", [...TOOL_IDS, "all", "none"]))),
  fallback: EXAMPLE_TOOLS.filter(({ isDefault }) => isDefault).map(({ id }) => id),
  ask: (prompts, fallback) =>
    prompts.many(
      "Which example tools?",
      EXAMPLE_TOOLS.map(({ id, summary }) => ({ value: id, label: id, hint: summary })),
      fallback,
    ),
};

export function checkTools(chosen: string[]): void {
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
export function toolsAsFlag(tools: string[], fallback: string[]): string | undefined {
  if (tools.join() === fallback.join()) return undefined;
  return tools.length === TOOL_IDS.length ? "all" : tools.join(",") || "none";
}

const ALL_MANAGERS = Object.values(PACKAGE_MANAGERS).flat();

export const projectFlags = [
  languageQuestion.flag,
  new Option("--name <name>", "the server's name (default: from the folder)"),
  new Option("--description <text>", "what the server is for"),
  toolsQuestion.flag,
  new Option(
    "--package-manager <name>",
    `${ALL_MANAGERS.join(", ")} (default: the one that ran this; for Python, uv if it is installed)`,
  ).argParser(oneOf("--package-manager", ALL_MANAGERS)),
  new Option("--no-install", "only write the files"),
  new Option("--no-git", "do not run git init"),
];

/** The language that `--language` gives, or that only it could mean by `--package-manager`. */
export function givenLanguage({ language, packageManager }: CreateFlags): LanguageId | undefined {
  const implied = LANGUAGES.find((id) =>
    PACKAGE_MANAGERS[id].some((name) => name === packageManager),
  );
  if (!language || !implied || language === implied) return language ?? implied;
  throw new UsageError(
    `${packageManager} does not install ${LANGUAGE_LABELS[language]} projects.`,
    `Choose from: ${PACKAGE_MANAGERS[language].join(", ")}.`,
  );
}
