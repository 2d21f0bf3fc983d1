import type { Project } from "../../languages/language.ts";
import { definedFeatures } from "../../project/features.ts";
import { type FeatureKind, type FeatureSpec, type ToolKind, uriOf } from "../../schema/feature.ts";
import type { Property } from "../../schema/json-schema.ts";
import { snakeCase, withoutAccents } from "../../util/case.ts";
import { UsageError } from "../../util/errors.ts";
import { type FlagsOf, oneOf, repeated } from "../../util/options.ts";
import { type Choice, type Prompts, promptsFor, type Ui } from "../../util/ui.ts";
import type { Addon, AddonResult } from "../addon.ts";
import {
  inputSchemaOf,
  parameterNameProblem,
  parseParameter,
  sentenceOf,
  TYPE_HELP,
  typeProblem,
} from "./parameters.ts";
import { addStarter } from "./write.ts";

/** The longest that OpenAI's and Claude's models take. */
const MAX_NAME_LENGTH = 64;

const KINDS: Record<FeatureKind, { summary: string; types: string }> = {
  tool: { summary: "a function that a model can call", types: TYPE_HELP },
  resource: {
    summary: "a document that a client can read",
    types: "string, and it becomes a part of the URI",
  },
  prompt: { summary: "a message that a person can pick", types: "string or enum(a,b)" },
};

const TOOL_KINDS: Choice<ToolKind>[] = [
  { value: "plain", label: "Plain", hint: "takes arguments and gives a result" },
  {
    value: "progress",
    label: "Progress",
    hint: "slow work that reports progress and can be cancelled",
  },
  { value: "confirm", label: "Confirm", hint: "asks the user before a destructive step" },
  { value: "image", label: "Image", hint: "gives an image, with text for hosts that drop it" },
];
const TOOL_KIND_IDS = TOOL_KINDS.map(({ value }) => value);

const TOOL_OPTIONS = {
  kind: {
    value: "<kind>",
    description: `the example to start from: ${TOOL_KIND_IDS.join(", ")} (default: plain)`,
    parse: oneOf("--kind", TOOL_KIND_IDS),
  },
};

const optionsFor = (kind: FeatureKind) => ({
  description: { value: "<text>", description: "what it does, when to use it, and its limits" },
  param: {
    value: "<NAME[?]:TYPE[:DESCRIPTION]>",
    description: `a parameter, optional with ?; may be repeated. TYPE is ${KINDS[kind].types}`,
    parse: repeated(parseParameter),
  },
});

type FeatureFlags = FlagsOf<ReturnType<typeof optionsFor> & typeof TOOL_OPTIONS>;

export const featureAddons = (Object.keys(KINDS) as FeatureKind[]).map(
  (kind): Addon => ({
    id: kind,
    summary: `${KINDS[kind].summary}, with its test`,
    argument: { name: "[name]", description: "in snake_case" },
    addOptions: { ...optionsFor(kind), ...(kind === "tool" && TOOL_OPTIONS) },
    apply: async ({ ui }, project, [name], flags: FeatureFlags) =>
      addFeature(project, await askFeature(ui, definedFeatures(project, kind), kind, name, flags)),
  }),
);

function addFeature(project: Project, feature: FeatureSpec): AddonResult {
  const { kind, name } = feature;
  const { source, test, helpers } = addStarter(project, feature);
  const hasTest = project.draft.read(test) !== undefined;
  const commands = project.language.commands(project.packageManager, project.platform);
  return {
    what: `the ${kind} ${name}${kind === "resource" ? `, at ${uriOf(feature)}` : ""}`,
    generated: [source, ...helpers, ...(hasTest ? [test] : [])],
    next: [
      `Write its code at the TODO in ${source}.`,
      hasTest
        ? `Say what it should give in ${test}, and check it with: ${commands.test}`
        : "It has no test, since the client that the tests share is gone.",
      "Clients see it when they next start the server.",
    ],
    report: { kind, name },
  };
}

async function askFeature(
  ui: Ui,
  defined: Map<string, string>,
  kind: FeatureKind,
  typedName: string | undefined,
  flags: FeatureFlags,
): Promise<FeatureSpec> {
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
  const toolKind =
    kind === "tool"
      ? (flags.kind ?? (await ask?.one("What kind of tool is it?", TOOL_KINDS, "plain")))
      : undefined;
  const parameters = flags.param ?? (ask ? await askParameters(ask, kind) : []);
  return { kind, toolKind, name, description, inputSchema: inputSchemaOf(kind, parameters) };
}

function nameProblem(typed: string): string | undefined {
  if (!/^[A-Za-z][\w .-]*$/.test(withoutAccents(typed.trim()))) {
    return "A name is a letter, then the letters a to z, digits and underscores.";
  }
  return snakeCase(typed).length > MAX_NAME_LENGTH
    ? `A name has at most ${MAX_NAME_LENGTH} characters.`
    : undefined;
}

async function askParameters(prompts: Prompts, kind: FeatureKind): Promise<Property[]> {
  const parameters: Property[] = [];
  const validate = (name: string) => {
    if (parameters.some((earlier) => earlier.name === name)) return "It already has that one.";
    return name ? parameterNameProblem(name) : undefined;
  };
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
            validate: (typed) => (typed ? typeProblem(typed) : undefined),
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
