import { requireTool } from "../../../languages/install-step.ts";
import type { LanguageId } from "../../../languages/project.ts";
import { defaultPythonManager } from "../../../languages/python/open.ts";
import { findPython } from "../../../languages/python/venv.ts";
import { invokingManager } from "../../../languages/typescript/open.ts";
import { nameFromFolder, normalizeName, projectNameProblem } from "../../../project/names.ts";
import { folderProblem } from "../../../project/new-folder.ts";
import type { ProjectAnswers } from "../../../project/new-project.ts";
import type { Context } from "../../../util/context.ts";
import { CliError, UsageError } from "../../../util/errors.ts";
import { realPathOf, resolveTyped } from "../../../util/files.ts";
import { type CreateFlags, givenLanguage, languageQuestion, settle } from "./options.ts";

const DEFAULT_FOLDER = "my-mcp-server";
const DEFAULT_DESCRIPTION = "A Model Context Protocol server.";

/** All that the dependencies depend on, so that they can install during the later questions. */
export async function settleBasics(
  context: Context,
  typedDir: string | undefined,
  flags: CreateFlags,
): Promise<Omit<ProjectAnswers, "tools">> {
  const { host, ui } = context;
  const given = givenLanguage(flags);
  const dir = await settleFolder(context, typedDir);
  const language = await settle(languageQuestion, given, ui);
  const name = await settleName(context, flags.name, dir, language);
  const packageManager =
    flags.packageManager ??
    (language === "python" ? defaultPythonManager(host) : invokingManager(host));
  if (flags.install && !flags.dryRun) {
    if (packageManager === "pip") await findPython(context);
    else requireTool(packageManager, context);
  }
  const description = flags.description?.replace(/\r\n?/g, "\n").trim() || DEFAULT_DESCRIPTION;
  // A client needs the path that will still be there when a link on the way to it has gone.
  return {
    dir: realPathOf(dir),
    language,
    name,
    description,
    packageManager,
    platform: host.platform,
  };
}

async function settleFolder({ host, ui }: Context, typed: string | undefined): Promise<string> {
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

async function settleName(
  { ui }: Context,
  typed: string | undefined,
  dir: string,
  language: LanguageId,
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
