import { LANGUAGES, languageOf } from "../../../languages/index.ts";
import type { Language, ProjectAnswers } from "../../../languages/language.ts";
import { EXAMPLE_TOOLS } from "../../../project/example-tools.ts";
import { DEFAULT_DESCRIPTION } from "../../../project/instructions.ts";
import { nameFromFolder, normalizeName, projectNameProblem } from "../../../project/names.ts";
import { folderProblem } from "../../../project/new-folder.ts";
import { CliError, UsageError } from "../../../util/errors.ts";
import { realPathOf, resolveTyped } from "../../../util/files.ts";
import type { CliContext } from "../../command.ts";
import { type CreateFlags, DEFAULT_TOOLS, expandTools, givenLanguage } from "./options.ts";
import { managerIn, workspaceToJoin } from "./workspace.ts";

const DEFAULT_FOLDER = "my-mcp-server";

/** The answers that decide the dependencies, which can then install during the later questions. */
export async function askBasics(
  context: CliContext,
  typedDir: string | undefined,
  flags: CreateFlags,
): Promise<Omit<ProjectAnswers, "tools">> {
  const given = givenLanguage(flags);
  const dir = await askFolder(context, typedDir);
  const language = given ?? (await askLanguage(context));
  const name = await askName(context, flags.name, dir, language);
  // Clients get the real path, since a link on the way to it may not last.
  const realDir = realPathOf(dir);
  const workspace = workspaceToJoin(realDir, language);
  const usual = language.defaultPackageManager(context.host);
  const packageManager = workspace
    ? managerIn(workspace, flags.packageManager, usual)
    : (flags.packageManager ?? usual);
  if (flags.install && !flags.dryRun) await language.requirePackageManager(packageManager, context);
  const description = flags.description?.replace(/\r\n?/g, "\n").trim() || DEFAULT_DESCRIPTION;
  return { dir: realDir, language, name, description, packageManager, workspace };
}

export async function askTools({ ui }: CliContext, given: string[] | undefined): Promise<string[]> {
  const choices = EXAMPLE_TOOLS.map(({ id, summary }) => ({ value: id, label: id, hint: summary }));
  return expandTools(
    given ?? (await ui.ask?.many("Which example tools?", choices, DEFAULT_TOOLS)) ?? DEFAULT_TOOLS,
  );
}

async function askLanguage({ ui }: CliContext): Promise<Language> {
  const { id: usual } = LANGUAGES[0] as Language;
  const choices = LANGUAGES.map(({ id, label }) => ({ value: id, label }));
  return languageOf((await ui.ask?.one("Which language?", choices, usual)) ?? usual);
}

async function askFolder({ host, ui }: CliContext, typed: string | undefined): Promise<string> {
  const problemWith = (answer: string) => folderProblem(resolveTyped(answer, host), host);
  if (typed?.trim() === "")
    throw new UsageError(
      "The folder's name is empty.",
      "Name one, or give . for the current folder.",
    );
  const answer =
    typed?.trim() ??
    (await ui.ask?.text({
      message: "Where should the project go?",
      fallback: DEFAULT_FOLDER,
      validate: problemWith,
    })) ??
    DEFAULT_FOLDER;
  const problem = problemWith(answer);
  if (!problem) return resolveTyped(answer, host);
  throw new CliError("folder-unusable", problem, {
    hint: "Nothing was changed. Choose a new or empty folder.",
  });
}

async function askName(
  { ui }: CliContext,
  typed: string | undefined,
  dir: string,
  language: Language,
): Promise<string> {
  const validate = (answer: string) => projectNameProblem(normalizeName(answer), language);
  if (typed !== undefined) {
    const problem = validate(typed);
    if (!problem) return normalizeName(typed);
    const similar = nameFromFolder(typed, language);
    throw new UsageError(
      `--name cannot be "${typed}". ${problem}`,
      similar && `Try --name ${similar}.`,
    );
  }
  const name =
    nameFromFolder(dir, language) ??
    (await ui.ask?.text({ message: "What is the server called?", validate }));
  if (name) return normalizeName(name);
  throw new UsageError(
    `The folder ${dir} gives no name that npm, Python and every client can take.`,
    "Pass --name, such as --name my-tools.",
  );
}
