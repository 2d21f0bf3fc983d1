import { isAbsolute, relative } from "node:path";
import { maskedValue } from "../../../clients/secrets.ts";
import { projectCommands } from "../../../languages/commands.ts";
import { EXAMPLE_TOOLS } from "../../../project/example-tools.ts";
import { nameFromFolder } from "../../../project/names.ts";
import { MASK } from "../../../secrets/redact.ts";
import type { Context } from "../../../util/context.ts";
import type { CliError } from "../../../util/errors.ts";
import { selfCommand } from "../../../util/self.ts";
import { flagWords, shellLine, shellSequence } from "../../../util/shell.ts";
import { printable } from "../../../util/text.ts";
import { paint } from "../../ui/paint.ts";
import { describeRegistrations, nextSteps, type Registration } from "../../views/registrations.ts";
import type { Creation } from "./index.ts";
import { LANGUAGE_LABELS, toolsAsFlag, toolsQuestion } from "./options.ts";

/** Says what was made and what comes next, and gives the command that repeats the run. */
export async function showSummary(
  context: Context,
  creation: Creation,
  registrations: Registration[],
  served = creation.answers.tools,
): Promise<string> {
  const { ui, host } = context;
  const { name, language, tools, packageManager } = creation.answers;
  const { install } = creation.flags;
  const command = (line: string) => paint("cyan", printable(line));
  const folder = folderAsTyped(context, creation);

  ui.section(
    `Created ${name}, in ${LANGUAGE_LABELS[language]}`,
    describeTools([...new Set([...tools, ...served])], creation),
  );
  if (registrations.length > 0) {
    ui.section("Registered", describeRegistrations(registrations, host));
    const examples = EXAMPLE_TOOLS.filter(({ id }) => tools.includes(id));
    const example = examples.find(({ id }) => id !== "ping") ?? examples[0];
    const sentence = example
      ? `Use ${name} to ${example.tryIt}.`
      : `What can the ${name} server do?`;
    ui.section(
      "Try it",
      [...nextSteps(registrations), `Then ask: ${paint("green", `"${sentence}"`)}`].join("\n"),
    );
  }

  const next = creation.additions.flatMap((addition) => addition.next);
  if (next.length > 0) ui.section("Next", printable(next.join("\n")));

  const commands = projectCommands(language, packageManager, host.platform);
  const steps = [
    folder !== "." && shellLine(["cd", folder], host.platform),
    !install && commands.install,
    commands.test,
  ];
  ui.section("Work on it", steps.flatMap((step) => (step ? command(step) : [])).join("\n"));

  if (registrations.length === 0) {
    ui.section(
      "Register it in a client, from its folder",
      command(await selfCommand(host, ["install"])),
    );
  }

  const repeat = await repeatCommand(context, creation);
  ui.section("Repeat this without prompts", paint("dim", printable(repeat)));
  ui.outro(install ? "Done. The server answers." : "Done. Its dependencies are not installed yet.");
  return repeat;
}

const NAMED_TOOLS = 12;

function describeTools(names: string[], { files }: Creation): string {
  // Without an install there is no server to ask, but each tool has a file.
  const written = files.filter(({ path }) => /\/tools\/[^_]/.test(path)).length;
  const unnamed = Math.max(written, names.length) - Math.min(names.length, NAMED_TOOLS);
  const rest = unnamed > 0 ? [names.length > 0 ? `${unnamed} more` : String(unnamed)] : [];
  return `Tools: ${[...names.slice(0, NAMED_TOOLS), ...rest].join(", ") || "none yet"}`;
}

function folderAsTyped({ host }: Context, { answers: { dir } }: Creation): string {
  const near = relative(host.cwd, dir) || ".";
  if (near.startsWith("..") || isAbsolute(near)) return dir;
  return /^[-~]/.test(near) ? `./${near}` : near;
}

function clientWords({ request, flags, secretNames, registration }: Creation): string[] {
  const { clients } = request;
  const cleared = [...(flags.public ?? []), ...(registration.confirmedPublic ?? [])];
  const variables = (flags.env ?? []).flatMap(([key, value]) => {
    const shown = secretNames.includes(key) ? MASK : maskedValue(key, value, cleared);
    const isCleared = shown === value && maskedValue(key, value) !== value;
    return [...flagWords("--env", `${key}=${shown}`), ...flagWords("--public", isCleared && key)];
  });
  return [
    ...flagWords("--client", clients.join(",")),
    ...flagWords("--scope", flags.scope),
    ...variables,
    ...(flags.force ? ["--force"] : []),
  ];
}

function repeatCommand(context: Context, creation: Creation): Promise<string> {
  const { dir, language, name, tools, packageManager } = creation.answers;
  const { description, install, git } = creation.flags;
  const bringsTools = creation.extras.some((extra) => extra.bringsTools);
  return selfCommand(context.host, [
    ...["create", folderAsTyped(context, creation), "--yes", "--language", language],
    ...flagWords("--name", name !== nameFromFolder(dir, language) && name),
    ...flagWords("--description", description),
    ...flagWords("--tools", toolsAsFlag(tools, bringsTools ? [] : toolsQuestion.fallback)),
    ...["--package-manager", packageManager],
    ...creation.extras.flatMap(({ words }) => words),
    ...clientWords(creation),
    ...(install ? [] : ["--no-install"]),
    ...(git ? [] : ["--no-git"]),
  ]);
}

/** What completes a run that wrote the files and then failed. */
export async function finishingCommand(
  context: Context,
  creation: Creation,
  failure: CliError,
): Promise<string> {
  const { host } = context;
  const { language, packageManager } = creation.answers;
  const next =
    creation.request.clients.length > 0
      ? await selfCommand(host, ["install", ...clientWords(creation)])
      : failure.code === "server-failed"
        ? await selfCommand(host, ["doctor", "."])
        : projectCommands(language, packageManager, host.platform).install;
  const enter = shellLine(["cd", folderAsTyped(context, creation)], host.platform);
  return shellSequence([enter, next], host.platform);
}
