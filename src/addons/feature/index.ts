import { runAddon } from "../../cli/workflow.ts";
import type { FeatureFlags } from "../../commands/add-feature.ts";
import { pythonIdentifiers } from "../../generate/identifiers.ts";
import { projectCommands } from "../../languages/commands.ts";
import { definedFeatures, type FeatureKind } from "../../project/features.ts";
import type { Property } from "../../schema/json-schema.ts";
import { snakeCase, withoutAccents } from "../../util/case.ts";
import type { Context, Report } from "../../util/context.ts";
import { UsageError } from "../../util/errors.ts";
import { type Prompts, promptsFor } from "../../util/ui.ts";
import {
  inputSchemaOf,
  parameterNameProblem,
  parseParameter,
  parseType,
  sentenceOf,
  TYPE_HELP,
} from "./parameters.ts";
import { addStarter, uriOf } from "./write.ts";

/** The longest that OpenAI's and Claude's models take. */
const MAX_NAME_LENGTH = 64;

export function addFeature(
  context: Context,
  kind: FeatureKind,
  typedName: string | undefined,
  flags: FeatureFlags,
): Promise<Report> {
  const { ui } = context;
  return runAddon(context, flags, async (target) => {
    const defined = definedFeatures(target, kind);
    const typed =
      typedName ??
      (await promptsFor(ui, `The ${kind}'s name`, `it, as in: add ${kind} my_${kind}`).text({
        message: `What is the ${kind} called?`,
        validate: (answer) =>
          nameProblem(answer) ??
          (defined.has(snakeCase(answer)) ? `There is such a ${kind} already.` : undefined),
      }));
    const problem = nameProblem(typed);
    if (problem) throw new UsageError(`A ${kind} cannot be called "${typed}". ${problem}`);
    const name = snakeCase(typed);
    const fallback = `${sentenceOf(name)}.`;
    // A name in use ends in a conflict, so nothing more is asked for it.
    const ask = defined.has(name) ? undefined : ui.ask;
    const description =
      flags.description?.trim() ||
      (await ask?.text({ message: "What does it do, and when should it be used?", fallback })) ||
      fallback;
    const parameters = flags.param ?? (ask ? await askParameters(ask, kind) : []);
    if (target.language === "python" && kind !== "tool") refuseRenamed(kind, parameters);

    const starter = { kind, name, description, inputSchema: inputSchemaOf(kind, parameters) };
    const { source, test } = addStarter(target, starter);
    const hasTest = target.draft.read(test) !== undefined;
    const commands = projectCommands(target.language, target.packageManager, target.platform);
    return {
      what: `the ${kind} ${name}${kind === "resource" ? `, at ${uriOf(starter)}` : ""}`,
      generated: hasTest ? [source, test] : [source],
      next: [
        `Write its code at the TODO in ${source}.`,
        hasTest
          ? `Say what it should give in ${test}, and check it with: ${commands.test}`
          : "It has no test, since the tests' client is gone or cannot keep .env from the server.",
        "Clients see it when they next start the server.",
      ],
      report: { kind, name },
    };
  });
}

function nameProblem(typed: string): string | undefined {
  if (!/^[A-Za-z][\w .-]*$/.test(withoutAccents(typed.trim()))) {
    return "A name is a letter, then the letters a to z, digits and underscores.";
  }
  return snakeCase(typed).length > MAX_NAME_LENGTH
    ? `A name has at most ${MAX_NAME_LENGTH} characters.`
    : undefined;
}

/** The SDK maps a tool's parameters to other names, but not a resource's or a prompt's. */
function refuseRenamed(kind: FeatureKind, parameters: Property[]): void {
  const identifiers = pythonIdentifiers(parameters.map(({ name }) => name));
  for (const [index, { name }] of parameters.entries()) {
    if (name === identifiers[index]) continue;
    throw new UsageError(
      `A Python ${kind}'s parameter must be a snake_case name that Python does not reserve, and "${name}" is not.`,
      `Try ${identifiers[index]}.`,
    );
  }
}

async function askParameters(prompts: Prompts, kind: FeatureKind): Promise<Property[]> {
  const parameters: Property[] = [];
  const validate = (name: string) =>
    parameters.some((earlier) => earlier.name === name)
      ? "It already has that one."
      : name
        ? parameterNameProblem(name)
        : undefined;
  for (;;) {
    const name = await prompts.text({
      message: `Name ${parameters.length ? "another" : "a"} parameter, or press Enter to finish`,
      validate,
    });
    if (!name) return parameters;
    const type =
      kind === "tool"
        ? await prompts.text({
            message: `Its type: ${TYPE_HELP}`,
            fallback: "string",
            validate: (typed) => (parseType(typed) ? undefined : "That is not a type."),
          })
        : "string";
    const description = await prompts.text({
      message: "What is it, in a few words?",
      fallback: sentenceOf(name),
    });
    const required = kind === "resource" || (await prompts.confirm("Is it required?", true));
    parameters.push(parseParameter(`${name}${required ? "" : "?"}:${type}:${description}`));
  }
}
