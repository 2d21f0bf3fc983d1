import { isAbsolute, relative } from "node:path";
import { EXAMPLE_TOOLS } from "../../../project/example-tools.ts";
import { nameFromFolder } from "../../../project/names.ts";
import { maskedValue } from "../../../secrets/masked-words.ts";
import { MASK } from "../../../secrets/redact.ts";
import type { CliError } from "../../../util/errors.ts";
import { optionWords } from "../../../util/options.ts";
import { selfCommand } from "../../../util/self.ts";
import { shellLine, shellSequence } from "../../../util/shell.ts";
import { printable } from "../../../util/text.ts";
import type { CliContext } from "../../command.ts";
import { REGISTER_OPTIONS } from "../../options.ts";
import { paint } from "../../ui/paint.ts";
import { describeRegistrations, nextSteps, type Registration } from "../../views/registrations.ts";
import { addonWords } from "./addons.ts";
import { CREATE_OPTIONS, type CreateFlags, DEFAULT_TOOLS, toolsAsFlag } from "./options.ts";
import { bringsTools, type CreatePlan } from "./plan.ts";

/** Says what was made and what comes next, and gives the command that repeats the run. */
export function showSummary(
  context: CliContext,
  plan: CreatePlan,
  registrations: Registration[],
  served = plan.answers.tools,
): string {
  const { ui, host } = context;
  const { name, language, tools, packageManager } = plan.answers;
  const { install } = plan.flags;
  const command = (line: string) => paint("cyan", printable(line));
  const folder = folderAsTyped(context, plan);

  ui.section(
    `Created ${name}, in ${language.label}`,
    describeTools([...new Set([...tools, ...served])], plan),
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

  const next = plan.results.flatMap((result) => result.next);
  if (next.length > 0) ui.section("Next", printable(next.join("\n")));

  const commands = language.commands(packageManager, host.platform);
  const steps = [
    folder !== "." && shellLine(["cd", folder], host.platform, host.env),
    !install && commands.install,
    commands.test,
  ];
  ui.section("Work on it", steps.flatMap((step) => (step ? command(step) : [])).join("\n"));

  if (registrations.length === 0) {
    ui.section("Register it in a client, from its folder", command(selfCommand(host, ["install"])));
  }

  const repeat = repeatCommand(context, plan);
  ui.section("Repeat this without prompts", paint("dim", printable(repeat)));
  ui.outro(install ? "Done. The server answers." : "Done. Its dependencies are not installed yet.");
  return repeat;
}

const NAMED_TOOLS = 12;

function describeTools(names: string[], { files }: CreatePlan): string {
  // Without an install there is no server to ask, but each tool has a file.
  const written = files.filter(({ path }) => /\/tools\/[^_]/.test(path)).length;
  const unnamed = Math.max(written, names.length) - Math.min(names.length, NAMED_TOOLS);
  const rest = unnamed > 0 ? [names.length > 0 ? `${unnamed} more` : String(unnamed)] : [];
  return `Tools: ${[...names.slice(0, NAMED_TOOLS), ...rest].join(", ") || "none yet"}`;
}

function folderAsTyped({ host }: CliContext, { answers: { dir } }: CreatePlan): string {
  const near = relative(host.cwd, dir) || ".";
  if (near.startsWith("..") || isAbsolute(near)) return dir;
  return /^[-~]/.test(near) ? `./${near}` : near;
}

/** The flags that register it again, with secrets masked. */
function clientWords({ request, flags, secretNames, registration }: CreatePlan): string[] {
  const cleared = [...(flags.public ?? []), ...(registration.confirmedPublic ?? [])];
  const variables = (flags.env ?? []).flatMap(([key, value]) => {
    const shown = secretNames.includes(key) ? MASK : maskedValue(key, value, cleared);
    const needsPublic = shown === value && maskedValue(key, value) !== value;
    return optionWords(REGISTER_OPTIONS, { env: [[key, shown]], public: needsPublic ? [key] : [] });
  });
  return [
    ...optionWords(REGISTER_OPTIONS, {
      client: request.clients,
      scope: flags.scope,
      portable: Boolean(request.portable),
      watch: flags.watch,
    }),
    ...variables,
    ...optionWords(REGISTER_OPTIONS, { force: flags.force }),
  ];
}

function repeatCommand(context: CliContext, plan: CreatePlan): string {
  const { dir, language, name, tools, packageManager } = plan.answers;
  const { description, install, git } = plan.flags;
  const answers: CreateFlags = {
    yes: true,
    language: language.id,
    name: name === nameFromFolder(dir, language) ? undefined : name,
    description,
    tools: toolsAsFlag(tools, bringsTools(plan.addons) ? [] : DEFAULT_TOOLS),
    packageManager,
  };
  return selfCommand(context.host, [
    ...["create", folderAsTyped(context, plan)],
    ...optionWords(CREATE_OPTIONS, answers),
    ...addonWords(plan.addons),
    ...clientWords(plan),
    ...optionWords(CREATE_OPTIONS, { install, git }),
  ]);
}

/** What completes a run that wrote the files and then failed. */
export function finishingCommand(context: CliContext, plan: CreatePlan, failure: CliError): string {
  const { platform, env } = context.host;
  const enter = shellLine(["cd", folderAsTyped(context, plan)], platform, env);
  return shellSequence([enter, nextCommand(context, plan, failure)], platform);
}

function nextCommand({ host }: CliContext, plan: CreatePlan, failure: CliError): string {
  if (plan.request.clients.length > 0) return selfCommand(host, ["install", ...clientWords(plan)]);
  if (failure.code === "server-failed") return selfCommand(host, ["doctor", "."]);
  return plan.project.language.commands(plan.project.packageManager, host.platform).install;
}
